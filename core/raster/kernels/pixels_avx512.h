// The arithmetic of sixteen pixels.
#pragma once

#include "core/raster/kernels/kernels.h"

#include <immintrin.h>

typedef __m512i Pixels;

static inline Pixels load16(const void *from) {
    return _mm512_loadu_si512(from);
}

static inline void store16(void *to, Pixels pixels) {
    _mm512_storeu_si512(to, pixels);
}

static inline Pixels splat16(uint32_t value) {
    return _mm512_set1_epi32((int)value);
}

static inline Pixels lane_numbers16(void) {
    return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

// `count` is not negative, and may be more than 16.
static inline __mmask16 first_lanes16(int count) {
    return (__mmask16)_bzhi_u32(0xFFFF, count < BLOCK ? (unsigned)count : BLOCK);
}

static inline Pixels even16(Pixels pixels) {
    return _mm512_and_si512(pixels, splat16(0x00FF00FF));
}

static inline Pixels odd16(Pixels pixels) {
    return _mm512_srli_epi16(pixels, 8);
}

// In both halves of each lane.
static inline Pixels alpha16(Pixels pixels) {
    return _mm512_shuffle_epi8(pixels,
                               _mm512_set4_epi32(0x800F800F, 0x800B800B, 0x80078007, 0x80038003));
}

// Pixels from their even and odd channels times 255, rounded as color_scale does.
static inline Pixels join16(Pixels even, Pixels odd) {
    const Pixels half = _mm512_set1_epi16(128), reciprocal = _mm512_set1_epi16(257);
    even = _mm512_mulhi_epu16(_mm512_add_epi16(even, half), reciprocal);
    odd = _mm512_mulhi_epu16(_mm512_add_epi16(odd, half), reciprocal);
    return _mm512_or_si512(even, _mm512_slli_epi16(odd, 8));
}

static inline Pixels times16(Pixels pixels, Pixels even_factors, Pixels odd_factors) {
    return join16(_mm512_mullo_epi16(even16(pixels), even_factors),
                  _mm512_mullo_epi16(odd16(pixels), odd_factors));
}

static inline Pixels over16(Pixels source, Pixels under) {
    Pixels rest = alpha16(~source);
    return _mm512_add_epi32(source, times16(under, rest, rest));
}

// The bytes WEIGHT_ONE - weight and weight, twice, for multiplying pairs of channels.
static inline Pixels weight_pairs16(Pixels weights) {
    return _mm512_add_epi32(_mm512_mullo_epi32(weights, splat16(0x00FF00FF)), splat16(0x00800080));
}

// A weight can be 128 and has to be the unsigned factor, so channels are moved to -128..127.
static inline Pixels toggle_sign16(Pixels pixels) {
    return _mm512_xor_si512(pixels, splat16(0x80808080));
}

// Pixels from signed channels times WEIGHT_ONE, in the order that unpacking leaves.
static inline Pixels pack_weighted16(Pixels low, Pixels high) {
    const Pixels one = _mm512_set1_epi16(1 << (15 - WEIGHT_BITS));
    return toggle_sign16(
        _mm512_packs_epi16(_mm512_mulhrs_epi16(low, one), _mm512_mulhrs_epi16(high, one)));
}

static inline Pixels mix16(Pixels a, Pixels b, Pixels pairs) {
    a = toggle_sign16(a);
    b = toggle_sign16(b);
    return pack_weighted16(
        _mm512_maddubs_epi16(_mm512_unpacklo_epi32(pairs, pairs), _mm512_unpacklo_epi8(a, b)),
        _mm512_maddubs_epi16(_mm512_unpackhi_epi32(pairs, pairs), _mm512_unpackhi_epi8(a, b)));
}
