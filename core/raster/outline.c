// Each edge adds to the pixels right of it the area that it sweeps, upward or downward. The sum is
// the winding number, weighted by area; its size, cut to 1, is the coverage.
#include "core/draw/path/sweep.h"
#include "core/raster/painter.h"

enum { WORK_PER_ROW = 32 };

// Returns the work done.
static int add_edge(uint32_t *cells, int pitch, const PaintJob *job, Edge edge) {
    int sign = FULL_COVERAGE / EDGE_ONE;
    if (edge.y0 > edge.y1) {
        edge = (Edge){edge.x1, edge.y1, edge.x0, edge.y0};
        sign = -sign;
    }
    int part_top = job->part.y * EDGE_ONE, part_bottom = part_top + job->part.height * EDGE_ONE;
    int top = edge.y0 > part_top ? edge.y0 : part_top;
    int end = edge.y1 < part_bottom ? edge.y1 : part_bottom;
    if (top >= end) {
        return 1;
    }
    double start = (double)edge.x0 / EDGE_ONE;
    double slope = (double)(edge.x1 - edge.x0) / (edge.y1 - edge.y0) / EDGE_ONE;
    double from = start + slope * (top - edge.y0);
    int left = job->part.x, right = left + job->part.width, row = top / EDGE_ONE - job->part.y;
    int work = WORK_PER_ROW * ((end - top) / EDGE_ONE + 1) + 8 * (int)fabs(slope * (end - top));
    bool is_steep = fabs(slope) * EDGE_ONE < 1;
    const double least = left, most = right - 2;
    for (RowSet rows = job->rows >> row; top < end; rows >>= 1, row++) {
        int bottom = maths_min_int((top | (EDGE_ONE - 1)) + 1, end), rise = sign * (bottom - top);
        double to = start + slope * (bottom - edge.y0);
        double low = maths_min(from, to), high = maths_max(from, to);
        from = to;
        top = bottom;
        if (!(rows & 1)) {
            continue;
        }
        if (is_steep && high - low >= 0x1p-20 && low >= least && low < most) {
            sweep_steep_piece(cells + row * pitch, left, low, high, rise);
        } else {
            sweep_piece(cells + row * pitch, left, right, low, high, rise);
        }
    }
    return work;
}

void outline_sweep(Painter *painter, const PaintJob *job) {
    const DrawStyle *style = job->style;
    const Edge *edges = painter->list->edges.items + style->first_edge;
    int pitch = whole_blocks(job->part.width) * BLOCK;
    for (uint32_t i = 0; i < style->edge_count; i++) {
        if (!painter_spend(painter, add_edge(painter->cells, pitch, job, edges[i]))) {
            break; // Shading still has to clear the cells.
        }
    }
}

void paint_outline(Painter *painter, const PaintJob *job) {
    outline_sweep(painter, job);
    if (job->op == (BlendOp)BLEND_NORMAL) {
        size_t pitch = (size_t)whole_blocks(job->part.width) * BLOCK;
        painter->kernels->blend->shade_over(
            &(Blit){job->to, painter->cells, job->stride, pitch, job->part.width, job->rows},
            job->style->tint);
        return;
    }
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        painter->kernels->blend->shade(painter->row, job->part.width,
                                       outline_cells(painter, job, row), job->style->tint);
        job_put(painter, job, painter->row, row_range(row, 1));
    }
}
