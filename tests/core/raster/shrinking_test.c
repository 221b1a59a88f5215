// Textures that are shown at less than half their size.
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "tests/core/raster/scenes.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 240, VIEW = 16, RIM = 8 };

static Color check_at(int x, int y) {
    return (x + y) % 2 ? COLOR_WHITE : COLOR_BLACK;
}

// A frame of black and white checks, in a sheet that is red around it.
static Image *checked_sheet(void) {
    Image *sheet = image_create(SIDE + 2 * RIM, SIDE + 2 * RIM);
    for (int i = 0; i < sheet->width * sheet->height; i++) {
        int x = i % sheet->width - RIM, y = i / sheet->width - RIM;
        sheet->pixels[i] = x < 0 || y < 0 || x >= SIDE || y >= SIDE ? 0xFF0000FF : check_at(x, y);
    }
    image_seal(sheet);
    return sheet;
}

static void fill_checks(const FlipbookParams *params, const FlipbookArea *area,
                        FlipbookColor *out) {
    (void)params;
    for (int y = 0; y < area->height; y++) {
        for (int x = 0; x < area->width; x++) {
            out[y * area->stride + x] = check_at(area->x + x, area->y + y);
        }
    }
}

static const FlipbookTexture CHECKS = {FLIPBOOK_ABI, "checks", .fill = fill_checks};

// The frame of `sheet` about the middle of the view, or generated checks if that is NULL.
static Image *draw_shrunk(const Image *sheet, Affine transform, bool repeats) {
    DrawList *list = canvas_begin(VIEW, VIEW, COLOR_CLEAR);
    Paint paint = PLAIN_PAINT;
    paint.transform = transform;
    Quad quad = {sheet, .source = {RIM, RIM, SIDE, SIDE}, .box = {0, 0, SIDE, SIDE}};
    if (!sheet) {
        quad.generated =
            draw_list_generate(list, &CHECKS, &(FlipbookParams){SIDE, SIDE, .seed = 0});
        quad.source.x = quad.source.y = 0;
    }
    if (repeats) {
        draw_pattern(list, &paint, &quad, (Size){SIDE, SIDE}, (Point){0},
                     (Rect){-1e4, -1e4, 2e4, 2e4});
    } else {
        quad.box.x = quad.box.y = -SIDE / 2.0;
        draw_quad(list, &paint, &quad);
    }
    return canvas_finish(list);
}

Test(shrinking, checks_become_grey_and_nothing_bleeds_in_however_they_are_drawn) {
    Image *sheet = checked_sheet();
    const Point scales[] = {{0.44, 0.44}, {0.25, 0.25}, {0.13, -0.13}, {0.031, 0.031},
                            {0.11, 1},    {3, 0.24},    {0.2, 0.05}};
    for (size_t i = 0; i < COUNT_OF(scales) * 12; i++) {
        const double turns[] = {0, MATHS_PI / 2, 0.4};
        Point scale = scales[i / 12];
        Image *picture =
            draw_shrunk(i % 2 ? sheet : NULL,
                        affine_place(8.3, 7.6, turns[i % 3], scale.x, scale.y), i / 6 % 2);
        cr_expect_eq(color_channel(canvas_at(picture, 8, 8), 3), 255);
        for (int at = 0; at < VIEW * VIEW; at++) {
            Pixel pixel = picture->pixels[at];
            int red = (int)color_channel(pixel, 0), alpha = (int)color_channel(pixel, 3);
            cr_assert_eq(red, (int)color_channel(pixel, 2), "case %zu bleeds", i);
            cr_assert_leq(abs(2 * red - alpha), 50, "case %zu: %08x", i, pixel);
        }
        image_release(picture);
    }
    image_release(sheet);
}

Test(shrinking, whole_texels_to_a_pixel_give_their_exact_mean) {
    Image *sheet = random_image(&(Rng){.seed = 1}, SIDE + RIM, SIDE + RIM, false);
    enum { STEP = SIDE / VIEW };
    Image *picture = draw_shrunk(sheet, affine_place(8, 8, 0, 1.0 / STEP, 1.0 / STEP), false);
    for (int i = 0; i < VIEW * VIEW * 4; i++) {
        int x = RIM + i / 4 % VIEW * STEP, y = RIM + i / 4 / VIEW * STEP;
        double sum = 0;
        for (int j = 0; j < STEP * STEP; j++) {
            sum += color_channel(canvas_at(sheet, x + j % STEP, y + j / STEP), i % 4);
        }
        cr_assert_leq(fabs(sum / (STEP * STEP) - color_channel(picture->pixels[i / 4], i % 4)),
                      0.5);
    }
    image_release(picture);
    image_release(sheet);
}

// Noise is the hardest picture: it changes by a few levels just by moving.
Test(shrinking, no_step_of_a_slow_shrink_pops) {
    Image *sheet = random_image(&(Rng){.seed = 2}, SIDE + RIM, SIDE + RIM, true), *before = NULL;
    for (int step = 0; step < 400; step++) {
        double scale = 0.55 * pow(0.995, step), change = 0;
        Image *picture = draw_shrunk(sheet, affine_place(8.2, 8.4, 0, scale, scale), false);
        for (int at = 0; before && at < VIEW * VIEW; at++) {
            change += fabs((double)color_channel(picture->pixels[at], 1) -
                           color_channel(before->pixels[at], 1));
        }
        cr_assert_leq(change / (VIEW * VIEW), 15, "by %g at %g", change / (VIEW * VIEW), scale);
        image_release(before);
        before = picture;
    }
    image_release(before);
    image_release(sheet);
}

Test(shrinking, the_gaps_of_a_pattern_thin_it_out) {
    Image *image = random_image(&(Rng){.seed = 3}, 10, 10, true);
    const double scales[] = {0.3, 0.1, 0.01};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        DrawList *list = canvas_begin(60, 60, COLOR_CLEAR);
        Paint paint = PLAIN_PAINT;
        paint.transform = affine_place(0.3, 0.3, 0, scales[i], scales[i]);
        draw_pattern(list, &paint, &(Quad){image, .source = {0, 0, 10, 10}, .box = {3, 3, 10, 10}},
                     (Size){40, 20}, (Point){0}, (Rect){-1e4, -1e4, 2e4, 2e4});
        Image *picture = canvas_finish(list);
        double alpha = 0;
        for (int at = 0; at < 60 * 60; at++) {
            alpha += color_channel(picture->pixels[at], 3);
        }
        cr_expect_float_eq(alpha / (60 * 60), 255 / 8.0, 4, "%g at %g", alpha / 3600, scales[i]);
        image_release(picture);
    }
    image_release(image);
}

Test(shrinking, an_image_keeps_its_levels_for_every_even_scale_at_once) {
    Image *sheet = random_image(&(Rng){.seed = 5}, SIDE + RIM, SIDE + RIM, false);
    size_t before = 0;
    for (int step = 0; step < 200; step++) {
        double scale = 0.5 * pow(0.98, step);
        image_release(draw_shrunk(sheet, affine_place(8, 8, 1, scale, scale), false));
        cr_assert_geq(mem_used(), before, "levels were forgotten at %g", scale);
        before = mem_used();
    }
    image_release(sheet);
}

Test(shrinking, levels_take_bounded_memory_and_forgetting_them_changes_no_pixel) {
    size_t start = mem_used();
    Image *sheet = random_image(&(Rng){.seed = 4}, SIDE + RIM, SIDE + RIM, false);
    size_t bytes = mem_used() - start;
    Image *first = draw_shrunk(sheet, affine_place(8, 8, 1, 0.3, 0.1), false);
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        image_release(draw_shrunk(
            sheet, affine_place(8, 8, 1, 0.5 - i % 10 * 0.02, 0.5 - row * 0.02), false));
        cr_assert_leq(mem_used() - start, 8 * bytes);
    }
    Image *again = draw_shrunk(sheet, affine_place(8, 8, 1, 0.3, 0.1), false);
    cr_expect_eq(again->key, first->key);
    image_release(again);
    image_release(first);
    image_release(sheet);
    cr_expect_eq(mem_used(), start);
}
