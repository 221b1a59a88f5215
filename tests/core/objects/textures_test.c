#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/objects/textures/fractal.h"
#include "core/objects/textures/patch.h"
#include "core/objects/types.h"
#include "tests/support/textures.h"

#include <criterion/criterion.h>
#include <math.h>

enum { WIDTH = 300, HEIGHT = 40, PIXELS = WIDTH * HEIGHT };

typedef struct Sheet {
    Color colors[PIXELS];
} Sheet;

static Sheet filled(const TextureValues *all, uint64_t seed) {
    Sheet sheet;
    texture_make(all->texture, &(FlipbookParams){WIDTH, HEIGHT, seed, all->values},
                 &(FlipbookArea){0, 0, WIDTH, HEIGHT, WIDTH}, sheet.colors, NULL);
    return sheet;
}

Test(fractal, pixels_are_those_of_the_documented_loop) {
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
    texture_set(&all, "red", 2.5);
    texture_set(&all, "green", -1);
    Sheet sheet = filled(&all, 0);
    int wrong = 0;
    for (int i = 0; i < HEIGHT; i++) {
        for (int j = 0; j < WIDTH; j++) {
            double x = -1.5 + j * 3.0 / WIDTH, y = -1 + i * 2.0 / HEIGHT;
            int n = 0;
            for (; x * x + y * y < 4 && n < 64; n++) {
                double next = x * x - y * y - 0.4;
                y = 2 * x * y - 0.6;
                x = next;
            }
            wrong += sheet.colors[i * WIDTH + j] !=
                     color_rgba((unsigned)rint(n * 2.5), 0, n > 10 ? 255 : n * 25, 255);
        }
    }
    cr_expect_eq(wrong, 0);
}

Test(fractal, a_palette_is_spread_over_the_counts_and_wraps_with_its_offset) {
    static const Color RAMP[] = {0xFF000000, 0xFF0000C8, 0xFF00C8C8};
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
    texture_set(&all, "maxIterations", 8);
    *texture_value(&all, "palette") = (FlipbookValue){.count = 3, .colors = RAMP};
    FlipbookParams params = {WIDTH, HEIGHT, 0, all.values};
    Color plain[16], moved[16];
    cr_assert_eq(FRACTAL_TEXTURE.texture.palette(&params, plain, 16), 9);
    cr_expect(plain[0] == RAMP[0] && plain[2] == 0xFF000064 && plain[4] == RAMP[1] &&
              plain[8] == RAMP[2]);

    texture_set(&all, "paletteOffset", -1.75);
    *texture_value(&all, "insideColor") = (FlipbookValue){.given = true, .color = 0x80112233};
    cr_assert_eq(FRACTAL_TEXTURE.texture.palette(&params, moved, 16), 9);
    cr_expect(moved[0] == plain[2] && moved[7] == plain[1] && moved[8] == 0x80112233);
    cr_expect_eq(FRACTAL_TEXTURE.texture.palette(&params, moved, 8), 0);
}

static int largest_step(const Sheet *sheet) {
    int largest = 0;
    for (int x = 1; x < WIDTH; x++) {
        int step = abs((int)color_channel(sheet->colors[x], 0) -
                       (int)color_channel(sheet->colors[x - 1], 0));
        largest = step > largest ? step : largest;
    }
    return largest;
}

Test(fractal, smooth_leaves_no_steps_between_counts) {
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
    texture_set(&all, "kind", ESCAPE_MANDELBROT);
    texture_set(&all, "top", 1.3); // The first row passes the set at a distance.
    texture_set(&all, "red", 40);
    Sheet banded = filled(&all, 0);
    texture_set(&all, "smooth", 1);
    Sheet smooth = filled(&all, 0);
    cr_expect_eq(largest_step(&banded), 40);
    cr_expect(largest_step(&smooth) > 0 && largest_step(&smooth) <= 2);
}

static void expect_any_area_to_agree(const TextureValues *all) {
    static Color palette[4096], part[PIXELS];
    static uint16_t indices[PIXELS];
    FlipbookParams params = {WIDTH, HEIGHT, 7, all->values};
    Sheet whole = filled(all, 7);
    size_t count = all->texture->palette(&params, palette, COUNT_OF(palette));
    cr_assert_gt(count, 0);
    Rng rng = {.seed = 2};
    for (int round = 0; round < 20; round++) {
        int x = (int)rng_below(&rng, WIDTH), y = (int)rng_below(&rng, HEIGHT), wrong = 0;
        FlipbookArea area = {x, y, 1 + (int)rng_below(&rng, WIDTH - x),
                             1 + (int)rng_below(&rng, HEIGHT - y), WIDTH};
        if (round == 0) {
            area = (FlipbookArea){0, 0, WIDTH, HEIGHT, WIDTH};
        }
        texture_make(all->texture, &params, &area, part, NULL);
        texture_make(all->texture, &params, &area, NULL, indices);
        for (int i = 0; i < area.width * area.height; i++) {
            int at = i / area.width * WIDTH + i % area.width;
            Color want = whole.colors[area.y * WIDTH + area.x + at];
            wrong += part[at] != want || indices[at] >= count || palette[indices[at]] != want;
        }
        cr_assert_eq(wrong, 0, "%s, round %d", all->texture->name, round);
    }
}

Test(textures, a_pixel_is_the_same_in_any_area_and_through_the_palette) {
    TextureValues fractal = texture_defaults(&FRACTAL_TEXTURE.texture),
                  noise = texture_defaults(&NOISE_TEXTURE);
    expect_any_area_to_agree(&fractal);
    texture_set(&fractal, "maxIterations", 700);
    texture_set(&fractal, "red", 0.4);
    texture_set(&fractal, "kind", ESCAPE_BURNING_SHIP);
    expect_any_area_to_agree(&fractal);
    expect_any_area_to_agree(&noise);
    texture_set(&noise, "octaves", 16);
    texture_set(&noise, "offsetX", -1e9);
    expect_any_area_to_agree(&noise);
}

static void expect_mirroring_to_agree(const TextureValues *all) {
    static uint16_t whole[PIXELS], row[WIDTH];
    FlipbookParams params = {WIDTH, HEIGHT, 0, all->values};
    texture_make(all->texture, &params, &(FlipbookArea){0, 0, WIDTH, HEIGHT, WIDTH}, NULL, whole);
    for (int y = 0; y < HEIGHT; y++) { // A row alone has no other to mirror.
        texture_make(all->texture, &params, &(FlipbookArea){0, y, WIDTH, 1, WIDTH}, NULL, row);
        cr_assert_arr_eq(row, whole + y * WIDTH, sizeof row, "row %d", y);
    }
}

Test(fractal, mirroring_changes_no_pixel) {
    static const double SPANS[] = {3, -3, 2.34375, 3.2, -2.7, 0, 1e-310, 1.7e308};
    Rng rng = {.seed = 3};
    for (int round = 0; round < 90; round++) {
        TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
        double span_x = SPANS[rng_below(&rng, COUNT_OF(SPANS))], span_y = SPANS[rng_below(&rng, 6)];
        texture_set(&all, "kind", round % 3);
        texture_set(&all, "red", 3);
        texture_set(&all, "spanX", span_x);
        texture_set(&all, "spanY", span_y);
        texture_set(&all, "left", span_x / (round % 5 ? -2 : -4));
        texture_set(&all, "top", span_y / (round % 7 ? -2 : -4));
        expect_mirroring_to_agree(&all);
        expect_any_area_to_agree(&all);
    }
}

Test(noise, is_continuous_and_follows_its_seed_and_depth) {
    TextureValues all = texture_defaults(&NOISE_TEXTURE);
    texture_set(&all, "offsetX", -2); // Across zero.
    Sheet first = filled(&all, 1), reseeded = filled(&all, 2);
    texture_set(&all, "offsetZ", 0.5);
    Sheet deeper = filled(&all, 1);
    cr_expect(largest_step(&first) > 0 && largest_step(&first) < 16);
    cr_expect_arr_neq(first.colors, reseeded.colors, sizeof first);
    cr_expect_arr_neq(first.colors, deeper.colors, sizeof first);
}

Test(noise, an_offset_of_one_cell_moves_it_by_one_cell) {
    TextureValues all = texture_defaults(&NOISE_TEXTURE);
    texture_set(&all, "frequency", WIDTH / 16.0);
    Sheet still = filled(&all, 1);
    texture_set(&all, "offsetX", 1);
    texture_set(&all, "offsetY", 1);
    Sheet moved = filled(&all, 1);
    cr_expect_arr_eq(moved.colors, still.colors + 16 * WIDTH + 16, (WIDTH - 16) * sizeof(Color));
}

Test(noise, is_mid_grey_on_average_with_the_same_contrast_for_any_octaves) {
    for (int octaves = 1; octaves <= 8; octaves *= 2) {
        TextureValues all = texture_defaults(&NOISE_TEXTURE);
        texture_set(&all, "frequency", 70);
        texture_set(&all, "octaves", octaves);
        Sheet sheet = filled(&all, 3);
        double sum = 0, squares = 0;
        for (int i = 0; i < PIXELS; i++) {
            double level = color_channel(sheet.colors[i], 0) - 127.5;
            sum += level;
            squares += level * level;
        }
        cr_expect_float_eq(sum / PIXELS, 0, 5);
        cr_expect_float_eq(sqrt(squares / PIXELS), 42, 6);
    }
}
