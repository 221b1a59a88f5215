// Turns a finished draw list into pixels, a band of the output's rows at a time.
//
// A pixel's value does not depend on how the output is cut into bands, so the caller chooses. Bands
// of 64 rows, or of a divisor of 64, that start at a multiple of their height are the cheapest. Any
// number of threads may work on one list, each with a Raster of its own.
#pragma once

#include "core/base/halt.h"
#include "core/raster/indexing.h"

// Rows of the output or of a layer, at its whole width. They lie inside it, and there is at least
// one.
typedef struct Band {
    int top, height;
    LayerId layer; // 0 for the output.
} Band;

// What can be told about a band without drawing it.
typedef struct BandInfo {
    // Bands with equal keys have equal sizes and pixels, whichever list or rows they come from.
    uint64_t key;
    int left, right; // Columns before `left` and from `right` on hold only the background.
    int64_t cost_ns; // A rough guess at the time that drawing takes if nothing is hidden.
    bool generated;  // Whether it shows any generated texture.
    // If not 0, the band is exactly the texels `sole_area` of this texture, laid over the
    // background: neither scaled, flipped nor tinted, and with nothing else to be seen.
    GeneratedId sole;
    IntRect sole_area;
} BandInfo;

// For a layer's band, only `cost_ns` and `generated` are told.
BandInfo raster_band_info(const DrawList *list, Band band);

// Whether every pixel of the output is sure to be opaque.
bool raster_is_opaque(const DrawList *list);

// Grows `areas[id - 1]` to hold each texel that the band reads of the generated texture `id`. There
// is an area for each of draw_list_generated; one of zero width is empty.
void raster_add_needs(const DrawList *list, Band band, IntRect *areas);

// Sets `is_shown[id - 1]` for each layer that the band reads.
void raster_add_layers(const DrawList *list, Band band, bool *is_shown);

// Part of a generated texture, premultiplied.
typedef struct Texels {
    const Pixel *pixels; // The top left of `area`; rows are `area.width` apart.
    IntRect area;
    bool opaque; // A promise that makes drawing cheaper; false is always right.
} Texels;

// Scratch memory, and sprites that were seen before, ready scaled. One thread at a time may use it;
// keep it from frame to frame. It holds a few megabytes at most.
typedef struct Raster Raster;

Raster *raster_create(void);         // NULL when memory runs out.
void raster_destroy(Raster *raster); // Accepts NULL.

typedef struct RasterDesc {
    const DrawList *list;
    Band band;
    // By id - 1, each holding at least what raster_add_needs asks for this band. May be NULL if
    // that is nothing.
    const Texels *generated;
    void *pixels;     // Receives the band: Pixels, premultiplied; or with `indexing`, a byte each.
    size_t stride;    // Pixels from one row to the next.
    const Halt *halt; // May be NULL. Polled about every millisecond.
    const Indexing *indexing; // NULL, or prepared for this list.
    // By id - 1, the finished pixels of at least the layers that the band reads
    // (core/raster/layer.h).
    Pixel *const *layers;
} RasterDesc;

// Writes every pixel of the band, reduced by area if the layout asks for that. Fails if it is
// halted or memory runs out.
bool raster_draw(Raster *raster, const RasterDesc *desc, Error *err);
