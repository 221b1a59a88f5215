// Makes the pixels of a list's layers: the groups that are not painted in place
// (core/draw/group.h).
//
// Each band of a layer is drawn by raster_draw and then given to layer_filter_rows. Once all are, a
// layer that `has_columns` has each of its columns given to layer_filter_columns. Threads may work
// on different bands, or on different columns, of one layer.
#pragma once

#include "core/base/scratch.h"
#include "core/raster/raster.h"

typedef struct LayerInfo {
    uint64_t key; // Layers with equal keys have equal sizes and pixels, whichever list they are in.
    int width, height;
    int level;        // It shows only layers of lower levels, which also have lower ids.
    bool has_columns; // Whether it is blurred down its columns.
} LayerInfo;

size_t layer_count(const DrawList *list); // The first has id 1.
LayerInfo layer_info(const DrawList *list, LayerId id);

// In both, `pixels` is the whole layer's, and the rows or columns start at a multiple of 4 and end
// at one or at the layer's edge. They return false when memory runs out.
bool layer_filter_rows(const DrawList *list, Band band, Pixel *pixels, Scratch *scratch);
bool layer_filter_columns(const DrawList *list, LayerId id, int left, int count, Pixel *pixels,
                          Scratch *scratch);
