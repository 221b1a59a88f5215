// Circles, ellipses and rounded boxes are covered by each pixel's distance, without edges.
#include "core/raster/painter.h"

// The rows that pass through the core of an upright box. They are all alike.
static RowSet core_rows(const RoundedRows *r) {
    RowSet rows = 0;
    if (r->u.per_y == 0 && r->v.per_x == 0 && !r->shape.is_ellipse && r->shape.core_y > 0) {
        for (RowSet rest = r->rows; rest;) {
            int row = row_take(&rest);
            rows |= (RowSet)(fabsf(gradient_at(&r->v, 0, r->top + row)) <= r->shape.core_y) << row;
        }
    }
    return rows;
}

// Works out one row, and blends it into all of `alike`.
static void put_alike(Painter *painter, const PaintJob *job, RoundedRows rows, RowSet alike) {
    rows.to = painter->row;
    rows.stride = 0;
    rows.rows = alike & -alike;
    painter->kernels->blend->fill(painter->row, rows.width, COLOR_CLEAR);
    painter->kernels->rounded->lay(&rows);
    job_put(painter, job, painter->row, alike);
}

void paint_rounded(Painter *painter, const PaintJob *job) {
    const DrawStyle *style = job->style;
    const Affine *m = &style->to_texel;
    RoundedRows rows = {.to = job->to,
                        .stride = job->stride,
                        .left = job->part.x,
                        .top = job->part.y,
                        .width = job->part.width,
                        .rows = job->rows,
                        .u = {(float)m->a, (float)m->c, (float)m->e, 0},
                        .v = {(float)m->b, (float)m->d, (float)m->f, 0},
                        .shape = style->rounded,
                        .fill = style->tint};
    RowSet alike = core_rows(&rows);
    if (alike) {
        put_alike(painter, job, rows, alike);
        rows.rows &= ~alike;
    }
    if (job->op == (BlendOp)BLEND_NORMAL) {
        painter->kernels->rounded->lay(&rows);
        return;
    }
    for (RowSet rest = rows.rows; rest;) {
        put_alike(painter, job, rows, row_range(row_take(&rest), 1));
    }
}
