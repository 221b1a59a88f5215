#include "core/raster/kernels/blend_vector.h"

static inline void each_vector(Blit blit, Vector (*blend)(Vector source, Vector under)) {
    int last = (blit.width - 1) & -LANES;
    __mmask16 tail = (__mmask16)first_lanes(blit.width - last);
    while (blit.rows) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *to = (Pixel *)blit.to + row * blit.to_stride;
        const Pixel *from = (const Pixel *)blit.from + row * blit.from_stride;
        for (int x = 0; x < last; x += LANES) {
            store(to + x, blend(load(from + x), load(to + x)));
        }
        _mm512_mask_storeu_epi32(to + last, tail,
                                 blend(_mm512_maskz_loadu_epi32(tail, from + last),
                                       _mm512_maskz_loadu_epi32(tail, to + last)));
    }
}

// Half a vector is a tile's row, and crosses fewer cache lines than a whole one.
static void lay_indices(const Blit *wanted) {
    for (int x = 0; x < wanted->width; x += 32) {
        __mmask32 inside =
            _bzhi_u32(~0U, wanted->width - x < 32 ? (unsigned)(wanted->width - x) : 32);
        for (Blit blit = *wanted; blit.rows;) {
            size_t row = (size_t)row_take(&blit.rows);
            __m256i indices = _mm256_maskz_loadu_epi8(inside, (const uint8_t *)blit.from +
                                                                  row * blit.from_stride + x);
            _mm256_mask_storeu_epi8((uint8_t *)blit.to + row * blit.to_stride + x,
                                    _mm256_test_epi8_mask(indices, indices), indices);
        }
    }
}

static void stencil(const Blit *wanted, Pixel color) {
    int last = (wanted->width - 1) & -LANES;
    __mmask16 tail = (__mmask16)first_lanes(wanted->width - last);
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *to = (Pixel *)blit.to + row * blit.to_stride;
        const uint8_t *from = (const uint8_t *)blit.from + row * blit.from_stride;
        for (int x = 0; x < last; x += LANES) {
            store(to + x, vector_stencil(splat(color), from + x, load(to + x)));
        }
        Vector under = _mm512_maskz_loadu_epi32(tail, to + last);
        _mm512_mask_storeu_epi32(to + last, tail, vector_stencil(splat(color), from + last, under));
    }
}

const BlendKernels BLEND_AVX512 = BLEND_KERNELS;
