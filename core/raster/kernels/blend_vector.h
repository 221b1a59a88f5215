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

static inline Vector shaded(Vector color, Vector sums) {
    Vector coverage = V(min_epu32)(V(abs_epi32)(sums), splat(FULL_COVERAGE));
    // Times 255 and rounded, the alpha is the third byte.
    Vector scaled = V(sub_epi32)(V(slli_epi32)(coverage, 8), coverage);
    Vector alpha = shuffle_bytes(V(add_epi32)(scaled, splat(FULL_COVERAGE / 2)), 0x8006800680028002,
                                 0x800E800E800A800A);
    return times(color, alpha, alpha);
}

// Shades a vector of cells and clears them. `carry` is the sum of all before them, in every lane.
static inline Vector shade_cells(Vector color, uint32_t *cells, Vector *carry) {
    Vector sums = running_sums(load(cells)), pixels = shaded(color, V(add_epi32)(sums, *carry));
    store(cells, splat(0));
    *carry = V(add_epi32)(*carry, last_lane(sums));
    return pixels;
}

static void shade(Pixel *out, int count, uint32_t *cells, Pixel color) {
    Vector carry = splat(0);
    for (int i = 0; i < count; i += LANES) {
        store(out + i, shade_cells(splat(color), cells + i, &carry));
    }
}

static inline bool is_zero(Vector lanes) {
    return !lanes_greater(V(min_epu32)(lanes, splat(1)), splat(0));
}

// Lays one colour from column `x` for as long as whole vectors of cells are 0. Returns the column
// at which that ends.
static inline int lay_even_run(Pixel *to, const uint32_t *cells, int x, int width, Vector source) {
    bool is_clear = is_zero(source);
    for (; x + LANES <= width && is_zero(load(cells + x)); x += LANES) {
        if (!is_clear) {
            lay_over(to + x, LANES, source);
        }
    }
    return x;
}

static void shade_over(const Blit *wanted, Pixel color) {
    enum { WIDE = 96 }; // In narrower rows, looking for runs costs more than it saves.
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *to = (Pixel *)blit.to + row * blit.to_stride;
        uint32_t *cells = (uint32_t *)blit.from + row * blit.from_stride;
        Vector carry = splat(0);
        for (int x = 0; x < blit.width; x += LANES) {
            if (blit.width >= WIDE && is_zero(load(cells + x))) {
                x = lay_even_run(to, cells, x, blit.width - 1, shaded(splat(color), carry));
            }
            lay_over(to + x, blit.width - x, shade_cells(splat(color), cells + x, &carry));
        }
    }
}
