#include "core/raster/painter.h"

#include <string.h>

void job_put(Painter *painter, const PaintJob *job, const Pixel *pixels, RowSet rows) {
    Blit blit = {job->to, pixels, job->stride, 0, job->part.width, rows};
    if (job->op == OP_INDEX) {
        indexing_apply(painter->indexing, painter->indices, pixels, blit.width);
        blit.from = painter->indices;
    }
    painter->kernels->blend->blit[job->op](&blit);
}

void paint_background(Painter *painter, void *to, size_t stride, int width, RowSet rows) {
    if (painter->indexing) {
        while (rows) {
            memset((uint8_t *)to + (size_t)row_take(&rows) * stride, 0, (size_t)width);
        }
        return;
    }
    painter->kernels->blend->fill(painter->row, width, painter->background);
    painter->kernels->blend->blit[OP_COPY](&(Blit){to, painter->row, stride, 0, width, rows});
}

static void paint_fill(Painter *painter, const PaintJob *job) {
    painter->kernels->blend->fill(painter->row, job->part.width, job->style->tint);
    job_put(painter, job, painter->row, job->rows);
}

void paint_job(Painter *painter, const PaintJob *job) {
    static void (*const PAINT[])(Painter *, const PaintJob *) = {
        [STYLE_FILL] = paint_fill,       [STYLE_UPRIGHT] = paint_upright,
        [STYLE_OUTLINE] = paint_outline, [STYLE_GRADIENT] = paint_gradient,
        [STYLE_CLIPPED] = paint_clipped, [STYLE_GROUP] = paint_group,
        [STYLE_STAMPS] = paint_stamps,   [STYLE_ROUNDED] = paint_rounded,
    };
    PAINT[job->style->kind](painter, job);
}
