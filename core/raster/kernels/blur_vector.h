// The blurring kernels, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

enum { CELL_VECTORS = BLUR_CHANNELS / LANES };

// The instruction set's own: a cell's channels, rounded to bytes.
static inline __m128i narrow_cell(const BlurCell *cell);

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
        __m128i pixels = lines.across == 1
                             ? _mm_loadu_si128((const __m128i *)p)
                             : _mm_setr_epi32((int)p[0], (int)p[lines.across],
                                              (int)p[2 * lines.across], (int)p[3 * lines.across]);
        for (int part = 0; part < CELL_VECTORS; part++, pixels = _mm_srli_si128(pixels, 8)) {
            store(out[i].channels + part * LANES, V(slli_epi32)(V(cvtepu8_epi32)(pixels), 8));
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
        __m128i pixels = narrow_cell(&cells[i]);
        if (lines.across == 1) {
            _mm_storeu_si128((__m128i *)lines.pixels, pixels);
        } else {
            lines.pixels[0] = (Pixel)_mm_cvtsi128_si32(pixels);
            lines.pixels[lines.across] = (Pixel)_mm_extract_epi32(pixels, 1);
            lines.pixels[2 * lines.across] = (Pixel)_mm_extract_epi32(pixels, 2);
            lines.pixels[3 * lines.across] = (Pixel)_mm_extract_epi32(pixels, 3);
        }
    }
}
