// The blending kernels, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

// The instruction set's own.
static inline void each_vector(Blit blit, Vector (*blend)(Vector source, Vector under));

static inline Vector vector_mask(Vector source, Vector under) {
    return times(under, alphas(source), alphas(source));
}

static inline Vector vector_erase(Vector source, Vector under) {
    return vector_mask(~source, under);
}

static inline Vector vector_modulate(Vector source, Vector under) {
    return times(under, evens(source), odds(source));
}

static inline Vector vector_whiten(Vector source, Vector under) {
    (void)under;
    return shuffle_bytes(source, 0x0707070703030303, 0x0F0F0F0F0B0B0B0B);
}

static inline Vector vector_copy(Vector source, Vector under) {
    (void)under;
    return source;
}

// `color` over `under`, faded by a byte of coverage for each lane.
static inline Vector vector_stencil(Vector color, const uint8_t *coverage, Vector under) {
    return vector_over(vector_fade(color, widen(coverage)), under);
}

static void normal(const Blit *blit) {
    each_vector(*blit, vector_over);
}

static void add(const Blit *blit) {
    each_vector(*blit, vector_add);
}

static void multiply(const Blit *blit) {
    each_vector(*blit, vector_multiply);
}

static void screen(const Blit *blit) {
    each_vector(*blit, vector_screen);
}

static void mask(const Blit *blit) {
    each_vector(*blit, vector_mask);
}

static void erase(const Blit *blit) {
    each_vector(*blit, vector_erase);
}

static void modulate(const Blit *blit) {
    each_vector(*blit, vector_modulate);
}

static void whiten(Pixel *pixels, int count) {
    each_vector((Blit){pixels, pixels, .width = count, .rows = 1}, vector_whiten);
}

static void copy(const Blit *blit) {
    each_vector(*blit, vector_copy);
}

static void fill(Pixel *out, int count, Pixel pixel) {
    for (int i = 0; i < count; i += LANES) {
        store(out + i, splat(pixel));
    }
}

static void tint(Pixel *pixels, int count, Pixel by) {
    for (int i = 0; i < count; i += LANES) {
        store(pixels + i, times(load(pixels + i), evens(splat(by)), odds(splat(by))));
    }
}
