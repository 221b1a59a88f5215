// The blurring kernels, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

#define CELL_SIZED __attribute__((vector_size(BLUR_CHANNELS)))
typedef Pixel CELL_SIZED CellPixels; // A pixel of each line.

enum { CELL_VECTORS = BLUR_CHANNELS / LANES };

// These are the instruction set's own.
static inline Vector widen_part(CellPixels pixels, int part); // The channels of a part of a cell.
static inline CellPixels narrow_cell(const BlurCell *cell);   // Its channels, rounded to bytes.

static inline Vector cell_part(const BlurCell *cell, int part) {
    return load(cell->channels + part * LANES);
}

static inline Vector rounded_part(const BlurCell *cell, int part) {
    return V(srli_epi32)(V(add_epi32)(cell_part(cell, part), splat(128)), 8);
}

static void spread(BlurCell *out, const BlurLines *wanted) {
    BlurLines lines = *wanted;
    for (int i = 0; i < lines.length; i++, lines.pixels += lines.along) {
        const Pixel *p = lines.pixels;
        CellPixels pixels;
        if (lines.across == 1) {
            memcpy(&pixels, p, sizeof pixels);
        } else {
            pixels = (CellPixels){p[0], p[lines.across], p[2 * lines.across], p[3 * lines.across]};
        }
        for (int part = 0; part < CELL_VECTORS; part++) {
            store(out[i].channels + part * LANES, V(slli_epi32)(widen_part(pixels, part), 8));
        }
    }
}

static void box(BlurCell *cells, int count, BoxFilter filter) {
    int width = 2 * (int)filter.radius + 1;
    const Vector weight = splat(filter.weight), end_weight = splat(filter.end_weight);
    const Vector half = splat(1 << (BLUR_WEIGHT_BITS - 1));
    for (int part = 0; part < CELL_VECTORS; part++) {
        Vector sums = splat(0), before = cell_part(cells, part);
        for (int i = 1; i <= width; i++) {
            sums = V(add_epi32)(sums, cell_part(&cells[i], part));
        }
        for (int i = 0; i < count; i++) {
            Vector after = cell_part(&cells[i + width + 1], part);
            Vector ends = V(mullo_epi32)(V(add_epi32)(before, after), end_weight);
            Vector total = V(add_epi32)(V(mullo_epi32)(sums, weight), V(add_epi32)(ends, half));
            store(cells[i].channels + part * LANES, V(srli_epi32)(total, BLUR_WEIGHT_BITS));
            before = cell_part(&cells[i + 1], part);
            sums = V(add_epi32)(sums, V(sub_epi32)(after, before));
        }
    }
}

static void gather(const BlurLines *wanted, const BlurCell *cells) {
    BlurLines lines = *wanted;
    for (int i = 0; i < lines.length; i++, lines.pixels += lines.along) {
        CellPixels pixels = narrow_cell(&cells[i]);
        if (lines.across == 1) {
            memcpy(lines.pixels, &pixels, sizeof pixels);
        } else {
            lines.pixels[0] = pixels[0];
            lines.pixels[lines.across] = pixels[1];
            lines.pixels[2 * lines.across] = pixels[2];
            lines.pixels[3 * lines.across] = pixels[3];
        }
    }
}
