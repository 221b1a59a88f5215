// A picture in the making, and the stages that it goes through. Private to this folder.
//
// A stage consists of units, which threads work on at the same time, each at a desk of its own. A
// unit is done in steps of about a millisecond at most, and between steps its desk may change
// threads. render.c does the scheduling, and knows nothing of what the stages do.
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
typedef struct Strip {
    Band band;
    BandSurvey survey;
    bool smooth;   // Generated textures make up much of it.
    Blob *colors;  // From the census, if they are few.
    Blob *indices; // Into `colors`, if the census drew the band and the picture is small.
    Blob *encoded;
    PngSum sum;
} Strip;

// A generated texture that the list names.
typedef struct Texture {
    Generator generator;
    IntRect seen;        // All that any band needs.
    double asked_pixels; // Summed over the bands that may have to be drawn.
    // All of `seen`, if it is made once for every band; else each band makes what it needs.
    Blob *shared;
    atomic_bool is_translucent;
    size_t first_piece, pieces; // Its units in STAGE_GENERATE.
    atomic_size_t pieces_left;
} Texture;

typedef struct Frame {
    const DrawList *list;
    Encoding encoding;
    const Halt *halt;
    Reuse *reuse;
    int width, height, band_rows;
    bool opaque;
    Strip *strips;
    size_t strip_count;
    Texture *textures;
    size_t texture_count;
    // If the picture is just this texture, its indices go straight into the PNG.
    const Generator *sole;
    bool is_flat; // It is drawn straight to indices, by `indexing`.
    Indexing indexing;

    pthread_mutex_t palette_lock; // During the census.
    Palette palette;
    atomic_bool is_truecolor;
    uint64_t palette_key; // After the census.

    PngBest *best;
    Rope file;
} Frame;

// How far a unit has come. Zero is its start.
typedef struct Cursor {
    bool has_begun;        // Whether a step has been taken.
    size_t texture, piece; // What to generate next.
    int drawn_rows;
    // For a unit that goes through every strip.
    size_t strip;
    int written_rows;
    bool has_repeats;
    const uint8_t *row;
} Cursor;

// Tools and memory for one unit at a time. Zero is empty, and parts are made when first needed.
typedef struct Desk {
    struct Desk *next;
    pthread_t last_thread;
    Cursor cursor;
    int64_t encode_ns;
    Raster *raster;
    PngCoder *coder;
    Scratch pixels, indices;
    // By texture, for the band that is being painted.
    ARRAY(IntRect) needs;
    ARRAY(Texels) texels;
    ARRAY(Blob *) held; // What `texels` point into, other than shared textures.
} Desk;

typedef struct Stage {
    // Returns the number of units. No other thread is at work on the frame.
    size_t (*begin)(Frame *frame);
    Progress (*step)(Frame *frame, Desk *desk, size_t unit, Error *err);
} Stage;

// In their order.
extern const Stage STAGE_SURVEY, STAGE_PREPARE, STAGE_GENERATE; // plan.c
extern const Stage STAGE_CENSUS;                                // census.c
extern const Stage STAGE_ENCODE, STAGE_BEST, STAGE_ASSEMBLE;    // encode.c

// What a key in `reuse` stands for.
typedef enum Product {
    PRODUCT_TEXELS = 1,
    PRODUCT_COLORS,
    PRODUCT_PNG,
    PRODUCT_JPEG,
    PRODUCT_RGBA
} Product;

static inline Progress progress_no_memory(Error *err) {
    error_no_memory(err);
    return PROGRESS_FAILED;
}

static inline size_t strip_pixels(const Frame *frame, const Strip *strip) {
    return (size_t)frame->width * (size_t)strip->band.height;
}

// frame.c
bool frame_init(Frame *frame, const RenderDesc *desc, Reuse *reuse); // False when memory runs out.
void frame_free(Frame *frame);                                       // Also after that.
void desk_end_band(Desk *desk); // Lets go of the band's textures, and rewinds the cursor to paint.
void desk_destroy(Desk *desk);
// Fills `desk->needs`. False when memory runs out.
bool desk_find_needs(Desk *desk, const Frame *frame, const Strip *strip);

// paint.c. Each is called until it is done, and then leaves the band in the desk's scratch memory.
Progress paint_pixels(Frame *frame, Desk *desk, const Strip *strip, Pixel **pixels, Error *err);
Progress paint_flat(Frame *frame, Desk *desk, const Strip *strip, uint8_t **indices, Error *err);
Progress paint_sole(Frame *frame, Desk *desk, const Strip *strip, uint8_t **indices, Error *err);
// Earlier frames' texels for an area of a texture: one reference, or NULL with `opaque` true.
Blob *texels_recall(Frame *frame, const Texture *texture, IntRect area, bool *opaque);
void texels_remember(Frame *frame, const Texture *texture, IntRect area, Blob *texels, bool opaque);

// census.c
uint64_t census_key(const Strip *strip);

// encode.c
// Whether an earlier frame has left the strip's bytes, or at least the colours that lead to them.
bool encode_looks_familiar(const Frame *frame, const Strip *strip);
// For a frame that is known not to fit a palette. Changes `pixels`.
Progress encode_truecolor(Frame *frame, Desk *desk, Strip *strip, Pixel *pixels, Error *err);
