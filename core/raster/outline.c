// Outlines that are filled with one colour.
#include "core/raster/painter.h"

OutlineRows outline_sweep(Painter *painter, const PaintJob *job, RowSet rows) {
    enum { EDGES_AT_ONCE = 256, WORK_PER_EDGE = 64 };
    OutlineRows outline = {&painter->cells, job->part, rows};
    const Edge *edges = painter->list->edges.items + job->style->first_edge;
    int total = (int)job->style->edge_count;
    for (int at = 0; at < total; at += EDGES_AT_ONCE) {
        int count = maths_min_int(total - at, EDGES_AT_ONCE);
        painter->kernels->outline->sweep(&outline, edges + at, count);
        if (!painter_spend(painter, count * (WORK_PER_EDGE + job->part.width / 4))) {
            break; // Shading still has to clear the cells.
        }
    }
    return outline;
}

// The rows of a job that may differ from the row above. An upright box has few.
static RowSet changing_rows(const Painter *painter, const PaintJob *job) {
    const Edge *edges = painter->list->edges.items + job->style->first_edge;
    RowSet changing = ~(job->rows << 1);
    for (const Edge *edge = edges; edge < edges + job->style->edge_count; edge++) {
        if (edge->x0 != edge->x1) {
            return job->rows;
        }
        for (int end = 0; end < 2; end++) {
            int y = (end ? edge->y1 : edge->y0) - job->part.y * EDGE_ONE;
            if (y >= 0 && y < STRIP_ROWS * EDGE_ONE) {
                changing |= (RowSet)(y % EDGE_ONE ? 3 : 1) << (y / EDGE_ONE);
            }
        }
    }
    return changing & job->rows;
}

void paint_outline(Painter *painter, const PaintJob *job) {
    const OutlineKernels *kernels = painter->kernels->outline;
    OutlineRows outline = outline_sweep(painter, job, changing_rows(painter, job));
    if (job->op == (BlendOp)BLEND_NORMAL && outline.rows == job->rows) {
        kernels->lay(&outline, job->style->tint, job->to, job->stride);
        return;
    }
    for (RowSet rest = outline.rows; rest;) {
        int row = row_take(&rest);
        RowSet up_to_next = (rest & -rest) - 1;
        kernels->shade(&outline, row, job->style->tint, painter->row);
        job_put(painter, job, painter->row, job->rows & up_to_next & ~(RowSet)0 << row);
    }
}
