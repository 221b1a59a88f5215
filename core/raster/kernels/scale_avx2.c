#include "core/raster/kernels/pixels_avx2.h"

// When a picture is enlarged, a vector's texels lie in one window, and need no gather.
static void pick(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets) {
    for (int i = 0; i < count; i += 8) {
        int start = offsets[i] < offsets[i + 7] ? offsets[i] : offsets[i + 7];
        start = start > length - 8 ? length - 8 : start;
        Pixels wanted = load8(offsets + i), within = _mm256_sub_epi32(wanted, splat8(start));
        if (start >= 0 && _mm256_testz_si256(within, splat8(~7U))) {
            store8(out + i, _mm256_permutevar8x32_epi32(load8(texels + start), within));
        } else {
            store8(out + i, _mm256_mask_i32gather_epi32(_mm256_setzero_si256(), (const int *)texels,
                                                        wanted, ~wanted, 4));
        }
    }
}

static void mix(Pixel *out, int count, const Pixel *a, const Pixel *b, const uint8_t *weights) {
    for (int i = 0; i < count; i += 8) {
        store8(out + i, mix8(load8(a + i), load8(b + i), weight_pairs8(widen8(weights + i))));
    }
}

static void mix_evenly(Pixel *out, int count, const Pixel *a, const Pixel *b, int weight) {
    Pixels pairs = weight_pairs8(splat8(weight));
    for (int i = 0; i < count; i += 8) {
        store8(out + i, mix8(load8(a + i), load8(b + i), pairs));
    }
}

static void accumulate(uint32_t *sums, int count, const Pixel *pixels, int weight) {
    for (int i = 0; i < count; i += 2, sums += 8) {
        Pixels weighted = _mm256_madd_epi16(widen8(pixels + i), splat8(weight));
        store8(sums, _mm256_add_epi32(load8(sums), weighted));
    }
}

static inline __m256d weigh(const uint32_t *sums, int weight) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128((const __m128i *)sums)) * _mm256_set1_pd(weight);
}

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

const ScaleKernels SCALE_AVX2 = {pick, mix, mix_evenly, accumulate, average};
