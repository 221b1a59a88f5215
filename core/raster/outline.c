// Each edge adds to the pixels right of it the area that it sweeps, upward or downward. The sum is
// the winding number, weighted by area; its size, cut to 1, is the coverage.
#include "core/raster/painter.h"

enum { WORK_PER_ROW = 32 };

// The area of a unit pixel that is right of a line, integrated as the line moves `t` to the left of
// the pixel's right side.
static double swept(double t) {
    return t <= 0 ? 0 : t < 1 ? t * t / 2 : t - 0.5;
}

// Adds a piece of an edge that lies within one row, from `low` to `high` along it. The row holds
// the columns from `left` to `right`. A column's coverage does not depend on those two, and the
// cells always add up to exactly `rise`, so nothing leaks along the row.
static void add_piece(uint32_t *cells, int left, int right, double low, double high, int32_t rise) {
    int column = (int)low > left ? (int)low : left, last = (int)high;
    int32_t before = 0;
    if ((int)low == last || high - low < 0x1p-20) {
        double middle = (low + high) / 2;
        last = (int)middle;
        column = last > left ? last : left;
        if (last >= left && last < right) {
            before = (int32_t)(rise * (last + 1 - middle));
            cells[column++ - left] += (uint32_t)before;
        }
    } else {
        double density = rise / (high - low);
        for (; column <= last && column < right; column++) {
            int32_t area =
                (int32_t)(density * (swept(column + 1 - low) - swept(column + 1 - high)));
            cells[column - left] += (uint32_t)(area - before);
            before = area;
        }
    }
    if (column < right) {
        cells[column - left] += (uint32_t)(rise - before);
    }
}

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
    int work = 0;
    while (top < end) {
        int row = top / EDGE_ONE, bottom = (row + 1) * EDGE_ONE < end ? (row + 1) * EDGE_ONE : end;
        double to = start + slope * (bottom - edge.y0);
        double low = maths_min(from, to), high = maths_max(from, to);
        row -= job->part.y;
        if (job->rows >> row & 1) {
            add_piece(cells + row * pitch, job->part.x, job->part.x + job->part.width, low, high,
                      sign * (bottom - top));
        }
        work += WORK_PER_ROW + 8 * (int)(high - low);
        from = to;
        top = bottom;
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
    for (RowSet rows = job->rows; rows;) {
        int row = row_take(&rows);
        painter->kernels->blend->shade(painter->row, job->part.width,
                                       outline_cells(painter, job, row), job->style->tint);
        job_put(painter, job, painter->row, row_range(row, 1));
    }
}
