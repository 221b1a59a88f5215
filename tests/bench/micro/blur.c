// Drawing and blurring a layer that fills a 1280 x 720 view, at radii far apart.
#include "core/draw/group.h"
#include "core/raster/layer.h"
#include "tests/bench/micro/micro.h"

#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720 };

static void time_blur(Micro *micro, double sigma) {
    const Paint plain = {.transform = AFFINE_IDENTITY, .tint = COLOR_WHITE, .alpha = 1};
    DrawList *list = draw_list_create();
    Raster *raster = raster_create();
    Layout layout;
    Error err;
    if (!list || !raster ||
        !layout_resolve(&(LayoutDesc){0}, WIDTH, HEIGHT, &LIMITS_DEFAULT, &layout, &err)) {
        abort();
    }
    draw_list_begin(list, &layout, COLOR_BLACK);
    DrawGroup group = draw_group_begin(list, &(GroupDesc){.blur = sigma});
    draw_wash(list, &plain, 0xC0804020);
    draw_group_end(list, group, &plain);
    if (!draw_list_end(list, &err)) {
        abort();
    }
    LayerInfo info = layer_info(list, 1);
    Pixel *pixels = mem_alloc((size_t)info.width * info.height * sizeof(Pixel));
    RasterDesc desc = {list, {0, info.height, 1}, .pixels = pixels, .stride = (size_t)info.width};
    Scratch scratch = {0};
    while (micro_again(micro, WIDTH * HEIGHT)) {
        if (!pixels || !raster_draw(raster, &desc, &err) ||
            !layer_filter_rows(list, desc.band, pixels, &scratch) ||
            !layer_filter_columns(list, 1, 0, info.width, pixels, &scratch)) {
            abort();
        }
    }
    scratch_free(&scratch);
    mem_free(pixels);
    raster_destroy(raster);
    draw_list_destroy(list);
}

#define BLUR(sigma)                      \
    MICRO(blur_sigma_##sigma, "pixel") { \
        time_blur(micro, sigma);         \
    }

BLUR(1)
BLUR(6)
BLUR(24)
BLUR(40)
BLUR(1000)
