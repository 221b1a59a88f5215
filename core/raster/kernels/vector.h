// Pixel arithmetic on the widest vectors that the including file is built for.
//
// What AVX2, AVX-512 and NEON do alike is written once, here and in each group's GROUP_vector.h.
// An architecture's lanes.h supplies the single steps, and the file of an instruction
// set adds the longer steps that it does in its own way.
#pragma once

#include "core/raster/kernels/kernels.h"

#ifdef __aarch64__
#include "core/raster/kernels/neon/lanes.h"
#else
#include "core/raster/kernels/avx/lanes.h"
#endif

enum { LANES = sizeof(Vector) / sizeof(Pixel) };

static inline Vector load(const void *from) {
    Vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void store(void *to, Vector vector) {
    memcpy(to, &vector, sizeof vector);
}

static inline Vector splat(uint32_t value) {
    return V(set1_epi32)((int)value);
}

static inline Vector lane_numbers(void) {
    return widen((const uint8_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

// Rearranges the bytes of every four pixels. An index of 128 gives 0.
static inline Vector shuffle_bytes(Vector pixels, uint64_t first_half, uint64_t second_half) {
    return V(shuffle_epi8)(pixels, repeat_halves(first_half, second_half));
}

// Channels are multiplied in 16 bits, red and blue apart from green and alpha.

static inline Vector evens(Vector pixels) {
    return pixels & splat(0x00FF00FF);
}

static inline Vector odds(Vector pixels) {
    return V(srli_epi16)(pixels, 8);
}

// In both halves of each lane.
static inline Vector alphas(Vector pixels) {
    return shuffle_bytes(pixels, 0x8007800780038003, 0x800F800F800B800B);
}

// Pixels from their channels times 255, rounded as color_scale does.
static inline Vector join(Vector even, Vector odd) {
    return words_by_255(even) | V(slli_epi16)(words_by_255(odd), 8);
}

static inline Vector times(Vector pixels, Vector even_factors, Vector odd_factors) {
    return join(V(mullo_epi16)(evens(pixels), even_factors),
                V(mullo_epi16)(odds(pixels), odd_factors));
}

// pixel_fade, by an alpha from 0 to 255 in each lane.
static inline Vector vector_fade(Vector pixels, Vector alpha) {
    Vector twice = shuffle_bytes(alpha, 0x8004800480008000, 0x800C800C80088008);
    return times(pixels, twice, twice);
}

static inline Vector vector_over(Vector source, Vector under) {
    Vector rest = alphas(~source);
    return V(add_epi32)(source, times(under, rest, rest));
}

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

static inline Vector vector_blend(Blend blend, Vector source, Vector under) {
    return blend == BLEND_NORMAL   ? vector_over(source, under)
           : blend == BLEND_ADD    ? vector_add(source, under)
           : blend == BLEND_SCREEN ? vector_screen(source, under)
                                   : vector_multiply(source, under);
}

// Pixels are mixed by multiplying pairs of channels with pairs of weights. A weight can be 128 and
// has to be the unsigned factor, so meanwhile the channels are moved to -128..127.

static inline Vector toggle_sign(Vector pixels) {
    return pixels ^ splat(0x80808080);
}

// The bytes WEIGHT_ONE - weight and weight, twice.
static inline Vector weight_pairs(Vector weights) {
    return V(add_epi32)(V(mullo_epi32)(weights, splat(0x00FF00FF)), splat(0x00800080));
}

// `low` has the paired channels of the first two pixels in every four, and `high` the others'.
static inline Vector mix_paired(Vector low, Vector high, Vector pairs) {
    const Vector one = V(set1_epi16)(1 << (15 - WEIGHT_BITS));
    low = V(maddubs_epi16)(V(unpacklo_epi32)(pairs, pairs), low);
    high = V(maddubs_epi16)(V(unpackhi_epi32)(pairs, pairs), high);
    return toggle_sign(V(packs_epi16)(V(mulhrs_epi16)(low, one), V(mulhrs_epi16)(high, one)));
}

static inline Vector vector_mix(Vector a, Vector b, Vector pairs) {
    a = toggle_sign(a);
    b = toggle_sign(b);
    return mix_paired(V(unpacklo_epi8)(a, b), V(unpackhi_epi8)(a, b), pairs);
}

static inline unsigned lanes_opaque(Vector pixels) {
    return lanes_greater(V(srli_epi32)(pixels, 24), splat(254));
}

static inline Floats all(float value) {
    return V(set1_ps)(value);
}

static inline Floats magnitudes(Floats values) {
    return (Floats)((Vector)values & splat(INT32_MAX));
}

// Blends `source` into the pixels at `to`, or into the first `count` if those are fewer than LANES.
static inline void lay_blended(Blend blend, Pixel *to, int count, Vector source) {
    if (count >= LANES) {
        store(to, vector_blend(blend, source, load(to)));
    } else {
        store_first(to, count, vector_blend(blend, source, load_first(to, count)));
    }
}

static inline void lay_over(Pixel *to, int count, Vector source) {
    lay_blended(BLEND_NORMAL, to, count, source);
}
