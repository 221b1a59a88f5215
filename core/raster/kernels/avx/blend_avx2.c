#include "core/raster/kernels/blend_vector.h"

static inline void each_vector(Blit blit, Vector (*blend)(Vector source, Vector under)) {
    int last = blit.width - LANES;
    Vector narrow = _mm256_cmpgt_epi32(splat(blit.width), lane_numbers());
    while (blit.rows) {
        size_t row = (size_t)row_take(&blit.rows);
        int *to = (int *)blit.to + row * blit.to_stride;
        const int *from = (const int *)blit.from + row * blit.from_stride;
        if (last < 0) {
            _mm256_maskstore_epi32(
                to, narrow,
                blend(_mm256_maskload_epi32(from, narrow), _mm256_maskload_epi32(to, narrow)));
            continue;
        }
        // Masked stores are slow on some CPUs, so the tail overlaps the rest, and is read first.
        Vector tail = blend(load(from + last), load(to + last));
        for (int x = 0; x < last; x += LANES) {
            store(to + x, blend(load(from + x), load(to + x)));
        }
        store(to + last, tail);
    }
}

// Lays `size` indices of each row, from column `x`. Laying some twice does no harm.
static inline void lay_columns(Blit blit, int x, size_t size) {
    while (blit.rows) {
        size_t row = (size_t)row_take(&blit.rows);
        uint8_t *to = (uint8_t *)blit.to + row * blit.to_stride + x;
        __m128i source = {0}, under = {0};
        memcpy(&source, (const uint8_t *)blit.from + row * blit.from_stride + x, size);
        memcpy(&under, to, size);
        source |= under & _mm_cmpeq_epi8(source, _mm_setzero_si128());
        memcpy(to, &source, size);
    }
}

static void lay_indices(const Blit *blit) {
    int width = blit->width;
    if (width < 8) {
        BLEND_SCALAR.blit[OP_INDEX](blit);
    } else if (width < 16) {
        lay_columns(*blit, 0, 8);
        lay_columns(*blit, width - 8, 8);
    } else {
        for (int x = 0; x < width; x += 16) {
            lay_columns(*blit, x < width - 16 ? x : width - 16, 16);
        }
    }
}

static void stencil(const Blit *wanted, Pixel color) {
    int last = wanted->width - LANES;
    if (last < 0) {
        BLEND_SCALAR.stencil(wanted, color);
        return;
    }
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *to = (Pixel *)blit.to + row * blit.to_stride;
        const uint8_t *from = (const uint8_t *)blit.from + row * blit.from_stride;
        Vector tail = vector_stencil(splat(color), from + last, load(to + last));
        for (int x = 0; x < last; x += LANES) {
            store(to + x, vector_stencil(splat(color), from + x, load(to + x)));
        }
        store(to + last, tail);
    }
}

const BlendKernels BLEND_AVX2 = BLEND_KERNELS;
