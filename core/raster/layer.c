#include "core/raster/layer.h"

#include "core/raster/kernels/kernels.h"

#include <string.h>

size_t layer_count(const DrawList *list) {
    return list->layers.count;
}

LayerInfo layer_info(const DrawList *list, LayerId id) {
    const DrawLayer *layer = &list->layers.items[id - 1];
    return (LayerInfo){layer->key, layer->bins.area.width, layer->bins.area.height, layer->level,
                       layer->blur[1].weight != 0};
}

// Blurs `count` lines in place, from those of `lines` on. All beyond their ends is clear.
static bool blur_lines(BlurLines lines, int count, BoxFilter filter, Scratch *scratch) {
    const BlurKernels *kernels = kernels_for(cpu_level())->blur;
    size_t reach = (size_t)blur_reach(filter);
    BlurCell *cells = scratch_reserve(scratch, (lines.length + 2 * reach) * sizeof(BlurCell));
    Pixel *first = lines.pixels;
    for (int line = 0; cells && line < count; line += BLUR_LINES) {
        lines.pixels = first + line * lines.across;
        memset(cells, 0, reach * sizeof *cells);
        kernels->spread(cells + reach, &lines);
        memset(cells + reach + lines.length, 0, reach * sizeof *cells);
        for (int later = BLUR_PASSES - 1; later >= 0; later--) {
            kernels->box(cells, lines.length + later * 2 * ((int)filter.radius + 1), filter);
        }
        kernels->gather(&lines, cells);
    }
    return cells != NULL;
}

bool layer_filter_rows(const DrawList *list, Band band, Pixel *pixels, Scratch *scratch) {
    const DrawLayer *layer = &list->layers.items[band.layer - 1];
    int width = layer->bins.area.width;
    pixels += (size_t)band.top * width;
    if (layer->is_silhouette) {
        kernels_for(cpu_level())->blend->whiten(pixels, band.height * width);
    }
    return !layer->blur[0].weight || blur_lines((BlurLines){pixels, 1, (size_t)width, width},
                                                band.height, layer->blur[0], scratch);
}

bool layer_filter_columns(const DrawList *list, LayerId id, int left, int count, Pixel *pixels,
                          Scratch *scratch) {
    const DrawLayer *layer = &list->layers.items[id - 1];
    IntRect area = layer->bins.area;
    return blur_lines((BlurLines){pixels + left, (size_t)area.width, 1, area.height}, count,
                      layer->blur[1], scratch);
}
