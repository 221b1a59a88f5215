#include "core/text/draw.h"
#include "tests/core/text/fonts.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(draw, .init = fonts_set_up, .fini = fonts_tear_down);

enum { SIDE = 128 };

#define RED color_rgba(255, 0, 0, 255)
#define BLUE color_rgba(0, 0, 255, 255)

typedef struct Shot {
    Pixel pixels[SIDE * SIDE];
    uint32_t first_missing;
} Shot;

// White, with a blue stroke, on nothing.
static Shot shoot(const char *text, TextDesc desc, Affine transform) {
    Shot shot = {0};
    Error err;
    DrawList *list = canvas_begin(SIDE, SIDE, COLOR_CLEAR);
    Outline scratch = {0};
    Paint paint = {.transform = transform, .tint = COLOR_WHITE, .alpha = 1};
    desc = describe(text, desc);
    cr_assert(
        text_draw(cache, &desc,
                  &(TextInk){{.color = COLOR_WHITE}, {.color = BLUE}, 1, &scratch, .halt = NULL},
                  &paint, list, &err));
    size_t count;
    const uint32_t *missing = draw_list_missing(list, &count);
    shot.first_missing = count ? missing[0] : 0;
    Image *image = canvas_finish(list);
    memcpy(shot.pixels, image->pixels, sizeof shot.pixels);
    image_release(image);
    outline_free(&scratch);
    return shot;
}

static int count_of(const Shot *shot, Pixel pixel) {
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        count += shot->pixels[i] == pixel;
    }
    return count;
}

static int largest_difference(const Shot *a, const Shot *b) {
    int largest = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int apart = abs((int)color_channel(a->pixels[i], 3) - (int)color_channel(b->pixels[i], 3));
        largest = apart > largest ? apart : largest;
    }
    return largest;
}

Test(draw, letters_are_antialiased_and_keep_their_holes) {
    Shot shot = shoot("O", (TextDesc){.font_size = 100}, AFFINE_IDENTITY);
    cr_expect_eq(shot.pixels[56 * SIDE + 10], COLOR_WHITE);
    cr_expect_eq(shot.pixels[56 * SIDE + 39], COLOR_CLEAR);
    cr_expect_gt(SIDE * SIDE - count_of(&shot, COLOR_WHITE) - count_of(&shot, COLOR_CLEAR), 200);
}

Test(draw, a_stroke_lies_under_the_fill) {
    Shot plain = shoot("O", (TextDesc){.font_size = 100}, AFFINE_IDENTITY);
    Shot stroked = shoot("O", (TextDesc){.font_size = 100, .stroke_thickness = 8}, AFFINE_IDENTITY);
    cr_expect_geq(count_of(&stroked, COLOR_WHITE), count_of(&plain, COLOR_WHITE));
    cr_expect_gt(count_of(&stroked, BLUE), 800);
}

Test(draw, scaled_text_is_as_sharp_as_large_text) {
    Shot large = shoot("Og", (TextDesc){.font_size = 80}, (Affine){.a = 1, .d = 1, .f = 5});
    Shot scaled = shoot("Og", (TextDesc){.font_size = 10}, (Affine){.a = 8, .d = 8});
    cr_expect_leq(largest_difference(&large, &scaled), 2);
}

Test(draw, small_text_is_the_same_whatever_is_remembered) {
    const TextDesc desc = {.font_size = 17.5, .stroke_thickness = 2};
    const Affine place = {0.96, 0.28, -0.28, 0.96, 10.3, 20.6};
    for (int i = 0; i < 20; i++) { // Places and sizes that round to the same stencils, or nearly.
        shoot("Waffle", desc, (Affine){0.96 + i * 1e-4, 0.28, -0.28, 0.96, i * 0.07, i * 0.11});
    }
    Shot warm = shoot("Waffle", desc, place);
    text_cache_destroy(cache);
    cache = text_cache_create(0);
    Shot cold = shoot("Waffle", desc, place);
    cr_expect_gt(count_of(&cold, COLOR_WHITE), 20);
    cr_expect_arr_eq(warm.pixels, cold.pixels, sizeof cold.pixels);
}

Test(draw, the_visible_part_of_a_huge_text_is_drawn) {
    Buffer text = {0};
    for (int i = 0; i < 5000; i++) {
        buffer_add_string(&text, "Wg\n");
    }
    double line = set("", (TextDesc){0})->size.height;
    Shot top = shoot(buffer_string(&text), (TextDesc){0}, (Affine){.a = 1, .d = 1, .f = -line - 9});
    Shot deep = shoot(text.bytes, (TextDesc){0}, (Affine){.a = 1, .d = 1, .f = -4000 * line - 9});
    cr_expect_gt(count_of(&deep, COLOR_WHITE), 100);
    cr_expect_leq(largest_difference(&top, &deep), 2);
    buffer_free(&text);
}

Test(draw, a_missing_glyph_is_a_hollow_box_and_is_noted) {
    Shot shot = shoot("漢", (TextDesc){.font_size = 96}, AFFINE_IDENTITY);
    cr_expect_eq(shot.first_missing, 0x6F22);
    cr_expect_eq(shot.pixels[50 * SIDE + 8], COLOR_WHITE);
    cr_expect_eq(shot.pixels[50 * SIDE + 30], COLOR_CLEAR);
    cr_expect_eq(shot.pixels[50 * SIDE + 51], COLOR_WHITE);
}

Test(draw, a_blank_glyph_is_noted_unless_its_character_is_blank) {
    Blob *file = copy_of_built_in();
    erase_outline(file, "B");
    add_family(file);
    cr_expect_eq(shoot("A B", (TextDesc){0}, AFFINE_IDENTITY).first_missing, 'B');
    cr_expect_eq(
        shoot("A \u00A0\u2003\u2800\u200B\uFFFC", (TextDesc){0}, AFFINE_IDENTITY).first_missing, 0);
}

Test(draw, a_glyph_that_is_only_svg_is_an_error_that_names_its_character) {
    Blob *file = svg_font();
    erase_outline(file, "B");
    add_family(file);
    Shot outlined = shoot("A C", (TextDesc){0}, AFFINE_IDENTITY);
    cr_expect(count_of(&outlined, COLOR_WHITE) > 0 && outlined.first_missing == 0);

    TextDesc desc = describe("AB", (TextDesc){0});
    DrawList *list = canvas_begin(SIDE, SIDE, COLOR_CLEAR);
    Outline scratch = {0};
    Error err = {0};
    cr_expect_not(text_draw(cache, &desc,
                            &(TextInk){{.color = RED}, {.color = BLUE}, 1, &scratch, .halt = NULL},
                            &PLAIN_PAINT, list, &err));
    cr_expect(err.code == ERROR_FILE && strstr(err.message, "U+0042 is only an SVG"), "%s",
              err.message);
    outline_free(&scratch);
    draw_list_destroy(list);
}

Test(draw, postscript_outlines_are_drawn) {
    add_fallback(read_font(CJK_FONT));
    Shot shot = shoot("あ", (TextDesc){.font_size = 100}, AFFINE_IDENTITY);
    cr_expect_eq(shot.first_missing, 0);
    cr_expect_gt(count_of(&shot, COLOR_WHITE), 1000);
}

Test(draw, bitmap_emoji_keep_their_colours_at_any_size) {
    add_fallback(read_font(EMOJI_FONT));
    for (int size = 10; size <= 160; size *= 2) {
        Shot shot = shoot("🟥", (TextDesc){.font_size = size}, AFFINE_IDENTITY);
        Pixel middle = shot.pixels[size * 6 / 10 * (SIDE + 1)];
        cr_expect(color_channel(middle, 0) > 200 && color_channel(middle, 2) < 100, "%08x", middle);
    }
}

Test(draw, a_layered_glyph_has_its_own_colours_and_the_texts) {
    add_family(coloured_font(0));
    Shot shot = shoot("A", (TextDesc){.font_size = 100}, AFFINE_IDENTITY);
    Shot stem = shoot("I", (TextDesc){.font_size = 100}, AFFINE_IDENTITY);
    Shot bar = shoot("_", (TextDesc){.font_size = 100}, AFFINE_IDENTITY);
    cr_expect_gt(count_of(&shot, RED), 0);
    cr_expect_eq(count_of(&shot, RED), count_of(&stem, COLOR_WHITE));
    cr_expect_eq(count_of(&shot, COLOR_WHITE), count_of(&bar, COLOR_WHITE));
}

Test(draw, a_long_text_stops_when_its_work_is_cancelled) {
    char text[1000] = "";
    memset(text, 'i', sizeof text - 1);
    TextDesc desc = describe(text, (TextDesc){.font_size = 0.01, .stroke_thickness = 100});
    DrawList *list = canvas_begin(SIDE, SIDE, COLOR_CLEAR);
    Outline scratch = {0};
    Halt halt = {0};
    Error err = {0};
    halt_cancel(&halt);
    cr_expect_not(text_draw(cache, &desc,
                            &(TextInk){{.color = RED}, {.color = BLUE}, 1, &scratch, .halt = &halt},
                            &PLAIN_PAINT, list, &err));
    cr_expect_eq(err.code, ERROR_CANCELLED);
    outline_free(&scratch);
    draw_list_destroy(list);
}

enum { WIDE = 2200, HIGH = 150 }; // Wider than a pane, and higher than two strips.

// Six copies of a text, the later ones from a stamp if it is small, and some over a pane's edge.
static Image *picture(const TextDesc *desc, Paint paint, Color background) {
    DrawList *list = canvas_begin(WIDE, HIGH, background);
    Outline scratch = {0};
    Error err;
    for (int i = 0; i < 6; i++, paint.transform.e += 400) {
        cr_assert(text_draw(cache, desc,
                            &(TextInk){{.color = RED}, {.color = BLUE}, 1, &scratch, .halt = NULL},
                            &paint, list, &err));
    }
    outline_free(&scratch);
    return canvas_finish(list);
}

// The text under `paint` is the picture of the opaque text under that paint.
static void expect_one_thing(const char *text, TextDesc desc, Paint paint) {
    const Color background = color_rgba(40, 160, 90, 255);
    desc = describe(text, desc);
    Image *opaque = picture(&desc, (Paint){paint.transform, COLOR_WHITE, .alpha = 1}, COLOR_CLEAR);
    Image *got = picture(&desc, paint, background);
    cr_assert(image_seal(opaque));

    DrawList *list = canvas_begin(WIDE, HIGH, background);
    paint.transform = AFFINE_IDENTITY;
    draw_quad(list, &paint,
              &(Quad){opaque, .source = {0, 0, WIDE, HIGH}, .box = {0, 0, WIDE, HIGH}});
    Image *want = canvas_finish(list);
    int largest = 0, inked = 0;
    for (int i = 0; i < WIDE * HIGH; i++) {
        inked += got->pixels[i] != background;
        for (int channel = 0; channel < 4; channel++) {
            int apart = abs((int)color_channel(got->pixels[i], channel) -
                            (int)color_channel(want->pixels[i], channel));
            largest = apart > largest ? apart : largest;
        }
    }
    cr_expect_gt(inked, 1000);
    cr_expect_leq(largest, 1, "%s is off by %d under blend %d", text, largest, paint.blend);
    image_release(opaque);
    image_release(got);
    image_release(want);
}

Test(draw, stroked_text_fades_and_blends_as_one_thing) {
    add_fallback(read_font(EMOJI_FONT));
    const TextDesc crowded = {.font_size = 40, .stroke_thickness = 14, .line_spacing = -30};
    const Affine places[] = {{.a = 1, .d = 1, .e = -9, .f = 40}, {1.6, 0.5, -0.5, 1.6, 20, -20}};
    for (int i = 0; i < 2; i++) {
        for (Blend blend = BLEND_NORMAL; blend <= BLEND_SCREEN; blend++) {
            Paint paint = {places[i], COLOR_WHITE, blend == BLEND_ADD ? 1 : 0.5, .blend = blend};
            expect_one_thing("HH😀H\nWoW", crowded, paint);
        }
        expect_one_thing("HH", crowded,
                         (Paint){places[i], color_rgba(255, 99, 200, 99), .alpha = 1});
    }
}

Test(draw, a_layered_glyph_fades_as_one_thing) {
    add_family(coloured_font(0));
    expect_one_thing("A\nA", (TextDesc){.font_size = 80, .line_spacing = -60},
                     (Paint){AFFINE_IDENTITY, COLOR_WHITE, .alpha = 0.5});
}
