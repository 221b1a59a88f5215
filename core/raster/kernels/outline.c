// Here a row's cells are the changes of coverage from one pixel to the next.
#include "core/raster/kernels/pieces.h"
#include "core/raster/kernels/pixels.h"

#include <math.h>

static inline float cut_to(float value, float most) {
    value = value > 0 ? value : 0;
    return value < most ? value : most;
}

// What a piece adds to a pixel. The stretch of it that is left of the pixel counts whole, and the
// stretch within the pixel by the distance from its middle to the pixel's right side.
static inline int32_t sweep_area(const EdgePiece *piece, int column) {
    float side = (float)((column + 1) * EDGE_ONE - piece->left), width = (float)piece->width;
    float enters = cut_to(side - EDGE_ONE, width), leaves = cut_to(side, width);
    float area = enters * EDGE_ONE + (leaves - enters) * (side - (enters + leaves) * 0.5F);
    return (int32_t)lrintf(area * piece->density);
}

static uint32_t *cells_of(const OutlineRows *outline, int row) {
    return outline->cells->areas + row * outline->part.width;
}

static void sweep(const OutlineRows *outline, const Edge *edges, int count) {
    for (int i = 0; i < count; i++) {
        for (Slant slant = slant_of(outline, edges[i]); slant.rows;) {
            int row = row_take(&slant.rows);
            EdgePiece piece = piece_of(&slant, row);
            uint32_t *cells = cells_of(outline, row);
            int32_t before = 0;
            for (int x = maths_max_int(piece.left >> EDGE_BITS, 0);
                 x < outline->part.width && before != piece.rise; x++) {
                int32_t area = sweep_area(&piece, x);
                cells[x] += (uint32_t)(area - before);
                before = area;
            }
        }
    }
}

// Adds a cell to the sum of those before it, and clears it.
static inline Pixel shade_cell(Pixel color, uint32_t *cell, uint32_t *sum) {
    *sum += *cell;
    *cell = 0;
    uint32_t coverage = (int32_t)*sum < 0 ? -*sum : *sum;
    coverage = coverage < FULL_COVERAGE ? coverage : FULL_COVERAGE;
    return pixel_fade(color, (coverage * 255 + FULL_COVERAGE / 2) / FULL_COVERAGE);
}

static void shade(const OutlineRows *outline, int row, Pixel color, Pixel *out) {
    uint32_t *cells = cells_of(outline, row), sum = 0;
    for (int x = 0; x < outline->part.width; x++) {
        out[x] = shade_cell(color, &cells[x], &sum);
    }
}

static void lay(const OutlineRows *outline, Pixel color, Pixel *to, size_t stride) {
    for (RowSet rows = outline->rows; rows;) {
        int row = row_take(&rows);
        uint32_t *cells = cells_of(outline, row), sum = 0;
        Pixel *line = to + (size_t)row * stride;
        for (int x = 0; x < outline->part.width; x++) {
            line[x] = pixel_over(shade_cell(color, &cells[x], &sum), line[x]);
        }
    }
}

const OutlineKernels OUTLINE_SCALAR = {sweep, shade, lay};
