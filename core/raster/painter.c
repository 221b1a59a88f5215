#include "core/raster/painter.h"

static void paint_fill(Painter *painter, const Job *job) {
    painter->kernels->blend->fill(painter->row, job->part.width, job->look->tint);
    job_put(painter, job, painter->row, job->rows);
}

void paint_job(Painter *painter, const Job *job) {
    static void (*const PAINT[])(Painter *, const Job *) = {
        [LOOK_FILL] = paint_fill,
        [LOOK_UPRIGHT] = paint_upright,
        [LOOK_OUTLINE] = paint_outline,
    };
    PAINT[job->look->kind](painter, job);
}
