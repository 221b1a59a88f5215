// A picture in the making, and the stages that it goes through. Private to this folder.
//
// A stage consists of units, which threads work on at the same time, each with its own
// WorkerScratch. A unit is done in steps of about a millisecond at most, and between steps its
// scratch may change threads. render.c does the scheduling, and knows nothing of what the stages
// do.
#pragma once

#include "core/base/progress.h"
#include "core/base/scratch.h"
#include "core/codec/png/best.h"
#include "core/codec/png/palette.h"
#include "core/raster/raster.h"
#include "core/render/generator.h"
#include "core/render/render.h"
#include "core/render/reuse.h"

#include <pthread.h>

// A band, and what has been made of it.
typedef struct FrameBand {
    Band rows;
    BandInfo info;
    bool smooth;   // Generated textures make up much of it.
    Blob *colors;  // From the palette scan, if they are few.
    Blob *indices; // Into `colors`, if the palette scan drew the band and the picture is small.
    Blob *encoded;
    PngSum sum;
    bool is_reused; // `encoded` was remembered.
} FrameBand;

// A generated texture that the list names.
typedef struct FrameTexture {
    Generator generator;
    IntRect seen;        // All that any band needs.
    double asked_pixels; // Summed over the bands that may have to be drawn.
    // All of `seen`, if it is made once for every band; else each band makes what it needs.
    Blob *shared;
    atomic_bool is_translucent;
    size_t first_piece, pieces; // Its units in STAGE_GENERATE.
    atomic_size_t pieces_left;
} FrameTexture;

typedef struct FrameLayer {
    Blob *blob; // Its pixels, if it is needed.
    atomic_size_t units_left;
} FrameLayer;

// A unit of STAGE_MAKE_LAYERS: a band of a layer, or if that has no rows, the columns from `left`.
typedef struct LayerUnit {
    int round;
    int left;
    FrameBand band;
} LayerUnit;

typedef struct FrameLayers {
    size_t count;
    // By id - 1.
    FrameLayer *each;
    Pixel **pixels;
    bool *is_needed;
    ARRAY(LayerUnit) units;        // By round.
    size_t round_first, round_end; // The units of the round that is under way.
} FrameLayers;

typedef struct FrameJob {
    const DrawList *list;
    Encoding encoding;
    const Halt *halt;
    Reuse *reuse;
    int width, height, band_rows;
    bool opaque;
    FrameBand *bands;
    size_t band_count;
    FrameTexture *textures;
    size_t texture_count;
    FrameLayers layers;
    // If the picture is just this texture, its indices go straight into the PNG.
    const Generator *sole;
    bool is_flat; // It is drawn straight to indices, by `indexing`.
    Indexing indexing;

    pthread_mutex_t palette_lock; // During the palette scan.
    ColorSet palette;
    atomic_bool is_truecolor;
    uint64_t palette_key; // After the palette scan.

    PngBest *best;
    Rope file;
} FrameJob;

// How far a unit has come. Zero is its start.
typedef struct UnitCursor {
    bool has_begun;        // Whether a step has been taken.
    size_t texture, piece; // What to generate next.
    int drawn_rows;
    size_t layer; // How many have been looked at.
    // For a unit that goes through every band.
    size_t band;
    int written_rows;
    bool has_repeats;
    const uint8_t *row;
} UnitCursor;

// Tools and memory for one unit at a time. Zero is empty, and parts are made when first needed.
typedef struct WorkerScratch {
    struct WorkerScratch *next;
    pthread_t last_thread;
    UnitCursor cursor;
    int64_t encode_ns;
    Raster *raster;
    PngCoder *coder;
    Scratch pixels, indices;
    // By texture, for the band that is being painted.
    ARRAY(IntRect) needs;
    ARRAY(Texels) texels;
    ARRAY(Blob *) held; // What `texels` point into, other than shared textures.
} WorkerScratch;

typedef struct Stage {
    // Returns the number of units; without it there is one. No other thread is at work meanwhile.
    size_t (*begin)(FrameJob *frame);
    Progress (*step)(FrameJob *frame, WorkerScratch *scratch, size_t unit, Error *err);
    bool repeats; // It is begun again and again, until it has no units.
} Stage;

// In their order.
extern const Stage STAGE_MEASURE;                 // plan.c
extern const Stage STAGE_RECALL_LAYERS;           // layers.c
extern const Stage STAGE_PREPARE, STAGE_GENERATE; // plan.c
extern const Stage STAGE_MAKE_LAYERS;             // layers.c
extern const Stage STAGE_PALETTE_SCAN;            // palette_scan.c
extern const Stage STAGE_ENCODE, STAGE_ASSEMBLE;  // encode.c

// What a key in `reuse` stands for.
typedef enum Product {
    PRODUCT_TEXELS = 1,
    PRODUCT_COLORS,
    PRODUCT_PNG,
    PRODUCT_JPEG,
    PRODUCT_RGBA,
    PRODUCT_LAYER,
} Product;

static inline Progress progress_no_memory(Error *err) {
    error_no_memory(err);
    return PROGRESS_FAILED;
}

static inline size_t band_pixels(const FrameJob *frame, const FrameBand *band) {
    return (size_t)frame->width * (size_t)band->rows.height;
}

// frame.c
// False when memory runs out. Call frame_free either way.
bool frame_init(FrameJob *frame, const RenderDesc *desc, Reuse *reuse);
void frame_free(FrameJob *frame);
// Lets go of the band's textures, and rewinds the cursor to paint.
void worker_scratch_end_band(WorkerScratch *scratch);
void worker_scratch_destroy(WorkerScratch *scratch);
// Fills `scratch->needs`. False when memory runs out.
bool worker_scratch_find_needs(WorkerScratch *scratch, const FrameJob *frame,
                               const FrameBand *band);

// plan.c
// Fills in the band, and notes what it needs of the textures. False when memory runs out.
bool plan_measure_band(FrameJob *frame, WorkerScratch *scratch, FrameBand *band);

// layers.c. The first is false when memory runs out; call the second either way.
bool frame_layers_init(FrameLayers *layers, const DrawList *list);
void frame_layers_free(FrameLayers *layers);

// paint.c. Each is called until it is done.
// `out` has rows that are `width` long: of indices if the frame `is_flat`, and else of Pixels.
Progress paint_band(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band, void *out,
                    int width, Error *err);
// Leaves the band in `scratch`.
Progress paint_pixels(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band,
                      Pixel **pixels, Error *err);
Progress paint_sole(FrameJob *frame, WorkerScratch *scratch, const FrameBand *band, uint8_t *out);
// Earlier frames' texels for an area of a texture: one reference, or NULL with `opaque` true.
Blob *texels_recall(FrameJob *frame, const FrameTexture *texture, IntRect area, bool *opaque);
void texels_remember(FrameJob *frame, const FrameTexture *texture, IntRect area, Blob *texels,
                     bool opaque);

// palette_scan.c
uint64_t palette_scan_key(const FrameBand *band);

// encode.c
// Whether an earlier frame has left the band's bytes, or at least the colours that lead to them.
bool encode_looks_familiar(const FrameJob *frame, const FrameBand *band);
// Takes the bands that earlier frames have encoded, if this one is known not to fit a palette.
void encode_recall_early(FrameJob *frame);
// For a frame that is known not to fit a palette. Changes `pixels`.
Progress encode_truecolor(FrameJob *frame, WorkerScratch *scratch, FrameBand *band, Pixel *pixels,
                          Error *err);
