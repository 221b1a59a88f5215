#include "core/draw/list/ops.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <math.h>

Test(draw_list, what_cannot_be_seen_is_dropped_on_the_way_in) {
    Image *image = random_image(&(Rng){0}, 4, 4, true);
    Quad quad = {image, .source = {0, 0, 4, 4}, .box = {0, 0, 4, 4}};
    const Affine unseen[] = {
        affine_place(-4, 0, 0, 1, 1),       affine_place(0, 10, 0, 1, 1),
        affine_place(30, 0, 1, 1, 1),       affine_place(5, 5, 0, 0, 1),
        affine_place(5, 5, 0, 1e-9, 1e-9),  affine_place(NAN, 5, 0, 1, 1),
        affine_place(5, 5, 0, INFINITY, 1), affine_place(5, 5, NAN, 1, 1),
    };
    DrawList *list = canvas_begin(10, 10, COLOR_BLACK);
    Paint paint = PLAIN_PAINT;
    for (size_t i = 0; i < COUNT_OF(unseen); i++) {
        paint.transform = unseen[i];
        draw_quad(list, &paint, &quad);
        cr_expect_eq(list->ops.count, 0, "%zu", i);
    }
    paint = PLAIN_PAINT;
    paint.alpha = 0;
    draw_quad(list, &paint, &quad);
    cr_expect_eq(list->ops.count, 0);
    draw_list_destroy(list);
    image_release(image);
}

Test(draw_list, a_crowd_shares_one_style_whatever_the_rounding_of_its_places) {
    Image *image = random_image(&(Rng){0}, 4, 4, true);
    DrawList *list = canvas_begin(100, 100, COLOR_BLACK);
    Paint paint = PLAIN_PAINT;
    for (int i = 0; i < 100; i++) {
        paint.transform = affine_place(i * 0.1 * 10 - 2, i, 0, 1.3, 1.3);
        draw_quad(list, &paint, &(Quad){image, .source = {0, 0, 4, 4}, .box = {0, 0, 4, 4}});
    }
    cr_expect(list->ops.count == 100 && list->styles.count == 1);
    draw_list_destroy(list);
    image_release(image);
}

Test(draw_list, equal_requests_get_one_id_and_their_values_are_copied) {
    static const FlipbookProperty PROPERTIES[] = {{.name = "palette"}, {0}};
    static const FlipbookTexture TEXTURE = {FLIPBOOK_ABI, "ramp", .properties = PROPERTIES};
    DrawList *list = canvas_begin(10, 10, COLOR_BLACK);
    for (uint32_t i = 0; i < 200; i++) {
        FlipbookColor colors[] = {7, i % 100};
        FlipbookParams params = {8, 8, 0, &(FlipbookValue){.count = 2, .colors = colors}};
        cr_assert_eq(draw_list_generate(list, &TEXTURE, &params), i % 100 + 1);
    }
    size_t count;
    const Generated *generated = draw_list_generated(list, &count);
    cr_expect_eq(count, 100);
    cr_expect_eq(generated[42].params.values[0].colors[1], 42);
    draw_list_destroy(list);
}

Test(draw_list, an_image_is_kept_and_a_missing_character_noted_until_the_next_frame) {
    Image *image = image_create(1, 1);
    DrawList *list = canvas_begin(10, 10, COLOR_BLACK);
    draw_list_keep(list, image);
    for (uint32_t i = 0; i < 100; i++) {
        draw_list_note_missing(list, 0x4E00 + i / 2);
    }
    size_t count;
    cr_expect_eq(draw_list_missing(list, &count)[1], 0x4E01);
    cr_expect(count == MISSING_MAX && image->references == 2);
    Layout layout = *draw_list_layout(list);
    draw_list_begin(list, &layout, 0x80FFFFFF);
    draw_list_missing(list, &count);
    cr_expect(count == 0 && image->references == 1);
    cr_expect_eq(list->background, 0x80808080);
    draw_list_destroy(list);
    image_release(image);
}

Test(draw_list, a_failed_outline_fails_the_list_until_it_is_cleared) {
    DrawList *list = canvas_begin(10, 10, COLOR_BLACK);
    Outline outline = {.failed = true};
    draw_outline(list, &PLAIN_PAINT, &outline, COLOR_WHITE);
    Error err;
    cr_expect(!draw_list_end(list, &err) && err.code == ERROR_MEMORY);
    outline_clear(&outline);
    cr_expect_not(outline.failed);
    draw_list_destroy(list);
}
