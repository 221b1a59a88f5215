#include "tests/support/canvas.h"

#include "core/raster/layer.h"
#include "tests/support/textures.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

DrawList *canvas_begin(int width, int height, Color background) {
    Layout layout;
    Error err;
    cr_assert(layout_resolve(&(LayoutDesc){0}, width, height, &LIMITS_DEFAULT, &layout, &err));
    DrawList *list = draw_list_create();
    draw_list_begin(list, &layout, background);
    return list;
}

static Texels generate(const Generated *request, IntRect area) {
    size_t count = (size_t)area.width * (size_t)area.height;
    if (!count) {
        return (Texels){0};
    }
    Pixel *pixels = calloc(count, sizeof *pixels), all = COLOR_WHITE;
    if (!pixels) {
        abort();
    }
    FlipbookArea part = {area.x, area.y, area.width, area.height, (size_t)area.width};
    texture_make(request->texture, &request->params, &part, pixels, NULL);
    for (size_t i = 0; i < count; i++) {
        pixels[i] = color_premultiply(pixels[i]);
        all &= pixels[i];
    }
    return (Texels){pixels, area, all >= COLOR_BLACK};
}

static void draw_band(Raster *raster, const DrawList *list, Band band, Pixel *pixels, int width,
                      Pixel *const *layers) {
    size_t count;
    const Generated *requests = draw_list_generated(list, &count);
    IntRect *areas = calloc(count + 1, sizeof *areas);
    Texels *texels = calloc(count + 1, sizeof *texels);
    raster_add_needs(list, band, areas);
    for (size_t i = 0; i < count; i++) {
        texels[i] = generate(&requests[i], areas[i]);
    }
    size_t stride = (size_t)width;
    RasterDesc desc = {list, band, texels, pixels + band.top * stride, stride, .layers = layers};
    Error err;
    if (!raster_draw(raster, &desc, &err)) {
        cr_assert_fail("%s", err.message);
    }
    for (size_t i = 0; i < count; i++) {
        free((void *)texels[i].pixels);
    }
    free(texels);
    free(areas);
}

// Each layer is made in one piece. The list of them ends with NULL.
static Pixel **make_layers(Raster *raster, const DrawList *list) {
    Pixel **layers = calloc(layer_count(list) + 1, sizeof(Pixel *));
    Scratch scratch = {0};
    for (LayerId id = 1; id <= layer_count(list); id++) {
        LayerInfo info = layer_info(list, id);
        Band whole = {0, info.height, id};
        Pixel *pixels = layers[id - 1] = calloc((size_t)info.width * info.height, sizeof(Pixel));
        draw_band(raster, list, whole, pixels, info.width, layers);
        cr_assert(layer_filter_rows(list, whole, pixels, &scratch));
        cr_assert(!info.has_columns ||
                  layer_filter_columns(list, id, 0, info.width, pixels, &scratch));
    }
    scratch_free(&scratch);
    return layers;
}

Image *canvas_draw(const DrawList *list, int band_rows) {
    const Layout *layout = draw_list_layout(list);
    Image *image = image_create(layout->width, layout->height);
    // A pixel that is left out should show.
    memset(image->pixels, 0x5A, (size_t)image->width * image->height * sizeof(Pixel));
    Raster *raster = raster_create();
    Pixel **layers = make_layers(raster, list);
    for (int top = 0; top < image->height; top += band_rows) {
        int rest = image->height - top;
        draw_band(raster, list, (Band){top, rest < band_rows ? rest : band_rows, 0}, image->pixels,
                  image->width, layers);
    }
    for (Pixel **layer = layers; *layer; layer++) {
        free(*layer);
    }
    free(layers);
    raster_destroy(raster);
    image_seal(image);
    return image;
}

Image *canvas_finish(DrawList *list) {
    Error err;
    cr_assert(draw_list_end(list, &err), "%s", err.message);
    Image *image = canvas_draw(list, 64);
    draw_list_destroy(list);
    return image;
}
