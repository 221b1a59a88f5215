// Cuts an edge into the pieces that lie in single rows. Where a piece lies depends on its edge and
// its row alone, and not on the part that is being drawn.
#pragma once

#include "core/raster/kernels/kernels.h"

#include <stdlib.h>

// An edge from its upper end down, in the units of an Edge and from the top left of a part.
typedef struct Slant {
    int32_t x, top, bottom;
    int64_t slope; // Times 2^32.
    int32_t sign;  // The coverage that a unit of its height adds.
    RowSet rows;   // Those that are wanted, and that it passes through.
} Slant;

typedef struct EdgePiece {
    int32_t left, width; // The width is at least 1.
    int32_t rise;        // What it adds to a pixel that is wholly right of it.
    float density;       // The rise for each unit of its width times a pixel's.
} EdgePiece;

static inline Slant slant_of(const OutlineRows *outline, Edge edge) {
    bool is_down = edge.y0 < edge.y1;
    int32_t left = outline->part.x * EDGE_ONE, top = outline->part.y * EDGE_ONE;
    Slant slant = {.x = (is_down ? edge.x0 : edge.x1) - left,
                   .top = maths_min_int(edge.y0, edge.y1) - top,
                   .bottom = maths_max_int(edge.y0, edge.y1) - top,
                   .sign = (is_down ? FULL_COVERAGE : -FULL_COVERAGE) / EDGE_ONE};
    int first = maths_max_int(slant.top >> EDGE_BITS, 0);
    int last = maths_min_int((slant.bottom - 1) >> EDGE_BITS, STRIP_ROWS - 1);
    if (first <= last) {
        slant.rows = outline->rows & row_range(first, last - first + 1);
        slant.slope = (edge.x1 - edge.x0) * ((int64_t)1 << 32) / (edge.y1 - edge.y0);
    }
    return slant;
}

static inline EdgePiece piece_of(const Slant *slant, int row) {
    int32_t top = maths_max_int(row * EDGE_ONE, slant->top);
    int32_t bottom = maths_min_int((row + 1) * EDGE_ONE, slant->bottom);
    int32_t from = (int32_t)(slant->slope * (top - slant->top) >> 32);
    int32_t to = (int32_t)(slant->slope * (bottom - slant->top) >> 32);
    int32_t width = maths_max_int(abs(to - from), 1), rise = slant->sign * (bottom - top);
    return (EdgePiece){slant->x + maths_min_int(from, to), width, rise,
                       (float)rise / ((float)width * EDGE_ONE)};
}
