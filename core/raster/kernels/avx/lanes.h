// The single steps that core/raster/kernels/vector.h builds on, for AVX2 or AVX-512: whichever the
// including file is built for.
#pragma once

#include "core/raster/kernels/vector_types.h"

#include <stdint.h>
#include <string.h>

// A byte for each lane.
static inline Vector widen(const void *bytes) {
    __m128i narrow = {0};
    memcpy(&narrow, bytes, sizeof(Vector) / 4);
    return V(cvtepu8_epi32)(narrow);
}

// The same 128 bits in every four lanes.
static inline Vector repeat_halves(uint64_t first, uint64_t second) {
    return BROADCAST_128(_mm_set_epi64x((long long)second, (long long)first));
}

// Of the first `count` lanes, which is not negative and may be more than there are.
static inline unsigned first_lanes(int count) {
    enum { ALL = sizeof(Vector) / 4 };
    return _bzhi_u32(~0U, count < ALL ? (unsigned)count : ALL);
}

static inline __m128i load_four(const uint32_t *from) {
    return _mm_loadu_si128((const __m128i *)from);
}

// - lanes_greater has a bit for each lane: whether `a` is greater than `b`, both signed.
// - load_first and store_first touch `count` lanes, which are fewer than there are.
// - load_fours fills every four lanes from `items` at an offset: the first in every four.
// - store_truncated writes each double as an int32_t.
#ifdef __AVX512F__

static inline unsigned lanes_greater(Vector a, Vector b) {
    return _mm512_cmpgt_epi32_mask(a, b);
}

static inline Vector load_first(const uint32_t *from, int count) {
    return _mm512_maskz_loadu_epi32((__mmask16)_bzhi_u32(~0U, (unsigned)count), from);
}

static inline void store_first(uint32_t *to, int count, Vector lanes) {
    _mm512_mask_storeu_epi32(to, (__mmask16)_bzhi_u32(~0U, (unsigned)count), lanes);
}

static inline Vector load_fours(const uint32_t *items, const int32_t *offsets) {
    Vector fours = _mm512_broadcast_i32x4(load_four(items + offsets[0]));
    fours = _mm512_inserti32x4(fours, load_four(items + offsets[4]), 1);
    fours = _mm512_inserti32x4(fours, load_four(items + offsets[8]), 2);
    return _mm512_inserti32x4(fours, load_four(items + offsets[12]), 3);
}

#else

static inline unsigned lanes_greater(Vector a, Vector b) {
    return (unsigned)_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(a, b));
}

static inline Vector mask_of_first(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

static inline Vector load_first(const uint32_t *from, int count) {
    return _mm256_maskload_epi32((const int *)from, mask_of_first(count));
}

static inline void store_first(uint32_t *to, int count, Vector lanes) {
    _mm256_maskstore_epi32((int *)to, mask_of_first(count), lanes);
}

static inline Vector load_fours(const uint32_t *items, const int32_t *offsets) {
    return _mm256_set_m128i(load_four(items + offsets[4]), load_four(items + offsets[0]));
}

#endif

static inline void store_truncated(int32_t *to, Doubles values) {
    __auto_type whole = V(cvttpd_epi32)(values);
    memcpy(to, &whole, sizeof whole);
}

// Each 16 bits, shifted by a count from 0 to 16.

static inline Vector words_left(Vector words, int count) {
    return V(sll_epi16)(words, _mm_cvtsi32_si128(count));
}

static inline Vector words_right(Vector words, int count) {
    return V(srl_epi16)(words, _mm_cvtsi32_si128(count));
}

// Each 16 bits, which are at most 255 squared, divided by 255 and rounded.
static inline Vector words_by_255(Vector words) {
    return V(mulhi_epu16)(V(add_epi16)(words, V(set1_epi16)(128)), V(set1_epi16)(257));
}
