// Paints one look. Each kind of look has a file of its own behind this header.
#pragma once

#include "core/raster/kernels/kernels.h"
#include "core/raster/raster.h"

enum { PANE_PIXELS = PANE_WIDTH * STRIP_ROWS, PANE_RUNS = PANE_BLOCKS * STRIP_ROWS };

// One thread's tools. Zero it, then set `kernels`.
typedef struct Painter {
    _Alignas(64) Pixel row[PANE_WIDTH]; // What is about to be blended.
    Pixel stretched[3][PANE_WIDTH];     // Rows of texels, scaled along the row.
    int32_t offsets[2][PANE_WIDTH];     // Of the two texels that each column mixes.
    uint8_t weights[PANE_WIDTH], indices[PANE_WIDTH];
    // Changes of coverage from one pixel to the next. All 0 between uses.
    uint32_t cells[PANE_PIXELS];
    Pixel sheet[PANE_PIXELS]; // A group, before it is blended.
    Spans spans;

    const Kernels *kernels;
    const DrawList *list;
    const Texels *generated;
    const Indexing *indexing;
    const Halt *halt;
    Error *err;
    int64_t credit; // Work that may be done before `halt` is polled again.
    bool halted;
} Painter;

// Accounts for work, in units of about one blended pixel. False once the work should stop.
static inline bool painter_spend(Painter *painter, int64_t work) {
    enum { WORK_PER_POLL = 1 << 17 };
    if ((painter->credit -= work) < 0) {
        painter->credit = WORK_PER_POLL;
        painter->halted = painter->halted || !halt_check(painter->halt, painter->err);
    }
    return !painter->halted;
}

// Some rows of a look, and where they go.
typedef struct Job {
    const Look *look;
    IntRect part; // Of the look's box, from its top left. No larger than a pane.
    RowSet rows;  // Of the part.
    void *to;     // The part's top left.
    size_t stride;
    Op op;
} Job;

// Blends the same pixels into these rows of the job.
void job_put(Painter *painter, const Job *job, const Pixel *pixels, RowSet rows);

// The pixel so many after `pixels`, which are as the band has them.
static inline void *painter_advance(const Painter *painter, const void *pixels, size_t count) {
    return (char *)pixels + count * (painter->indexing ? 1 : sizeof(Pixel));
}

// How a look goes onto the band.
static inline Op painter_op(const Painter *painter, const Look *look, bool solid) {
    return painter->indexing ? OP_INDEX : solid ? OP_COPY : (Op)look->blend;
}

static inline void painter_tint(const Painter *painter, const Look *look, Pixel *pixels,
                                int count) {
    if (look->tint != COLOR_WHITE) {
        painter->kernels->blend->tint(pixels, count, look->tint);
    }
}

// Sets `width` pixels of these rows of the band.
void paint_background(Painter *painter, void *to, size_t stride, int width, RowSet rows);
// For every kind but LOOK_TURNED.
void paint_job(Painter *painter, const Job *job);
void paint_upright(Painter *painter, const Job *job);
void paint_outline(Painter *painter, const Job *job);
void paint_group(Painter *painter, const Job *job);

// Whether scatter_sample gives this look the same pixels as paint_job does.
static inline bool look_can_scatter(const Look *look) {
    return look->kind == LOOK_UPRIGHT && !look->nearest && !look->period_x &&
           !look_is_crossed(look);
}

// The pixels of a look that show in a pane, sampled. It is the only way to paint a turned one.
typedef struct Scatter {
    Run *runs;
    Pixel *pixels;
    int run_count, pixel_count;
} Scatter;

// `box` and `part` are measured from the top left of `pane`, which is on the canvas. `out` has room
// for every block and pixel of `part`, and a block's worth more of each.
void scatter_sample(Painter *painter, const Look *look, IntRect box, IntRect part, IntRect pane,
                    const Cover *cover, Scatter *out);
