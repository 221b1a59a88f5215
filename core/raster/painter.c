#include "core/raster/painter.h"

#include <string.h>

void job_put(Painter *painter, const Job *job, const Pixel *pixels, RowSet rows) {
    Transfer transfer = {job->to, pixels, job->stride, 0, job->part.width, rows};
    if (job->op == OP_INDEX) {
        indexing_apply(painter->indexing, painter->indices, pixels, transfer.width);
        transfer.from = painter->indices;
    }
    painter->kernels->blend->transfer[job->op](&transfer);
}

void paint_background(Painter *painter, void *to, size_t stride, int width, RowSet rows) {
    if (painter->indexing) {
        while (rows) {
            memset((uint8_t *)to + (size_t)row_take(&rows) * stride, 0, (size_t)width);
        }
        return;
    }
    painter->kernels->blend->fill(painter->row, width, painter->list->background);
    painter->kernels->blend->transfer[OP_COPY](
        &(Transfer){to, painter->row, stride, 0, width, rows});
}

static void paint_fill(Painter *painter, const Job *job) {
    painter->kernels->blend->fill(painter->row, job->part.width, job->look->tint);
    job_put(painter, job, painter->row, job->rows);
}

void paint_job(Painter *painter, const Job *job) {
    static void (*const PAINT[])(Painter *, const Job *) = {
        [LOOK_FILL] = paint_fill,
        [LOOK_UPRIGHT] = paint_upright,
        [LOOK_OUTLINE] = paint_outline,
        [LOOK_GROUP] = paint_group,
    };
    PAINT[job->look->kind](painter, job);
}
