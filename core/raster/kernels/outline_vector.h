// The kernels for outlines, for any width of vector.
//
// A part is cut into columns that are one vector wide. A piece of an edge adds its areas to the
// columns that it crosses, and its whole rise to the backdrop of the next. A pixel's coverage is
// its area plus the backdrops of its row so far, so only what an edge crosses has to be looked at.
#pragma once

#include "core/raster/kernels/pieces.h"
#include "core/raster/kernels/vector.h"

enum { COLUMN_BITS = EDGE_BITS + (LANES == 16 ? 4 : LANES == 8 ? 3 : 2) };

static inline int column_count(const OutlineRows *outline) {
    return (outline->part.width + LANES - 1) / LANES;
}

static inline uint32_t *areas_of(const OutlineRows *outline, int column, int row) {
    return outline->cells->areas + (column * outline->part.height + row) * LANES;
}

static inline Vector sweep_areas(const EdgePiece *piece, int column) {
    Vector sides = V(slli_epi32)(V(add_epi32)(lane_numbers(), splat(1)), EDGE_BITS);
    Floats side = V(cvtepi32_ps)(V(add_epi32)(sides, splat((column << COLUMN_BITS) - piece->left)));
    Floats width = all((float)piece->width);
    Floats enters = V(min_ps)(V(max_ps)(side - (float)EDGE_ONE, all(0)), width);
    Floats leaves = V(min_ps)(V(max_ps)(side, all(0)), width);
    Floats area = enters * (float)EDGE_ONE + (leaves - enters) * (side - (enters + leaves) * 0.5F);
    return V(cvtps_epi32)(area * piece->density);
}

static void sweep(const OutlineRows *wanted, const Edge *edges, int count) {
    const OutlineRows outline = *wanted;
    const int columns = column_count(&outline);
    for (int i = 0; i < count; i++) {
        for (Slant slant = slant_of(&outline, edges[i]); slant.rows;) {
            int row = row_take(&slant.rows);
            EdgePiece piece = piece_of(&slant, row);
            int end = ((piece.left + piece.width - 1) >> COLUMN_BITS) + 1;
            end = maths_min_int(maths_max_int(end, 0), columns);
            for (int column = maths_max_int(piece.left >> COLUMN_BITS, 0); column < end; column++) {
                uint32_t *areas = areas_of(&outline, column, row);
                store(areas, V(add_epi32)(load(areas), sweep_areas(&piece, column)));
                outline.cells->crossed[column] |= (RowSet)1 << row;
            }
            outline.cells->backdrops[end][row] += (uint32_t)piece.rise;
        }
    }
}

static inline Vector shaded(Pixel color, Vector sums) {
    Vector coverage = V(min_epu32)(V(abs_epi32)(sums), splat(FULL_COVERAGE));
    // Times 255 and rounded, the alpha is the third byte.
    Vector scaled = V(sub_epi32)(V(slli_epi32)(coverage, 8), coverage);
    Vector alpha = shuffle_bytes(V(add_epi32)(scaled, splat(FULL_COVERAGE / 2)), 0x8006800680028002,
                                 0x800E800E800A800A);
    return times(splat(color), alpha, alpha);
}

// Shades a vector of areas, and clears them.
static inline Vector shade_areas(Pixel color, uint32_t *areas, uint32_t backdrop) {
    Vector sums = V(add_epi32)(load(areas), splat(backdrop));
    store(areas, splat(0));
    return shaded(color, sums);
}

static void shade(const OutlineRows *wanted, int row, Pixel color, Pixel *out) {
    const OutlineRows outline = *wanted;
    Cells *cells = outline.cells;
    int columns = column_count(&outline);
    uint32_t backdrop = 0;
    for (int column = 0; column < columns; column++) {
        backdrop += cells->backdrops[column][row];
        cells->backdrops[column][row] = 0;
        cells->crossed[column] &= ~((RowSet)1 << row);
        store(out + column * LANES, shade_areas(color, areas_of(&outline, column, row), backdrop));
    }
    cells->backdrops[columns][row] = 0;
}

// Moves a column's backdrops into the rows' sums. Returns the rows whose sum is not 0.
static inline RowSet take_backdrops(uint32_t *sums, uint32_t *backdrops, int height) {
    RowSet inside = 0;
    for (int row = 0; row < height; row += LANES) {
        Vector sum = V(add_epi32)(load(sums + row), load(backdrops + row));
        store(sums + row, sum);
        store(backdrops + row, splat(0));
        inside |= (RowSet)lanes_greater(V(abs_epi32)(sum), splat(0)) << row;
    }
    return inside;
}

static void lay(const OutlineRows *wanted, Pixel color, Pixel *to, size_t stride) {
    const OutlineRows outline = *wanted;
    Cells *cells = outline.cells;
    const int columns = column_count(&outline), width = outline.part.width;
    uint32_t sums[STRIP_ROWS] = {0};
    for (int column = 0, end = 0; column < columns; column = end) {
        RowSet rows = take_backdrops(sums, cells->backdrops[column], outline.part.height);
        int x = column * LANES;
        end = column + 1;
        if (cells->crossed[column]) {
            for (rows |= cells->crossed[column]; rows;) {
                int row = row_take(&rows);
                lay_over(to + (size_t)row * stride + x, width - x,
                         shade_areas(color, areas_of(&outline, column, row), sums[row]));
            }
            cells->crossed[column] = 0;
            continue;
        }
        // Up to the next column that is crossed, each row has one colour.
        while (end < columns && !cells->crossed[end]) {
            end++;
        }
        while (rows) {
            int row = row_take(&rows);
            Vector source = shaded(color, splat(sums[row]));
            for (int at = x; at < end * LANES; at += LANES) {
                lay_over(to + (size_t)row * stride + at, width - at, source);
            }
        }
    }
    take_backdrops(sums, cells->backdrops[columns], outline.part.height);
}
