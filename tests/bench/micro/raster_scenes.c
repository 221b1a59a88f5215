// Whole frames of 1280 x 720: the list is built, and every band is keyed and drawn.
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/draw/ink.h"
#include "core/raster/raster.h"
#include "tests/bench/micro/micro.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, BAND_ROWS = 64 };

typedef struct Scene {
    DrawList *list;
    Image *disc, *wall;
    Rng rng;
    Paint paint;
} Scene;

// `disc` makes it a soft-edged disc on a clear ground.
static Image *make_image(int side, bool disc) {
    Image *image = image_create(side, side);
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        double x = i % side - (side - 1) / 2.0, y = row - (side - 1) / 2.0;
        double alpha = disc ? maths_clamp((side / 2.0 - 1 - sqrt(x * x + y * y)) / 2, 0, 1) : 1;
        Color color = (Color)hash_mix(1, (uint64_t)i) >> 8 | (Color)(alpha * 255) << 24;
        image->pixels[i] = color_premultiply(color);
    }
    image_seal(image);
    return image;
}

static void add_image(Scene *scene, const Image *image, Rect box) {
    draw_quad(scene->list, &scene->paint,
              &(Quad){image, .source = {0, 0, image->width, image->height}, .box = box});
}

static void move_at_random(Scene *scene, double rotation, double scale) {
    double x = rng_unit(&scene->rng) * WIDTH, y = rng_unit(&scene->rng) * HEIGHT;
    bool whole = scene->paint.nearest;
    scene->paint.transform =
        affine_place(whole ? (int)x : x, whole ? (int)y : y, rotation, scale, scale);
}

static void add_crowd(Scene *scene, int count, bool turned) {
    for (int i = 0; i < count; i++) {
        move_at_random(scene, turned ? i : 0, turned ? 0.75 + i % 100 / 100.0 : 1);
        add_image(scene, scene->disc, (Rect){-16, -16, 32, 32});
    }
}

static void time_frames(Micro *micro, void (*fill)(Scene *), double scale) {
    Scene scene = {draw_list_create(), make_image(32, true), make_image(16, false), .rng = {0}};
    Raster *raster = raster_create();
    Pixel *pixels = aligned_alloc(64, sizeof(Pixel) * WIDTH * BAND_ROWS);
    Layout layout;
    Error err;
    bool ok = layout_resolve(&(LayoutDesc){.scale = scale}, WIDTH, HEIGHT, &LIMITS_DEFAULT, &layout,
                             &err);
    while (ok && micro_again(micro, 1)) {
        scene.paint = (Paint){AFFINE_IDENTITY, COLOR_WHITE, .alpha = 1};
        draw_list_begin(scene.list, &layout, COLOR_BLACK);
        fill(&scene);
        ok = draw_list_end(scene.list, &err);
        for (int top = 0; ok && top < layout.height; top += BAND_ROWS) {
            Band band = {top, layout.height - top < BAND_ROWS ? layout.height - top : BAND_ROWS, 0};
            raster_band_info(scene.list, band);
            ok = raster_draw(raster, &(RasterDesc){scene.list, band, NULL, pixels, .stride = WIDTH},
                             &err);
        }
    }
    if (!ok) {
        abort();
    }
    free(pixels);
    raster_destroy(raster);
    draw_list_destroy(scene.list);
    image_release(scene.disc);
    image_release(scene.wall);
}

#define SCENE(name, scale)               \
    static void name(Scene *scene);      \
    MICRO(draw_##name, "frame") {        \
        time_frames(micro, name, scale); \
    }                                    \
    static void name(Scene *scene)

SCENE(sprites_10000, 1) {
    scene->paint.nearest = true;
    add_crowd(scene, 10000, false);
}

SCENE(sprites_10000_hidden, 1) {
    sprites_10000(scene);
    scene->paint.transform = AFFINE_IDENTITY;
    add_image(scene, scene->wall, (Rect){0, 0, WIDTH, HEIGHT});
}

SCENE(sprites_10000_bilinear, 1) {
    add_crowd(scene, 10000, false);
}

SCENE(turned_4000, 1) {
    add_crowd(scene, 4000, true);
}

static void add_tiles(Scene *scene, bool nearest, double zoom) {
    scene->paint.nearest = nearest;
    double scroll = rng_unit(&scene->rng) * 16;
    scene->paint.transform = affine_place(nearest ? -floor(scroll) : -scroll, 0, 0, zoom, zoom);
    for (int y = 0; y * zoom < HEIGHT; y += 16) {
        for (int x = 0; x * zoom < WIDTH + 16; x += 16) {
            add_image(scene, scene->wall, (Rect){x, y, 16, 16});
        }
    }
}

SCENE(tiles, 1) {
    add_tiles(scene, true, 2);
}

SCENE(tiles_zoomed, 1) {
    add_tiles(scene, false, 1.73);
}

SCENE(tiles_reduced, 0.4) {
    add_tiles(scene, true, 2);
}

SCENE(stretched, 1) {
    add_image(scene, scene->disc, (Rect){0, 0, WIDTH, HEIGHT});
}

static void add_pattern(Scene *scene, double rotation) {
    scene->paint.transform = affine_place(0, 0, rotation, 1, 1);
    Quad quad = {scene->disc, .source = {0, 0, 32, 32}, .box = {0, 0, 32, 32}};
    draw_pattern(scene->list, &scene->paint, &quad, (Size){32, 32}, (Point){0.3, 5},
                 (Rect){-2000, -2000, 4000, 4000});
}

SCENE(pattern, 1) {
    add_pattern(scene, 0);
}

SCENE(pattern_turned, 1) {
    add_pattern(scene, 0.2);
}

static void add_gradient(Scene *scene, const char *css, double radius) {
    Ink ink = {.gradient = css, .box = {0, 0, WIDTH, HEIGHT}};
    Outline outline = {0};
    outline_rectangle(&outline, ink.box, radius);
    draw_inked(scene->list, &scene->paint, &outline, &ink);
    outline_free(&outline);
}

SCENE(gradient_linear, 1) {
    add_gradient(scene, "linear-gradient(60deg, #1b1464, #c2185b 70%, gold)", 0);
}

SCENE(gradient_rounded, 1) {
    add_gradient(scene, "linear-gradient(60deg, #1b1464, #c2185b 70%, gold)", 24);
}

SCENE(gradient_radial, 1) {
    add_gradient(scene, "radial-gradient(white, navy)", 0);
}

SCENE(gradient_conic, 1) {
    add_gradient(scene, "conic-gradient(red, blue, red)", 0);
}

SCENE(round_avatar, 1) {
    Quad quad = {scene->wall, .source = {0, 0, 16, 16}, .box = {40, 40, 200, 200}};
    Outline outline = {0};
    outline_ellipse(&outline, quad.box);
    draw_quad_clipped(scene->list, &scene->paint, &quad, &outline);
    outline_free(&outline);
}

SCENE(circles_2000, 1) {
    Outline circle = {0};
    for (int i = 0; i < 2000; i++) {
        outline_clear(&circle);
        outline_ellipse(&circle, (Rect){-10, -10, 20, 20});
        move_at_random(scene, 0, 1);
        draw_outline(scene->list, &scene->paint, &circle, COLOR_WHITE);
    }
    outline_free(&circle);
}
