// The input is a CSS gradient, which is drawn in a box and in one that has no size.
#include "core/draw/gradient/gradient.h"
#include "core/draw/ink.h"
#include "core/raster/raster.h"
#include "tests/fuzz/fuzz.h"

enum { WIDTH = 40, HEIGHT = 8 };

static void draw(const char *css, Rect box) {
    static Pixel pixels[HEIGHT][WIDTH];
    Error err;
    Layout layout;
    DrawList *list = draw_list_create();
    Raster *raster = raster_create();
    insist(list && raster &&
               layout_resolve(&(LayoutDesc){0}, WIDTH, HEIGHT, &LIMITS_DEFAULT, &layout, &err),
           "a small picture can be drawn");
    Outline outline = {0};
    outline_rectangle(&outline, (Rect){0, 0, WIDTH, HEIGHT}, 2);
    draw_list_begin(list, &layout, COLOR_CLEAR);
    draw_inked(list, &(Paint){AFFINE_IDENTITY, COLOR_WHITE, .alpha = 1}, &outline,
               &(Ink){.gradient = css, .box = box});
    RasterDesc desc = {.list = list, .band = {0, HEIGHT}, .pixels = pixels, .stride = WIDTH};
    insist(draw_list_end(list, &err) && raster_draw(raster, &desc, &err), "a gradient is drawn");
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        Pixel pixel = pixels[i / 3 / WIDTH][i / 3 % WIDTH];
        insist(color_channel(pixel, i % 3) <= color_channel(pixel, 3), "pixels are premultiplied");
    }
    outline_free(&outline);
    raster_destroy(raster);
    draw_list_destroy(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    const char *css = arena_string(&arena, (const char *)data, size);
    CssGradient gradient;
    Error err = {0};
    bool ok = gradient_parse(css, &gradient, &err);
    insist(ok == !err.code, "a refusal says why");
    if (ok) {
        draw(css, (Rect){3, 1, 30, 6});
        draw(css, (Rect){4.5, 4.5, 0, 0});
    }
    arena_free(&arena);
    return 0;
}
