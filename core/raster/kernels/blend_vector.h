// The blending kernels, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

// These are the instruction set's own.
static inline void each_vector(Blit blit, Vector (*blend)(Vector source, Vector under));
static inline Vector running_sums(Vector lanes);
static inline Vector last_lane(Vector lanes); // In all of them.

static inline Vector vector_add(Vector source, Vector under) {
    return V(adds_epu8)(source, under);
}

static inline Vector vector_multiply(Vector source, Vector under) {
    Vector bare = alphas(~under), rest = alphas(~source);
    Vector even = V(mullo_epi16)(evens(source), V(add_epi16)(evens(under), bare));
    Vector odd = V(mullo_epi16)(odds(source), V(add_epi16)(odds(under), bare));
    return join(V(add_epi16)(even, V(mullo_epi16)(evens(under), rest)),
                V(add_epi16)(odd, V(mullo_epi16)(odds(under), rest)));
}

static inline Vector vector_screen(Vector source, Vector under) {
    return V(add_epi32)(source, times(under, evens(~source), odds(~source)));
}

static inline Vector vector_mask(Vector source, Vector under) {
    return times(under, alphas(source), alphas(source));
}

static inline Vector vector_erase(Vector source, Vector under) {
    return vector_mask(~source, under);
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
    Vector share = shuffle_bytes(widen(coverage), 0x8004800480008000, 0x800C800C80088008);
    return vector_over(times(color, share, share), under);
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

static void shade(Pixel *out, int count, uint32_t *cells, Pixel color) {
    Vector carry = splat(0);
    for (int i = 0; i < count; i += LANES) {
        Vector sums = running_sums(load(cells + i));
        store(cells + i, splat(0));
        Vector coverage =
            V(min_epu32)(V(abs_epi32)(V(add_epi32)(sums, carry)), splat(FULL_COVERAGE));
        carry = V(add_epi32)(carry, last_lane(sums));
        // Times 255 and rounded, the alpha is the third byte.
        Vector scaled = V(sub_epi32)(V(slli_epi32)(coverage, 8), coverage);
        Vector alpha = alphas(V(slli_epi32)(V(add_epi32)(scaled, splat(FULL_COVERAGE / 2)), 8));
        store(out + i, times(splat(color), alpha, alpha));
    }
}
