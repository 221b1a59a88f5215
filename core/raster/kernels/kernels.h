// The inner loops of drawing. In each group the scalar file is the specification, and the file of
// each instruction set gives the same bits.
//
// Kernels work in blocks of BLOCK pixels. Unless it says otherwise, one that takes a `count` may
// read and write its arrays up to the end of the last block. Textures and the picture are never
// touched outside the pixels that are named.
#pragma once

#include "core/base/system/cpu.h"
#include "core/draw/list/ops.h"

// A bucket is as much as is drawn at once: a strip's rows, by up to BUCKET_WIDTH columns.
enum { BLOCK = 16, BUCKET_WIDTH = 2048, BUCKET_BLOCKS = BUCKET_WIDTH / BLOCK };

static inline int whole_blocks(int pixels) {
    return (pixels + BLOCK - 1) / BLOCK;
}

// Bit i stands for row i.
typedef uint64_t RowSet;

// `count` is from 1 to 64.
static inline RowSet row_range(int first, int count) {
    return ~(RowSet)0 >> (64 - count) << first;
}

// Takes the lowest row out of a set that is not empty.
static inline int row_take(RowSet *rows) {
    int row = __builtin_ctzll(*rows);
    *rows &= *rows - 1;
    return row;
}

// Blending

// The Blends come first; a clear pixel changes nothing under any of them. Those that only
// multiply follow. OP_INDEX works on indices into a palette, a byte each, and copies all but 0.
typedef enum BlendOp { OP_COPY = BLEND_MODULATE + 1, OP_INDEX, OP_COUNT } BlendOp;

// Rows of exactly `width` pixels, to be laid on others.
typedef struct Blit {
    void *to;
    const void *from;
    size_t to_stride, from_stride; // In pixels. A `from_stride` of 0 repeats one row.
    int width;
    RowSet rows;
} Blit;

typedef struct BlendKernels {
    void (*blit[OP_COUNT])(const Blit *blit);
    void (*fill)(Pixel *out, int count, Pixel pixel);
    void (*tint)(Pixel *pixels, int count, Pixel tint);
    // Lays `color` over the rows, faded by the coverage in `from`: a byte for each pixel, up to the
    // end of the last block.
    void (*stencil)(const Blit *blit, Pixel color);
    void (*whiten)(Pixel *pixels, int count); // Exactly `count`. They keep their alphas.
} BlendKernels;

// The table of an instruction set's file, which has a function of each of these names.
#define BLEND_KERNELS                                                                          \
    {                                                                                          \
        {normal, add, multiply, screen, mask, erase, modulate, copy, lay_indices}, fill, tint, \
            stencil, whiten                                                                    \
    }

// Blurring

enum { BLUR_CHANNELS = 4 * BLUR_LINES };

// One pixel of each of BLUR_LINES lines. Each channel is 256 times what a Pixel has.
typedef struct BlurCell {
    _Alignas(64) uint32_t channels[BLUR_CHANNELS];
} BlurCell;

// BLUR_LINES rows, or columns, of a picture.
typedef struct BlurLines {
    Pixel *pixels;
    size_t along, across; // From a pixel to the next in its line, and to the one in the next line.
    int length;
} BlurLines;

// These touch exactly the pixels and cells that are named.
typedef struct BlurKernels {
    void (*spread)(BlurCell *out, const BlurLines *lines);
    // One pass, in place: each of `count` cells becomes the weighted mean of the 2 * radius + 3
    // that begin with it.
    void (*box)(BlurCell *cells, int count, BoxFilter filter);
    void (*gather)(const BlurLines *lines, const BlurCell *cells);
} BlurKernels;

// Scaling

enum { WEIGHT_BITS = 7, WEIGHT_ONE = 1 << WEIGHT_BITS };

// One texel coordinate, as a function of a pixel's place in its style's box.
typedef struct Gradient {
    float per_x, per_y, base, most;
} Gradient;

static inline float gradient_at(const Gradient *gradient, int x, int y) {
    return gradient->per_x * (float)x + gradient->per_y * (float)y + gradient->base;
}

// Cut to 0..most, and rounded down.
static inline int gradient_clamped(const Gradient *gradient, int x, int y) {
    float at = gradient_at(gradient, x, y);
    at = at > 0 ? at : 0;
    return (int)(at < gradient->most ? at : gradient->most);
}

enum { STRETCH_WINDOW = 4, STRETCH_LINES = 2 * STRIP_ROWS + 2 };

// Rows of exactly `width` pixels that are sampled bilinearly from upright texels, and tinted.
typedef struct StretchedRows {
    Pixel *to;
    size_t to_stride;
    RowSet rows;
    // For each row, where it samples: WEIGHT_ONE is a line, and 0 the first's centre. None is
    // beyond the last's.
    const int32_t *places;
    const Pixel *texels; // Texel (u, v) is texels[origin + v * stride + u].
    int origin, stride;
    int line_count;  // At most STRETCH_LINES.
    bool is_aligned; // Whether every place is a line's centre.
    int left, width; // In the style's box.
    Gradient u;      // As a Sampler's. It moves by at most two texels a pixel, and not with y.
    // The last texel of a line that may be read. So may all back to the first that is sampled, and
    // at least STRETCH_WINDOW.
    int last_texel;
    Pixel tint;
    BlendOp op; // A Blend, or OP_COPY.
} StretchedRows;

// Reduces a line of `from` pixels to `to`. In units that make the line `from * to` long, a pixel is
// `to` long before and `from` long after, so the weights are whole numbers.
typedef struct Shrink {
    int from, to;
} Shrink;

typedef struct ScaleKernels {
    // out[i] = texels[offsets[i]], or clear for an offset of -1. Offsets are below `length`, up to
    // the end of the last block.
    void (*pick)(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets);
    // From `a` at weight 0 to `b` at WEIGHT_ONE. `out` may be either.
    void (*mix)(Pixel *out, int count, const Pixel *a, const Pixel *b, const uint8_t *weights);
    void (*mix_evenly)(Pixel *out, int count, const Pixel *a, const Pixel *b, int weight);
    // Adds each channel times `weight` to its own sum.
    void (*accumulate)(uint32_t *sums, int count, const Pixel *pixels, int weight);
    // Averages those sums, of weights `total` each, by area. Writes exactly `shrink.to` pixels.
    void (*average)(Pixel *out, const uint32_t *sums, Shrink shrink, int total);
    void (*stretch)(const StretchedRows *stretch);
} ScaleKernels;

// Outlines

enum { FULL_COVERAGE = 1 << 16, FEWEST_LANES = 4 };

// The coverage that edges have added up. It is all 0 between uses, and each instruction set lays it
// out in its own way.
typedef struct Cells {
    _Alignas(64) uint32_t areas[BUCKET_WIDTH * STRIP_ROWS];
    uint32_t backdrops[BUCKET_WIDTH / FEWEST_LANES + 1][STRIP_ROWS];
    RowSet crossed[BUCKET_WIDTH / FEWEST_LANES];
} Cells;

// Some rows of an outline, and the cells that hold them.
typedef struct OutlineRows {
    Cells *cells;
    IntRect part; // Of the style's box. No larger than a bucket.
    RowSet rows;  // Of the part.
} OutlineRows;

// Each row that is swept must then be shaded or laid, which leaves its cells 0.
typedef struct OutlineKernels {
    // Each edge adds to the pixels right of it the area that it sweeps, upward or downward. The sum
    // is the winding number, weighted by area; its size, cut to 1, is the coverage.
    void (*sweep)(const OutlineRows *outline, const Edge *edges, int count);
    // Writes `color` faded by the coverage of one row.
    void (*shade)(const OutlineRows *outline, int row, Pixel color, Pixel *out);
    // Lays that over all the rows, of exactly the part's width.
    void (*lay)(const OutlineRows *outline, Pixel color, Pixel *to, size_t stride);
} OutlineKernels;

// Rounded boxes and ellipses

// Rows of exactly `width` pixels of a STYLE_ROUNDED.
typedef struct RoundedRows {
    Pixel *to;
    size_t stride;
    int left, top, width; // In the style's box.
    RowSet rows;
    Gradient u, v; // From the box's centre, in the units of a Rounded. `most` is not used.
    Rounded shape;
    Pixel fill;
} RoundedRows;

typedef struct RoundedKernels {
    void (*lay)(const RoundedRows *rows); // Over.
} RoundedKernels;

// Hiding

// A bit for each pixel of a bucket, set if what is further back cannot show there. A column of
// blocks is contiguous, so that one vector holds a sprite's rows.
typedef struct Cover {
    uint16_t blocks[BUCKET_BLOCKS][STRIP_ROWS];
} Cover;

// The bits of the block at column `x` that lie from `left` up to `right`.
static inline unsigned block_mask(int x, int left, int right) {
    int from = left - x < 0 ? 0 : left - x > BLOCK ? BLOCK : left - x;
    int to = right - x < 0 ? 0 : right - x > BLOCK ? BLOCK : right - x;
    return ~0U << from & ~(~0U << to);
}

// Which pixels of a picture are not clear, and which are opaque; laid out as a Cover is.
typedef struct Marks {
    uint16_t *ink, *solid;
    ptrdiff_t pitch; // From one column of blocks to the next.
} Marks;

// Marks put on a cover, `shift` pixels right of its blocks. They start at the bucket's top row and
// at `first_block`; they can be read for all its rows, and for one column of blocks before that.
typedef struct Occluder {
    Marks marks;
    int first_block, block_count, shift;
} Occluder;

typedef struct CoverKernels {
    // Marks one row of exactly `count` pixels.
    void (*mark)(const Marks *row, const Pixel *pixels, int count);
    // Both return the rows in which the thing shows, and then cover what it hides.
    RowSet (*occlude)(Cover *cover, const Occluder *occluder);
    RowSet (*rectangle)(Cover *cover, int left, int right, RowSet hides);
} CoverKernels;

// Turning

// The columns that a turned style holds in each row of a bucket.
typedef struct Spans {
    int32_t left[STRIP_ROWS], right[STRIP_ROWS];
} Spans;

// Some pixels of one block: their mask in the low half, and the block's Place / BLOCK in the high.
typedef uint32_t PixelRun;
// A pixel of a bucket: row * BUCKET_WIDTH + column.
typedef uint32_t Place;

enum { RUN_SHIFT = 16, BUCKET_SHIFT = 11 };

static inline unsigned run_mask(PixelRun run) {
    return run & 0xFFFF;
}

static inline unsigned run_row(PixelRun run) {
    return (run >> RUN_SHIFT) / BUCKET_BLOCKS;
}

static inline unsigned run_block(PixelRun run) {
    return (run >> RUN_SHIFT) % BUCKET_BLOCKS;
}

typedef struct Sampler {
    const Pixel *texels;
    int origin, stride; // Texel (u, v) is texels[origin + v * stride + u].
    int left, top;      // Of the style's box, in the bucket.
    Gradient u, v;      // For bilinear sampling, WEIGHT_ONE is a texel, and 0 the first's centre.
} Sampler;

// How much of a pixel each edge of a turned style leaves inside it, up to WEIGHT_ONE.
typedef struct Fringe {
    int left, top;         // Of the style's box, in the bucket.
    Gradient depths[2][2]; // For both edges of both slabs.
} Fringe;

// Rows of a bucket, from `top` on. Any pixel in them may be read, and written back as it was.
typedef struct Surface {
    Pixel *pixels;
    size_t stride;
    int top, width;
    Blend blend; // Of what is laid on them.
} Surface;

static inline Pixel *surface_block(const Surface *surface, PixelRun run) {
    return surface->pixels + (run_row(run) - surface->top) * surface->stride +
           run_block(run) * BLOCK;
}

typedef struct TurnKernels {
    // For all rows of the bucket whose top left is (x, y), within its columns `left` to `right`.
    void (*spans)(Spans *out, const Slab *slabs, int x, int y, int left, int right);
    // Lists what `cover` leaves open of the spans in `rows`, column of blocks by column. Returns
    // how many runs there are; it may write a block's worth more.
    int (*find_runs)(PixelRun *out, const Spans *spans, const Cover *cover, RowSet rows, int left,
                     int right);
    // Returns how many pixels the runs have; it may write a block's worth more.
    int (*list_places)(Place *out, const PixelRun *runs, int count);
    // Replace each place by its sample. Places are valid up to the end of the last block, and the
    // source of `bilinear` is at least two texels each way, unless the kernel is the scalar one.
    void (*nearest)(uint32_t *items, int count, const Sampler *sampler);
    void (*bilinear)(uint32_t *items, int count, const Sampler *sampler);
    // Fades each pixel by how much of its place the style covers.
    void (*smooth)(Pixel *pixels, int count, const Place *places, const Fringe *fringe);
    // `pixels` are the runs' own, one after another; a block's worth more can be read.
    void (*hide)(Cover *cover, const PixelRun *runs, int count, const Pixel *pixels);
    void (*lay)(const Surface *surface, const PixelRun *runs, int count, const Pixel *pixels);
} TurnKernels;

// Gradients

// A ramp's (u, v) along a row: at column x, u is u_per_x * x + u.
typedef struct RampRow {
    int left; // The first column that is asked for.
    float u, v, u_per_x, v_per_x;
} RampRow;

typedef struct RampKernels {
    void (*positions)(float *out, int count, const Ramp *ramp, const RampRow *row); // All finite.
    // `at` is what the same group's `positions` made.
    void (*colors)(Pixel *out, int count, const float *at, const RampPiece *pieces,
                   int piece_count);
    void (*modulate)(Pixel *pixels, int count, const Pixel *by); // color_multiply, one by one.
} RampKernels;

typedef struct Kernels {
    const BlendKernels *blend;
    const ScaleKernels *scale;
    const CoverKernels *cover;
    const TurnKernels *turn;
    const BlurKernels *blur;
    const RampKernels *ramp;
    const OutlineKernels *outline;
    const RoundedKernels *rounded;
} Kernels;

// `level` is at most cpu_best_level.
const Kernels *kernels_for(CpuLevel level);

extern const BlendKernels BLEND_SCALAR, BLEND_AVX2, BLEND_AVX512, BLEND_NEON;
extern const ScaleKernels SCALE_SCALAR, SCALE_AVX2, SCALE_AVX512, SCALE_NEON;
extern const CoverKernels COVER_SCALAR, COVER_AVX2, COVER_AVX512, COVER_NEON;
extern const TurnKernels TURN_SCALAR, TURN_AVX2, TURN_AVX512, TURN_NEON;
extern const BlurKernels BLUR_SCALAR, BLUR_AVX2, BLUR_AVX512, BLUR_NEON;
extern const RampKernels RAMP_SCALAR, RAMP_AVX2, RAMP_AVX512, RAMP_NEON;
extern const OutlineKernels OUTLINE_SCALAR, OUTLINE_AVX2, OUTLINE_AVX512, OUTLINE_NEON;
extern const RoundedKernels ROUNDED_SCALAR, ROUNDED_AVX2, ROUNDED_AVX512, ROUNDED_NEON;
