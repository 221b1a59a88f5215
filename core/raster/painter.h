// Paints one style. Each kind of style has a file of its own behind this header.
#pragma once

#include "core/raster/kernels/kernels.h"
#include "core/raster/raster.h"

#include <math.h>

enum { BUCKET_PIXELS = BUCKET_WIDTH * STRIP_ROWS, BUCKET_RUNS = BUCKET_BLOCKS * STRIP_ROWS };

// One thread's tools. Zero it, then set `kernels`.
typedef struct Painter {
    _Alignas(64) Pixel row[BUCKET_WIDTH]; // What is about to be blended.
    Pixel stretched[3][BUCKET_WIDTH];     // Rows of texels, scaled along the row.
    int32_t offsets[2][BUCKET_WIDTH];     // Of the two texels that each column mixes.
    float positions[BUCKET_WIDTH];        // On a gradient.
    uint8_t weights[BUCKET_WIDTH], indices[BUCKET_WIDTH];
    Cells cells;                // Stamps borrow its areas, for bytes of coverage.
    Pixel sheet[BUCKET_PIXELS]; // A group, before it is blended.
    Spans spans;

    const Kernels *kernels;
    const DrawList *list;
    const Bins *bins; // What is being drawn: the list's own, or a layer's.
    Pixel background;
    const RasterDesc *desc;
    const Indexing *indexing;
    Error *err;
    int64_t credit; // Work that may be done before the halt is polled again.
    bool halted;
} Painter;

// Accounts for work, in units of about one blended pixel. False once the work should stop.
static inline bool painter_spend(Painter *painter, int64_t work) {
    enum { WORK_PER_POLL = 1 << 17 };
    if ((painter->credit -= work) < 0) {
        painter->credit = WORK_PER_POLL;
        painter->halted = painter->halted || !halt_check(painter->desc->halt, painter->err);
    }
    return !painter->halted;
}

// Some rows of a style, and where they go.
typedef struct PaintJob {
    const DrawStyle *style;
    IntRect part; // Of the style's box, from its top left. No larger than a bucket.
    RowSet rows;  // Of the part.
    void *to;     // The part's top left.
    size_t stride;
    BlendOp op;
} PaintJob;

// Blends the same pixels into these rows of the job.
void job_put(Painter *painter, const PaintJob *job, const Pixel *pixels, RowSet rows);

// The pixel so many after `pixels`, which are as the band has them.
static inline void *painter_advance(const Painter *painter, const void *pixels, size_t count) {
    return (char *)pixels + count * (painter->indexing ? 1 : sizeof(Pixel));
}

// How a style goes onto the band.
static inline BlendOp painter_op(const Painter *painter, const DrawStyle *style, bool solid) {
    return painter->indexing ? OP_INDEX : solid ? OP_COPY : (BlendOp)style->blend;
}

static inline void painter_tint(const Painter *painter, const DrawStyle *style, Pixel *pixels,
                                int count) {
    if (style->tint != COLOR_WHITE) {
        painter->kernels->blend->tint(pixels, count, style->tint);
    }
}

// Sets `width` pixels of these rows of the band.
void paint_background(Painter *painter, void *to, size_t stride, int width, RowSet rows);
// For every kind but STYLE_TURNED.
void paint_job(Painter *painter, const PaintJob *job);
void paint_upright(Painter *painter, const PaintJob *job);
void paint_outline(Painter *painter, const PaintJob *job);
void paint_rounded(Painter *painter, const PaintJob *job);
void paint_gradient(Painter *painter, const PaintJob *job);
void paint_clipped(Painter *painter, const PaintJob *job);
void paint_stamps(Painter *painter, const PaintJob *job);
void paint_group(Painter *painter, const PaintJob *job);

// Adds the style's edges to the cells of these rows of the job, each of which must then be shaded.
OutlineRows outline_sweep(Painter *painter, const PaintJob *job, RowSet rows);

// Replaces each Place by its sample. `box` is the style's, in the bucket.
void sample_places(Painter *painter, const DrawStyle *style, IntRect box, uint32_t *items,
                   int count);

// Whether scatter_sample gives this style the same pixels as paint_job does.
static inline bool style_can_scatter(const DrawStyle *style) {
    return style->kind == STYLE_UPRIGHT && !style->nearest && !style->period_x &&
           !style_is_crossed(style);
}

// Whether the `stretch` kernel can sample and blend this style.
static inline bool style_can_stretch(const DrawStyle *style) {
    return style_can_scatter(style) && fabs(style->to_texel.a) <= 2 &&
           fabs(style->to_texel.d) <= 2 && style->blend < BLEND_MASK;
}

// The rows of a part that are known to show only clear texels, and only opaque ones.
typedef struct RowKinds {
    RowSet clear, opaque;
} RowKinds;

// Whether they can be told, and `part` is wide enough for that to pay.
static inline bool style_has_row_kinds(const DrawStyle *style, IntRect part) {
    return part.width >= ROW_KINDS_WIDTH && style->kind == STYLE_UPRIGHT && style->image &&
           style->image->row_kinds && !style->period_y && !style_is_crossed(style);
}

RowKinds upright_row_kinds(const DrawStyle *style, IntRect part); // `part` is as a job's.

// The pixels of a style that show in a bucket, sampled. It is the only way to paint a turned one.
typedef struct Scatter {
    PixelRun *runs;
    Pixel *pixels;
    int run_count, pixel_count;
} Scatter;

// `box` and `part` are measured from the top left of `bucket`, which is on the canvas. `out` has
// room for every block and pixel of `part`, and a block's worth more of each.
void scatter_sample(Painter *painter, const DrawStyle *style, IntRect box, IntRect part,
                    IntRect bucket, const Cover *cover, Scatter *out);
