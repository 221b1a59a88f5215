#include "core/base/system/cpu.h"
#include "core/raster/raster.h"
#include "tests/core/raster/scenes.h"

#include <criterion/criterion.h>
#include <string.h>

static Indexing indexing;

// With `colors` opaque colours, and perhaps clear pixels.
static Image *flat_image(uint64_t seed, uint32_t colors, bool opaque) {
    Image *image = image_create(26, 37);
    Rng rng = {.seed = seed};
    for (uint32_t i = 0; i < 26 * 37; i++) {
        bool clear = i >= colors && !opaque && rng_below(&rng, 3) == 0;
        uint32_t color = i < colors ? i : rng_below(&rng, colors);
        image->pixels[i] = clear ? COLOR_CLEAR : (Pixel)hash_mix(seed, color) | COLOR_BLACK;
    }
    image_seal(image);
    return image;
}

static void add_square(DrawList *list, Rect rect, Color color) {
    Outline outline = {0};
    outline_rectangle(&outline, rect, 0);
    draw_outline(list, &PLAIN_PAINT, &outline, color);
    outline_free(&outline);
}

static void expect_same_picture(Raster *raster, const DrawList *list) {
    Image *want = canvas_draw(list, 64);
    size_t size = (size_t)want->width * want->height, at = 0;
    uint8_t *indices = memset(malloc(size), 0xFF, size);
    RasterDesc desc = {list,    {0, want->height, 0}, NULL,
                       indices, (size_t)want->width,  .indexing = &indexing};
    Error err;
    cr_assert(raster_draw(raster, &desc, &err));
    while (at < size && indices[at] < indexing.palette.count &&
           indexing.palette.colors[indices[at]] == want->pixels[at]) {
        at++;
    }
    cr_expect_eq(at, size);
    free(indices);
    image_release(want);
}

// One Raster serves every palette, and true colour in between.
Test(indexing, indices_stand_for_the_very_pixels_that_would_be_drawn) {
    Props props = {{flat_image(1, 40, false), flat_image(2, 30, true), flat_image(3, 50, false)},
                   .flat = true};
    Raster *raster = raster_create();
    DrawList *list = draw_list_create();
    int indexed = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        cpu_cap_level((CpuLevel)(seed % CPU_LEVEL_COUNT));
        Layout layout;
        Error err;
        LayoutDesc size = {.width = seed % 4 ? 0 : 500, .height = seed % 4 ? 0 : 320};
        cr_assert(layout_resolve(&size, 400, 300, &LIMITS_DEFAULT, &layout, &err));
        draw_list_begin(list, &layout, seed % 5 ? 0x80FF8000 : COLOR_CLEAR);
        add_square(list, (Rect){9, 9, 90, 90}, COLOR_BLACK + (Color)seed);
        for (uint64_t i = 0; i < 25; i++) {
            scene_add(list, &props, seed * 100 + i, false);
        }
        for (int i = 0; i < 100; i++) { // A crowd, in which even a style that is new is cached.
            Paint paint = PLAIN_PAINT;
            paint.nearest = true;
            Rect box = {i * 37 % 400, 140 + i % 9, 26 + i % 2 * (i % 31), 37};
            draw_quad(list, &paint, &(Quad){props.images[2], .source = {0, 0, 26, 37}, .box = box});
        }
        cr_assert(draw_list_end(list, &err));
        if (indexing_prepare(&indexing, list)) {
            expect_same_picture(raster, list);
            indexed++;
        }
        static Pixel row[500];
        cr_assert(raster_draw(raster, &(RasterDesc){list, {140, 1, 0}, .pixels = row}, &err));
    }
    cr_expect_geq(indexed, 15);
    draw_list_destroy(list);
    raster_destroy(raster);
    props_destroy(&props);
}

static bool can_index(const Image *image, Paint paint, double scale) {
    Layout layout;
    Error err;
    cr_assert(
        layout_resolve(&(LayoutDesc){.scale = scale}, 50, 50, &LIMITS_DEFAULT, &layout, &err));
    DrawList *list = draw_list_create();
    draw_list_begin(list, &layout, COLOR_BLACK);
    draw_quad(list, &paint, &(Quad){image, .source = {0, 0, 26, 37}, .box = {0, 0, 26, 37}});
    bool can = draw_list_end(list, &err) && indexing_prepare(&indexing, list);
    draw_list_destroy(list);
    return can;
}

Test(indexing, what_could_make_other_colours_is_not_indexed) {
    Image *full = flat_image(4, 255, false), *over = flat_image(4, 256, false);
    Image *soft = flat_image(4, 3, false);
    soft->pixels[500] = 0x01000000;
    image_seal(soft);
    Paint plain = PLAIN_PAINT, faded = plain, added = plain;
    faded.alpha = 0.5;
    added.blend = BLEND_ADD;
    cr_expect(can_index(full, plain, 1) && indexing.palette.count == 256);
    cr_expect_not(can_index(over, plain, 1));
    cr_expect_not(can_index(soft, plain, 1));
    cr_expect_not(can_index(full, faded, 1));
    cr_expect_not(can_index(full, added, 1));
    cr_expect_not(can_index(full, plain, 2), "bilinear");
    cr_expect_not(can_index(full, plain, 0.5), "averaged");
    image_release(full);
    image_release(over);
    image_release(soft);
}
