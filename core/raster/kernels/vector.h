// Pixel arithmetic on the widest vectors that the including file is built for.
//
// What AVX2 and AVX-512 do alike is written once, here and in each group's GROUP_vector.h. The file
// of an instruction set adds the steps that it does in its own way.
#pragma once

#include "core/raster/kernels/kernels.h"

#include <immintrin.h>
#include <string.h>

#ifdef __AVX512F__
typedef __m512i Vector;
typedef __m512 Floats;
typedef __m512d Doubles;
#define V(intrinsic) _mm512_##intrinsic
#define BROADCAST_128 _mm512_broadcast_i32x4
#else
typedef __m256i Vector;
typedef __m256 Floats;
typedef __m256d Doubles;
#define V(intrinsic) _mm256_##intrinsic
#define BROADCAST_128 _mm256_broadcastsi128_si256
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

// A byte for each lane.
static inline Vector widen(const void *bytes) {
    __m128i narrow = {0};
    memcpy(&narrow, bytes, LANES);
    return V(cvtepu8_epi32)(narrow);
}

static inline Vector lane_numbers(void) {
    return widen((const uint8_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

// Rearranges the bytes of every four pixels. An index of 128 gives 0.
static inline Vector shuffle_bytes(Vector pixels, uint64_t first_half, uint64_t second_half) {
    __m128i order = _mm_set_epi64x((long long)second_half, (long long)first_half);
    return V(shuffle_epi8)(pixels, BROADCAST_128(order));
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
    const Vector half = V(set1_epi16)(128), reciprocal = V(set1_epi16)(257);
    even = V(mulhi_epu16)(V(add_epi16)(even, half), reciprocal);
    odd = V(mulhi_epu16)(V(add_epi16)(odd, half), reciprocal);
    return even | V(slli_epi16)(odd, 8);
}

static inline Vector times(Vector pixels, Vector even_factors, Vector odd_factors) {
    return join(V(mullo_epi16)(evens(pixels), even_factors),
                V(mullo_epi16)(odds(pixels), odd_factors));
}

static inline Vector vector_over(Vector source, Vector under) {
    Vector rest = alphas(~source);
    return V(add_epi32)(source, times(under, rest, rest));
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

// A bit for each lane: whether `a` is greater than `b`, both signed.
static inline unsigned lanes_greater(Vector a, Vector b) {
#ifdef __AVX512F__
    return _mm512_cmpgt_epi32_mask(a, b);
#else
    return (unsigned)_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(a, b));
#endif
}

static inline unsigned lanes_opaque(Vector pixels) {
    return lanes_greater(V(srli_epi32)(pixels, 24), splat(254));
}

// Of the first `count` lanes, which is not negative and may be more than there are.
static inline unsigned first_lanes(int count) {
    return _bzhi_u32(~0U, count < LANES ? (unsigned)count : LANES);
}
