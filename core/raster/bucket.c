#include "core/raster/bucket.h"

#include "core/raster/texture.h"

#include <string.h>

enum {
    WORK_PER_OP = 64,
    OPS_AHEAD = 4,
    SCATTER_WIDTH = 48, // Rows up to this long cost less by the pixel than one by one.
    GAP_BLOCKS = 8,     // From this width, a hidden stretch is worth painting around.
    CROWDED_DEPTH = 3,  // Boxes over an average pixel, from which sampling early pays.
};

typedef struct Bucket {
    RasterScratch *scratch;
    const Kernels *kernels;
    IntRect frame; // On the canvas. Its top is a strip's.
    IntRect area;  // What is drawn, from the frame's top left.
    void *to;      // The top left of `area`.
    size_t stride;
    Bump early;
    bool crowded;
} Bucket;

static RowSet rows_of(IntRect part) {
    return row_range(part.y, part.height);
}

// Returns the rows in which `part` shows, and then covers it if it is `solid`.
static RowSet meet_cover(const Bucket *bucket, IntRect part, bool solid) {
    RowSet rows = rows_of(part);
    return rows & bucket->kernels->cover->rectangle(&bucket->scratch->cover, part.x,
                                                    part.x + part.width, solid ? rows : 0);
}

// As meet_cover, for a wide image whose clear rows need no painting, and whose opaque ones hide.
static RowSet meet_cover_by_rows(const Bucket *bucket, const PaintStep *step, IntRect part) {
    RowKinds kinds =
        upright_row_kinds(step->style, int_rect_move(part, -step->box.x, -step->box.y));
    RowSet hides = style_hides_if_opaque(step->style) ? kinds.opaque << part.y : 0;
    return rows_of(part) & ~(kinds.clear << part.y) &
           bucket->kernels->cover->rectangle(&bucket->scratch->cover, part.x, part.x + part.width,
                                             hides);
}

// All that lies outside the area counts as covered.
static void open_cover(const Bucket *bucket) {
    IntRect area = bucket->area;
    for (int block = 0; block < whole_blocks(area.width); block++) {
        uint16_t *column = bucket->scratch->cover.blocks[block];
        uint16_t beyond = (uint16_t)~block_mask(block * BLOCK, 0, area.width);
        memset(column, 0xFF, STRIP_ROWS * sizeof *column);
        for (int row = area.y; row < area.y + area.height; row++) {
            column[row] = beyond;
        }
    }
}

static bool is_solid(const Bucket *bucket, const DrawStyle *style) {
    return style->solid ||
           (style->generated && style->kind == STYLE_UPRIGHT && style_hides_if_opaque(style) &&
            texture_of(&bucket->scratch->painter, style).opaque);
}

static void plan_scatter(Bucket *bucket, PaintStep *step, IntRect part) {
    size_t run_bytes = ((whole_blocks(part.width) + 1) * part.height + BLOCK) * sizeof(PixelRun);
    size_t head = bump_rounded(sizeof(Scatter) + run_bytes);
    Scatter *scatter =
        bump_take(&bucket->early, head + (part.width * part.height + BLOCK) * sizeof(Pixel));
    if (!scatter) {
        return;
    }
    *scatter =
        (Scatter){.runs = (PixelRun *)(scatter + 1), .pixels = (Pixel *)((char *)scatter + head)};
    Cover *cover = &bucket->scratch->cover;
    scatter_sample(&bucket->scratch->painter, step->style, step->box, part, bucket->frame, cover,
                   scatter);
    if (step->style->blend == BLEND_NORMAL) {
        bucket->kernels->turn->hide(cover, scatter->runs, scatter->run_count, scatter->pixels);
    }
    // What was not needed goes back.
    bucket->early.next = (char *)scatter;
    if (scatter->pixel_count) {
        step->scatter = bump_take(&bucket->early, head + scatter->pixel_count * sizeof(Pixel));
    } else {
        step->rows = 0;
    }
}

static bool is_covered(const uint16_t column[STRIP_ROWS]) {
    uint16_t all = UINT16_MAX;
    for (int row = 0; row < STRIP_ROWS; row++) {
        all &= column[row];
    }
    return all == UINT16_MAX;
}

// Finds the first wide stretch of `part` that is covered from top to bottom, as a card's background
// is by its panel.
static void find_gap(const Cover *cover, IntRect part, PaintStep *step) {
    int end = (part.x + part.width) / BLOCK;
    for (int first = whole_blocks(part.x), block; first + GAP_BLOCKS <= end; first = block + 1) {
        for (block = first; block < end && is_covered(cover->blocks[block]);) {
            block++;
        }
        if (block - first >= GAP_BLOCKS) {
            step->gap_left = first * BLOCK;
            step->gap_right = block * BLOCK;
            return;
        }
    }
}

// Covers the inside of a wide, opaque rounded box, which needs no sampling. False for anything
// else.
static bool cover_panel(const Bucket *bucket, const PaintStep *step, IntRect part) {
    const DrawStyle *style = step->style;
    if (style->kind != STYLE_ROUNDED || style->rounded.inside.width < GAP_BLOCKS * BLOCK ||
        !style_hides_if_opaque(style)) {
        return false;
    }
    IntRect inside =
        int_rect_intersect(int_rect_move(style->rounded.inside, step->box.x, step->box.y), part);
    if (!int_rect_is_empty(inside)) {
        meet_cover(bucket, inside, true);
    }
    return true;
}

// Settles the step's rows, and whatever is worth sampling now.
static void plan_step(Bucket *bucket, PaintStep *step, IntRect part) {
    Painter *painter = &bucket->scratch->painter;
    const DrawStyle *style = step->style;
    step->bitmap = bitmap_cache_find(&bucket->scratch->bitmaps, painter, style);
    if (!step->bitmap) {
        find_gap(&bucket->scratch->cover, part, step);
        bool solid = is_solid(bucket, style);
        bool by_rows = !solid && style_has_row_kinds(style, part) && !style_acts_where_clear(style);
        step->rows =
            by_rows ? meet_cover_by_rows(bucket, step, part) : meet_cover(bucket, part, solid);
        bool is_panel = cover_panel(bucket, step, part);
        bool may_hide = bucket->crowded && !is_panel && !solid && !style->sparse &&
                        style_hides_if_opaque(style);
        bool narrow = !solid && part.width <= SCATTER_WIDTH && style_can_scatter(style) &&
                      (may_hide || !style_can_stretch(style));
        if (step->rows && (narrow || style->kind == STYLE_TURNED)) {
            plan_scatter(bucket, step, part);
        } else if (step->rows && may_hide && !by_rows && !step->gap_right) {
            step->bitmap =
                bitmap_make(painter, &bucket->early, style,
                            int_rect_move(part, -step->box.x, -step->box.y), step->rows >> part.y);
            step->box = step->bitmap ? part : step->box;
        }
    }
    if (step->bitmap) {
        Occluder occluder = bitmap_occluder(step->bitmap, step->box, part);
        step->rows = bucket->kernels->cover->occlude(&bucket->scratch->cover, &occluder);
    }
}

// In a crowd of styles that are all different, each would be waited for, and then its bitmap's
// slot.
static inline void prefetch_styles(const Bucket *bucket, const DrawOp *op) {
    const DrawStyle *styles = bucket->scratch->painter.list->styles.items;
    const DrawStyle *far = &styles[op[-2 * OPS_AHEAD].style];
    __builtin_prefetch(&far->kind);
    __builtin_prefetch(&far->key);
    __builtin_prefetch(&far->ramp);
    __builtin_prefetch(
        &bucket->scratch->bitmaps.slots[styles[op[-OPS_AHEAD].style].key % BITMAP_SLOTS]);
}

// Returns the number of steps, the front one first.
static size_t plan(Bucket *bucket, const Strip *strip) {
    Painter *painter = &bucket->scratch->painter;
    const DrawList *list = painter->list;
    int bucket_pixels = bucket->area.width * bucket->area.height, met = 0;
    size_t count = 0;
    for (uint32_t i = strip->count; i-- > 0 && painter_spend(painter, WORK_PER_OP);) {
        const DrawOp *op = &list->binned.items[strip->first + i];
        if (i >= 2 * OPS_AHEAD) {
            prefetch_styles(bucket, op);
        }
        PaintStep *step = &bucket->scratch->steps.items[count];
        *step = (PaintStep){.style = &list->styles.items[op->style],
                            .box = int_rect_move(op->box, -bucket->frame.x, -bucket->frame.y)};
        IntRect part = int_rect_intersect(step->box, bucket->area);
        if (int_rect_is_empty(part)) {
            continue;
        }
        plan_step(bucket, step, part);
        count += step->rows != 0;
        // Now and then, see whether anything further back can still show.
        met += part.width * part.height;
        if (met >= bucket_pixels) {
            if (!painter_spend(painter, met) || !meet_cover(bucket, bucket->area, false)) {
                break;
            }
            met = 0;
        }
    }
    return count;
}

static PaintJob job_of(const Bucket *bucket, const PaintStep *step, IntRect part) {
    const Painter *painter = &bucket->scratch->painter;
    size_t offset = (size_t)(part.y - bucket->area.y) * bucket->stride + (size_t)part.x;
    return (PaintJob){
        .style = step->style,
        .part = int_rect_move(part, -step->box.x, -step->box.y),
        .rows = step->rows >> part.y,
        .to = painter_advance(painter, bucket->to, offset),
        .stride = bucket->stride,
        .op = step->bitmap ? step->bitmap->op
                           : painter_op(painter, step->style, is_solid(bucket, step->style)),
    };
}

static void paint_scatter(const Bucket *bucket, const PaintStep *step, const PaintJob *job) {
    static const Cover NO_COVER;
    IntRect part = int_rect_move(job->part, step->box.x, step->box.y);
    RasterScratch *scratch = bucket->scratch;
    Scatter late = {.runs = scratch->late_runs, .pixels = scratch->late_pixels};
    const Scatter *scatter = step->scatter ? step->scatter : &late;
    if (!step->scatter) {
        scatter_sample(&scratch->painter, step->style, step->box, part, bucket->frame, &NO_COVER,
                       &late);
    }
    const TurnKernels *turn = bucket->kernels->turn;
    if (job->op < (BlendOp)BLEND_MASK) {
        turn->lay(&(Surface){bucket->to, bucket->stride, bucket->area.y, bucket->area.width,
                             (Blend)job->op},
                  scatter->runs, scatter->run_count, scatter->pixels);
        return;
    }
    size_t stride = (size_t)bucket->area.width;
    for (int row = 0; row < part.height; row++) {
        memset(scratch->spread + row * stride + part.x, 0, part.width * sizeof(Pixel));
    }
    turn->lay(&(Surface){scratch->spread, stride, part.y, bucket->area.width, BLEND_NORMAL},
              scatter->runs, scatter->run_count, scatter->pixels);
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        job_put(&scratch->painter, job, scratch->spread + row * stride + part.x, row_range(row, 1));
    }
}

static void paint_part(const Bucket *bucket, const PaintStep *step, IntRect part) {
    Painter *painter = &bucket->scratch->painter;
    const Bitmap *bitmap = step->bitmap;
    PaintJob job = job_of(bucket, step, part);
    if (bitmap) {
        const void *from =
            painter_advance(painter, bitmap->pixels, job.part.y * bitmap->stride + job.part.x);
        bucket->kernels->blend->blit[job.op](
            &(Blit){job.to, from, job.stride, bitmap->stride, job.part.width, job.rows});
    } else if (step->scatter || step->style->kind == STYLE_TURNED) {
        paint_scatter(bucket, step, &job);
    } else {
        paint_job(painter, &job);
    }
    painter_spend(painter, job.part.width * job.part.height);
}

static void paint_step(const Bucket *bucket, const PaintStep *step) {
    IntRect part = int_rect_intersect(step->box, bucket->area);
    // A turned style is sampled only where it shows, and is laid all at once.
    if (step->gap_right && step->style->kind != STYLE_TURNED) {
        int right = part.x + part.width;
        if (step->gap_right < right) {
            paint_part(bucket, step,
                       (IntRect){step->gap_right, part.y, right - step->gap_right, part.height});
        }
        part.width = step->gap_left - part.x;
    }
    if (part.width > 0) {
        paint_part(bucket, step, part);
    }
}

static void draw_bucket(Bucket *bucket, const Strip *strip) {
    Painter *painter = &bucket->scratch->painter;
    bitmap_cache_tidy(&bucket->scratch->bitmaps);
    open_cover(bucket);
    size_t count = plan(bucket, strip);

    // Where the background is left out, whatever the memory held is blended with, and then replaced
    // by the opaque pixel that covers it.
    RowSet bare = meet_cover(bucket, bucket->area, false) >> bucket->area.y;
    paint_background(painter, bucket->to, bucket->stride, bucket->area.width, bare);
    while (count-- > 0 && !painter->halted) {
        paint_step(bucket, &bucket->scratch->steps.items[count]);
    }
}

bool bucket_draw_rows(RasterScratch *scratch, int top, int height, void *to, size_t stride) {
    Painter *painter = &scratch->painter;
    const Strip *strip =
        &painter->list->strips.items[painter->bins->first_strip + top / STRIP_ROWS];
    if (!ARRAY_RESERVE(&scratch->steps, strip->count)) {
        return error_no_memory(painter->err);
    }
    IntRect whole = painter->bins->area;
    for (int left = 0; left < whole.width; left += BUCKET_WIDTH) {
        int width = whole.width - left < BUCKET_WIDTH ? whole.width - left : BUCKET_WIDTH;
        Bucket bucket = {
            .scratch = scratch,
            .kernels = painter->kernels,
            .frame = {whole.x + left, whole.y + top - top % STRIP_ROWS, width, STRIP_ROWS},
            .area = {0, top % STRIP_ROWS, width, height},
            .to = painter_advance(painter, to, (size_t)left),
            .stride = stride,
            .early = {scratch->early, scratch->early + EARLY_BYTES},
            .crowded = strip->area >= (uint64_t)CROWDED_DEPTH * whole.width * STRIP_ROWS,
        };
        draw_bucket(&bucket, strip);
        if (!painter_spend(painter, width * height)) {
            return false;
        }
    }
    return true;
}
