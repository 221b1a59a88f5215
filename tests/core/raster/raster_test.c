#include "core/base/memory.h"
#include "core/draw/rounded.h"
#include "core/raster/kernels/kernels.h"
#include "core/raster/raster.h"
#include "tests/core/raster/scenes.h"

#include <criterion/criterion.h>
#include <math.h>

static Props props;

static void set_up(void) {
    props = props_create();
}

static void tear_down(void) {
    props_destroy(&props);
}

TestSuite(raster, .init = set_up, .fini = tear_down);

static DrawList *begin_sized(LayoutDesc size, int width, int height, Color background) {
    Layout layout;
    Error err;
    cr_assert(layout_resolve(&size, width, height, &LIMITS_DEFAULT, &layout, &err));
    DrawList *list = draw_list_create();
    draw_list_begin(list, &layout, background);
    return list;
}

static DrawList *ended(DrawList *list) {
    Error err;
    cr_assert(draw_list_end(list, &err));
    return list;
}

static DrawList *add_scene(DrawList *list, uint64_t seed, int count) {
    for (int i = 0; i < count; i++) {
        scene_add(list, &props, seed * 100000 + (uint64_t)i, false);
    }
    return list;
}

static void add_rectangle(DrawList *list, Paint paint, Rect rect, Color color) {
    Outline outline = {0};
    outline_rectangle(&outline, rect, 0);
    draw_outline(list, &paint, &outline, color);
    outline_free(&outline);
}

static uint64_t picture_key(Image *picture) {
    uint64_t key = picture->key;
    image_release(picture);
    return key;
}

static double blend_formula(Blend blend, double s, double d, double s_alpha, double d_alpha) {
    const double results[] = {
        [BLEND_NORMAL] = s + d * (1 - s_alpha),
        [BLEND_ADD] = fmin(1, s + d),
        [BLEND_MULTIPLY] = s * d + s * (1 - d_alpha) + d * (1 - s_alpha),
        [BLEND_SCREEN] = s + d - s * d,
    };
    return results[blend];
}

Test(raster, each_blend_is_its_formula_rounded_to_nearest) {
    Rng rng = {.seed = 7};
    for (int round = 0; round < 4000; round++) {
        Blend blend = (Blend)(round % 4);
        Pixel source = random_pixel(&rng), under = random_pixel(&rng), result = under, want = 0;
        BLEND_SCALAR.blit[blend](&(Blit){&result, &source, .width = 1, .rows = 1});
        for (int i = 0; i < 4; i++) {
            double exact = blend_formula(
                blend, color_channel(source, i) / 255.0, color_channel(under, i) / 255.0,
                color_channel(source, 3) / 255.0, color_channel(under, 3) / 255.0);
            want |= (Pixel)lround(exact * 255) << (8 * i);
        }
        cr_assert_eq(result, want, "blend %d of %08x on %08x", blend, source, under);
    }
}

Test(raster, tint_and_alpha_multiply_what_is_drawn) {
    Paint paint = PLAIN_PAINT;
    paint.tint = 0xFF00FF80;
    paint.alpha = 0.5;
    DrawList *list = canvas_begin(2, 1, COLOR_CLEAR);
    add_rectangle(list, paint, (Rect){0, 0, 1, 1}, 0xFFFF80FF);
    draw_quad(list, &paint, &(Quad){props.images[1], .source = {0, 0, 1, 1}, .box = {1, 0, 1, 1}});
    Image *picture = canvas_finish(list);
    cr_expect_eq(picture->pixels[0], 0x80004040);
    cr_expect_eq(picture->pixels[1], color_multiply(props.images[1]->pixels[0], 0x80008040));
    image_release(picture);
}

// Drawn alone, a thing is hidden by nothing, and has no bitmap.
static void check_against_painting_all(int width, int height, uint64_t seed, int count) {
    const Color background = seed % 2 ? 0x80604020 : 0xFFF0E0D0;
    Image *want = canvas_finish(canvas_begin(width, height, background));
    for (int i = 0; i < count; i++) {
        DrawList *list = canvas_begin(width, height, COLOR_CLEAR);
        Blend blend = scene_add(list, &props, seed * 100000 + (uint64_t)i, true);
        Image *alone = canvas_finish(list);
        kernels_for(cpu_level())
            ->blend->blit[blend](
                &(Blit){want->pixels, alone->pixels, .width = width * height, .rows = 1});
        image_release(alone);
    }
    image_seal(want);
    Image *got = canvas_finish(add_scene(canvas_begin(width, height, background), seed, count));
    cr_expect_eq(picture_key(got), picture_key(want), "seed %d", (int)seed);
}

Test(raster, leaving_out_what_is_hidden_changes_no_pixel) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        check_against_painting_all(250, 150, seed, 20 << seed);
    }
    check_against_painting_all(BUCKET_WIDTH + 70, 20, 4, 300);
}

static DrawList *add_panel(DrawList *list, uint64_t seed) {
    Rng rng = {.seed = seed};
    RoundedBox panel = {.fill = seed % 7 ? 0xFF204060 : 0xF0204060, .stroke = 0x80FFFFFF};
    panel.box.x = 200 * rng_unit(&rng) - 20;
    panel.box.y = 40 * rng_unit(&rng) - 35;
    panel.box.width = 140 + 500 * rng_unit(&rng);
    panel.box.height = 110 + 80 * rng_unit(&rng);
    panel.radius = 4 + 12 * rng_unit(&rng);
    panel.line_width = seed % 2 ? 0 : 3;
    cr_assert(draw_rounded(list, &PLAIN_PAINT, &panel));
    return list;
}

Test(raster, painting_around_a_panel_changes_no_pixel) {
    enum { WIDTH = 600, HEIGHT = 150 };
    for (uint64_t seed = 0; seed < 40; seed++) {
        Image *want = canvas_finish(add_scene(canvas_begin(WIDTH, HEIGHT, 0x80604020), seed, 40));
        Image *panel = canvas_finish(add_panel(canvas_begin(WIDTH, HEIGHT, COLOR_CLEAR), seed));
        BLEND_SCALAR.blit[BLEND_NORMAL](
            &(Blit){want->pixels, panel->pixels, .width = WIDTH * HEIGHT, .rows = 1});
        image_release(panel);
        image_seal(want);
        DrawList *list = add_scene(canvas_begin(WIDTH, HEIGHT, 0x80604020), seed, 40);
        cr_expect_eq(picture_key(canvas_finish(add_panel(list, seed))), picture_key(want),
                     "seed %d", (int)seed);
    }
}

// Wide pictures whose rows are clear at the top, mixed in the middle, and opaque at the bottom.
static uint64_t hills_key(const Image *hills, uint64_t seed) {
    Rng rng = {.seed = seed};
    DrawList *list = add_scene(canvas_begin(300, 150, 0x80402010), seed, 30);
    for (int i = 0; i < 4; i++) {
        Paint paint = PLAIN_PAINT;
        paint.blend = rng_below(&rng, 3) ? BLEND_NORMAL : (Blend)rng_below(&rng, 4);
        paint.alpha = rng_below(&rng, 4) ? 1 : 0.5;
        paint.nearest = !rng_below(&rng, 3);
        Quad quad = {hills, .source = {5, 3, 250, 55}, .orient = rng_below(&rng, 4)};
        quad.box = (Rect){20.3 * i, 30 * i - 10, 250, rng_below(&rng, 2) ? 55 : 80.7};
        draw_quad(list, &paint, &quad);
    }
    return picture_key(canvas_finish(list));
}

Test(raster, knowing_which_rows_of_an_image_are_clear_or_opaque_changes_no_pixel) {
    enum { WIDTH = 260, THIRD = 20 * WIDTH };
    Image *hills = random_image(&(Rng){.seed = 3}, WIDTH, 60, false);
    for (int i = 0; i < THIRD; i++) {
        hills->pixels[i] = COLOR_CLEAR;
        hills->pixels[2 * THIRD + i] |= COLOR_BLACK;
    }
    cr_assert(image_seal(hills));
    cr_assert(hills->row_kinds[19] == ROW_CLEAR && !hills->row_kinds[20] && !hills->row_kinds[39] &&
              hills->row_kinds[40] == ROW_OPAQUE);
    Image unknown = {.width = WIDTH, .height = 60, .pixels = hills->pixels, .key = hills->key};
    for (uint64_t seed = 0; seed < 30; seed++) {
        cr_assert_eq(hills_key(hills, seed), hills_key(&unknown, seed), "seed %d", (int)seed);
    }
    image_release(hills);
}

Test(raster, what_does_not_fit_the_first_pass_is_sampled_in_the_second) {
    Paint paint = PLAIN_PAINT;
    paint.alpha = 0.2;
    Quad quad = {props.images[2], .source = {0, 0, 26, 37}, .box = {-13, -18, 26, 37}};
    DrawList *all = canvas_begin(2000, 64, COLOR_CLEAR);
    Image *want = image_create(2000, 64);
    for (int i = 0; i < 8; i++) {
        paint.transform = affine_place(1000, 30, 0.1 + i, 200, 200);
        DrawList *one = canvas_begin(2000, 64, COLOR_CLEAR);
        draw_quad(one, &paint, &quad);
        draw_quad(all, &paint, &quad);
        Image *alone = canvas_finish(one);
        BLEND_SCALAR.blit[BLEND_NORMAL](
            &(Blit){want->pixels, alone->pixels, .width = 2000 * 64, .rows = 1});
        image_release(alone);
    }
    image_seal(want);
    cr_expect_eq(picture_key(canvas_finish(all)), picture_key(want));
}

Test(raster, more_styles_than_there_is_room_to_cache_are_drawn_all_the_same) {
    DrawList *list = canvas_begin(150, 200, COLOR_CLEAR);
    Paint paint = PLAIN_PAINT;
    paint.blend = BLEND_ADD;
    Image *dot = image_create(1, 1);
    dot->pixels[0] = 0x01010101;
    image_seal(dot);
    for (int i = 0; i < 180; i++) {
        Rect box = {0, 10, 150 - i % 60, 180};
        draw_quad(list, &paint, &(Quad){dot, .source = {0, 0, 1, 1}, .box = box});
    }
    Image *picture = canvas_finish(list);
    for (int y = 10; y < 190; y += 20) {
        cr_expect_eq(canvas_at(picture, 0, y), 0x01010101U * 180);
        cr_expect_eq(canvas_at(picture, 148, y), 0x01010101U * 6);
    }
    image_release(picture);
    image_release(dot);
}

static const LayoutDesc SIZES[] = {
    {0},
    {.scale = 1.7},
    {.scale = 0.37},
    {.width = 90, .height = 300, .fit = FIT_CONTAIN},
    {.width = 300, .height = 40, .fit = FIT_FILL},
    {.width = 50, .height = 100, .fit = FIT_COVER},
    {.width = 400, .height = 150, .fit = FIT_CONTAIN},
};

static void check_every_way_agrees(uint64_t seed, int count) {
    DrawList *list = begin_sized(SIZES[seed % COUNT_OF(SIZES)], 200, 150, COLOR_BLACK);
    ended(add_scene(list, seed, count));
    cpu_cap_level(CPU_SCALAR);
    Image *first = canvas_draw(list, 64);
    cr_expect(raster_is_opaque(list) && first->opaque);
    uint64_t want = picture_key(first);
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        cpu_cap_level(level);
        const int band_rows[] = {1000, 7, 32};
        cr_expect_eq(picture_key(canvas_draw(list, band_rows[(level + seed) % 3])), want,
                     "%s, seed %d", cpu_level_name(level), (int)seed);
    }
    draw_list_destroy(list);
}

Test(raster, pixels_depend_on_neither_the_bands_nor_the_instruction_set) {
    for (uint64_t seed = 0; seed < 21; seed++) {
        check_every_way_agrees(seed, 100);
    }
}

Test(raster, the_wildest_numbers_are_safe_and_give_the_same_pixels_everywhere) {
    props.extreme = true;
    for (uint64_t seed = 0; seed < 70; seed++) {
        check_every_way_agrees(seed, 25);
    }
}

Test(raster, a_reduced_picture_is_the_average_by_area) {
    const int from_x = 130, from_y = 150, to_x = 47, to_y = 11;
    Image *full = canvas_finish(add_scene(canvas_begin(from_x, from_y, COLOR_CLEAR), 8, 30));
    DrawList *list = begin_sized((LayoutDesc){.width = to_x, .height = to_y, .fit = FIT_FILL},
                                 from_x, from_y, COLOR_CLEAR);
    Image *small = canvas_finish(add_scene(list, 8, 30));
    double worst = 0;
    for (int i = 0; i < to_x * to_y * 4; i++) {
        int column = i / 4 % to_x, row = i / 4 / to_x;
        double sum = 0;
        for (int y = row * from_y / to_y; y * to_y < (row + 1) * from_y; y++) {
            double tall = fmin((y + 1) * to_y, (row + 1) * from_y) - fmax(y * to_y, row * from_y);
            for (int x = column * from_x / to_x; x * to_x < (column + 1) * from_x; x++) {
                double wide =
                    fmin((x + 1) * to_x, (column + 1) * from_x) - fmax(x * to_x, column * from_x);
                sum += color_channel(canvas_at(full, x, y), i % 4) * wide * tall;
            }
        }
        worst =
            fmax(worst, fabs(sum / (from_x * from_y) - color_channel(small->pixels[i / 4], i % 4)));
    }
    cr_expect_leq(worst, 0.5);
    image_release(small);
    image_release(full);
}

Test(raster, contain_pads_with_the_background_and_nothing_spills_onto_it) {
    DrawList *list = begin_sized((LayoutDesc){.width = 40, .height = 20}, 10, 10, 0xFF0000FF);
    add_rectangle(list, PLAIN_PAINT, (Rect){-50, -50, 100, 100}, COLOR_WHITE);
    Image *picture = canvas_finish(list);
    for (int x = 0; x < 40; x++) {
        cr_expect_eq(canvas_at(picture, x, 19), x >= 10 && x < 30 ? COLOR_WHITE : 0xFF0000FF);
    }
    image_release(picture);
}

// One thing differs from each list to the next.
Test(raster, bands_with_equal_keys_have_equal_pixels) {
    enum { LISTS = 35, ROWS = 16, MOST = LISTS * 20 };
    uint64_t keys[MOST], pixels[MOST];
    int count = 0, reused = 0, wrong = 0;
    for (int i = 0; i < LISTS; i++) {
        DrawList *list = add_scene(begin_sized(SIZES[i / 5], 200, 150, i % 5 == 4), 9, 3);
        Image *picture = canvas_draw(ended(add_scene(list, (uint64_t)i, 1)), 64);
        for (int top = 0; top + ROWS <= picture->height; top += ROWS, count++) {
            keys[count] = raster_band_info(list, (Band){top, ROWS, 0}).key;
            pixels[count] = hash_bytes(picture->pixels + top * picture->width,
                                       picture->width * sizeof(Pixel) * ROWS);
            for (int earlier = 0; earlier < count; earlier++) {
                reused += keys[earlier] == keys[count];
                wrong += keys[earlier] == keys[count] && pixels[earlier] != pixels[count];
            }
        }
        image_release(picture);
        draw_list_destroy(list);
    }
    cr_expect_eq(wrong, 0);
    cr_expect_gt(reused, LISTS);
}

Test(raster, what_lies_behind_an_opaque_frame_is_in_neither_the_key_nor_the_needs) {
    Quad wall = {props.images[0], .source = {3, 4, 20, 29}, .box = {0, 0, 300, 128}};
    DrawList *crowd = add_scene(canvas_begin(300, 128, COLOR_BLACK), 10, 200);
    DrawList *alone = canvas_begin(300, 128, COLOR_BLACK);
    draw_quad(crowd, &PLAIN_PAINT, &wall);
    draw_quad(alone, &PLAIN_PAINT, &wall);
    BandInfo info = raster_band_info(ended(crowd), (Band){64, 64, 0});
    cr_expect_eq(info.key, raster_band_info(ended(alone), (Band){64, 64, 0}).key);
    cr_expect_not(info.generated);
    draw_list_destroy(crowd);
    draw_list_destroy(alone);
}

Test(raster, band_info_finds_the_touched_columns_and_a_sole_unscaled_texture) {
    DrawList *list = canvas_begin(100, 200, COLOR_BLACK);
    GeneratedId id = speckles(list, 120, 150, 255);
    draw_quad(list, &PLAIN_PAINT, &(Quad){NULL, id, {0, 0, 120, 150}, 0, {-5, -10, 120, 150}});
    add_rectangle(list, PLAIN_PAINT, (Rect){20, 100, 10, 100}, COLOR_WHITE);
    BandInfo top = raster_band_info(ended(list), (Band){0, 80, 0});
    cr_expect_eq(top.sole, id);
    cr_expect_arr_eq(&top.sole_area, (&(IntRect){5, 10, 100, 80}), sizeof(IntRect));
    cr_expect_eq(raster_band_info(list, (Band){64, 64, 0}).sole, 0);
    BandInfo bottom = raster_band_info(list, (Band){150, 50, 0});
    cr_expect(!bottom.generated && bottom.left == 20 && bottom.right == 30);
    cr_expect_lt(bottom.cost_ns, top.cost_ns);
    draw_list_destroy(list);
}

Test(raster, a_cancelled_band_stops_and_leaves_the_scratch_fit_for_the_next) {
    DrawList *list = canvas_begin(100, 64, COLOR_CLEAR);
    add_rectangle(list, PLAIN_PAINT, (Rect){0.5, 0.5, 90, 50}, COLOR_WHITE);
    Image *want = canvas_draw(ended(list), 64), *got = image_create(100, 64);
    Halt halt = {0};
    halt_cancel(&halt);
    Raster *raster = raster_create();
    RasterDesc desc = {list, {0, 64, 0}, NULL, got->pixels, 100, .halt = &halt};
    Error err;
    cr_expect_not(raster_draw(raster, &desc, &err));
    cr_expect_eq(err.code, ERROR_CANCELLED);
    desc.halt = NULL;
    cr_expect(raster_draw(raster, &desc, &err) && image_seal(got));
    cr_expect_eq(picture_key(got), picture_key(want));
    raster_destroy(raster);
    draw_list_destroy(list);
}

Test(raster, every_failed_allocation_is_an_error_and_leaks_nothing) {
    Layout layout;
    Error err;
    cr_assert(layout_resolve(&(LayoutDesc){.scale = 0.5}, 60, 60, &LIMITS_DEFAULT, &layout, &err));
    static Pixel pixels[30 * 30], texels[26 * 37];
    const Texels generated[] = {{texels, {0, 0, 26, 37}, false}, {texels, {0, 0, 26, 37}, false}};
    tear_down(); // The images keep their filtered levels, so each turn has new ones.
    size_t before = mem_used();
    bool spared = false;
    for (long count = 0; !spared; count++) {
        set_up();
        mem_fail_after(count);
        DrawList *list = draw_list_create();
        Raster *raster = raster_create();
        bool drawn = list && raster;
        if (drawn) {
            draw_list_begin(list, &layout, COLOR_BLACK);
            drawn =
                draw_list_end(add_scene(list, 11, 40), &err) &&
                raster_draw(raster,
                            &(RasterDesc){list, {0, 30, 0}, generated, pixels, .stride = 30}, &err);
            cr_assert(drawn || err.code == ERROR_MEMORY);
        }
        spared = mem_fail_after(-1);
        cr_assert(drawn || !spared);
        raster_destroy(raster);
        draw_list_destroy(list);
        tear_down();
        cr_assert_eq(mem_used(), before, "allocation %ld", count);
    }
    set_up();
}
