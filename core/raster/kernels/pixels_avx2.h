// The arithmetic of eight pixels. pixels_avx512.h explains each step.
#pragma once

#include "core/raster/kernels/kernels.h"

#include <immintrin.h>

typedef __m256i Pixels;

static inline Pixels load8(const void *from) {
    return _mm256_loadu_si256(from);
}

static inline void store8(void *to, Pixels pixels) {
    _mm256_storeu_si256(to, pixels);
}

static inline Pixels splat8(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

static inline Pixels lane_numbers8(void) {
    return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
}

static inline Pixels widen8(const void *bytes) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes));
}

// The top bit of each lane.
static inline unsigned signs8(Pixels lanes) {
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

// The reverse, from the low 8 bits of `mask`, with each lane all ones or all zeros.
static inline Pixels lanes_of8(unsigned mask) {
    const Pixels bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_cmpeq_epi32(splat8(mask) & bits, bits);
}

static inline unsigned opaque8(Pixels pixels) {
    return signs8(_mm256_cmpeq_epi8(pixels, splat8(COLOR_WHITE)));
}

static inline Pixels even8(Pixels pixels) {
    return _mm256_and_si256(pixels, splat8(0x00FF00FF));
}

static inline Pixels odd8(Pixels pixels) {
    return _mm256_srli_epi16(pixels, 8);
}

static inline Pixels alpha8(Pixels pixels) {
    __m128i order =
        _mm_set_epi32((int)0x800F800F, (int)0x800B800B, (int)0x80078007, (int)0x80038003);
    return _mm256_shuffle_epi8(pixels, _mm256_broadcastsi128_si256(order));
}

static inline Pixels join8(Pixels even, Pixels odd) {
    const Pixels half = _mm256_set1_epi16(128), reciprocal = _mm256_set1_epi16(257);
    even = _mm256_mulhi_epu16(_mm256_add_epi16(even, half), reciprocal);
    odd = _mm256_mulhi_epu16(_mm256_add_epi16(odd, half), reciprocal);
    return _mm256_or_si256(even, _mm256_slli_epi16(odd, 8));
}

static inline Pixels times8(Pixels pixels, Pixels even_factors, Pixels odd_factors) {
    return join8(_mm256_mullo_epi16(even8(pixels), even_factors),
                 _mm256_mullo_epi16(odd8(pixels), odd_factors));
}

static inline Pixels over8(Pixels source, Pixels under) {
    Pixels rest = alpha8(~source);
    return _mm256_add_epi32(source, times8(under, rest, rest));
}

static inline Pixels weight_pairs8(Pixels weights) {
    return _mm256_add_epi32(_mm256_mullo_epi32(weights, splat8(0x00FF00FF)), splat8(0x00800080));
}

static inline Pixels toggle_sign8(Pixels pixels) {
    return _mm256_xor_si256(pixels, splat8(0x80808080));
}

static inline Pixels pack_weighted8(Pixels low, Pixels high) {
    const Pixels one = _mm256_set1_epi16(1 << (15 - WEIGHT_BITS));
    return toggle_sign8(
        _mm256_packs_epi16(_mm256_mulhrs_epi16(low, one), _mm256_mulhrs_epi16(high, one)));
}

static inline Pixels mix8(Pixels a, Pixels b, Pixels pairs) {
    a = toggle_sign8(a);
    b = toggle_sign8(b);
    return pack_weighted8(
        _mm256_maddubs_epi16(_mm256_unpacklo_epi32(pairs, pairs), _mm256_unpacklo_epi8(a, b)),
        _mm256_maddubs_epi16(_mm256_unpackhi_epi32(pairs, pairs), _mm256_unpackhi_epi8(a, b)));
}
