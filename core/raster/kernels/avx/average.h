// The kernel that averages by area, for AVX2 and AVX-512 alike.
#pragma once

#include "core/raster/kernels/vector.h"

static inline __m256d weigh(const uint32_t *sums, int weight) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128((const __m128i *)sums)) * _mm256_set1_pd(weight);
}

// A pixel's four sums fill no more than the narrower vector.
static void average(Pixel *out, const uint32_t *sums, Shrink shrink, int total) {
    __m256d share = _mm256_set1_pd(1 / ((double)shrink.from * total));
    int unused = shrink.to;
    for (int x = 0; x < shrink.to; x++) {
        __m256d channels = _mm256_setzero_pd();
        int wanted = shrink.from;
        for (; wanted > unused; wanted -= unused, unused = shrink.to, sums += 4) {
            channels += weigh(sums, unused);
        }
        channels += weigh(sums, wanted);
        unused -= wanted;
        __m128i whole = _mm256_cvttpd_epi32(channels * share + _mm256_set1_pd(0.5));
        out[x] = (Pixel)_mm_cvtsi128_si32(_mm_shuffle_epi8(whole, _mm_set1_epi32(0x0C080400)));
    }
}
