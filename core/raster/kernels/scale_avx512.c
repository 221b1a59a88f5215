#include "core/raster/kernels/pixels_avx512.h"

// When a picture is enlarged, a block's texels lie in one window, and need no gather.
static void pick(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets) {
    __mmask16 window = first_lanes16(length);
    int last_start = length > BLOCK ? length - BLOCK : 0;
    for (int i = 0; i < count; i += BLOCK) {
        int start = offsets[i] < offsets[i + BLOCK - 1] ? offsets[i] : offsets[i + BLOCK - 1];
        start = start < 0 ? 0 : start > last_start ? last_start : start;
        Pixels wanted = load16(offsets + i), within = _mm512_sub_epi32(wanted, splat16(start));
        if (!_mm512_cmpge_epu32_mask(within, splat16(BLOCK))) {
            store16(out + i, _mm512_permutexvar_epi32(
                                 within, _mm512_maskz_loadu_epi32(window, texels + start)));
        } else {
            Pixels clear = _mm512_setzero_si512();
            store16(out + i, _mm512_mask_i32gather_epi32(
                                 clear, _mm512_cmpge_epi32_mask(wanted, clear), wanted, texels, 4));
        }
    }
}

static inline Pixels widen16(const void *bytes) {
    return _mm512_cvtepu8_epi32(_mm_loadu_si128(bytes));
}

static void mix(Pixel *out, int count, const Pixel *a, const Pixel *b, const uint8_t *weights) {
    for (int i = 0; i < count; i += BLOCK) {
        store16(out + i, mix16(load16(a + i), load16(b + i), weight_pairs16(widen16(weights + i))));
    }
}

static void mix_evenly(Pixel *out, int count, const Pixel *a, const Pixel *b, int weight) {
    Pixels pairs = weight_pairs16(splat16(weight));
    for (int i = 0; i < count; i += BLOCK) {
        store16(out + i, mix16(load16(a + i), load16(b + i), pairs));
    }
}

static void accumulate(uint32_t *sums, int count, const Pixel *pixels, int weight) {
    for (int i = 0; i < count; i += 4, sums += 16) {
        Pixels weighted = _mm512_madd_epi16(widen16(pixels + i), splat16(weight));
        store16(sums, _mm512_add_epi32(load16(sums), weighted));
    }
}

// A pixel's four sums fill no more than the narrower vector.
static void average(Pixel *out, const uint32_t *sums, Shrink shrink, int total) {
    SCALE_AVX2.average(out, sums, shrink, total);
}

const ScaleKernels SCALE_AVX512 = {pick, mix, mix_evenly, accumulate, average};
