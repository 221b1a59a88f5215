// Circles and rounded boxes are covered by each pixel's distance from their core, without edges.
#include "core/raster/painter.h"

void paint_rounded(Painter *painter, const PaintJob *job) {
    const DrawStyle *style = job->style;
    const Affine *m = &style->to_texel;
    const Rounded *shape = &style->rounded;
    RoundedRows rows = {.to = job->to,
                        .stride = job->stride,
                        .left = job->part.x,
                        .top = job->part.y,
                        .width = job->part.width,
                        .rows = job->rows,
                        .u = {(float)m->a, (float)m->c, (float)m->e, shape->core_x},
                        .v = {(float)m->b, (float)m->d, (float)m->f, shape->core_y},
                        .shape = *shape,
                        .fill = style->tint};
    if (job->op == (BlendOp)BLEND_NORMAL) {
        painter->kernels->rounded->lay(&rows);
        return;
    }
    rows.to = painter->row;
    rows.stride = 0;
    for (RowSet rest = job->rows; rest;) {
        rows.rows = row_range(row_take(&rest), 1);
        painter->kernels->blend->fill(painter->row, rows.width, COLOR_CLEAR);
        painter->kernels->rounded->lay(&rows);
        job_put(painter, job, painter->row, rows.rows);
    }
}
