#include "core/raster/kernels/blend_vector.h"

static inline void each_vector(Transfer transfer, Vector (*blend)(Vector source, Vector under)) {
    int last = transfer.width - LANES;
    Vector narrow = _mm256_cmpgt_epi32(splat(transfer.width), lane_numbers());
    while (transfer.rows) {
        size_t row = (size_t)row_take(&transfer.rows);
        int *to = (int *)transfer.to + row * transfer.to_stride;
        const int *from = (const int *)transfer.from + row * transfer.from_stride;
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
static inline void lay_columns(Transfer transfer, int x, size_t size) {
    while (transfer.rows) {
        size_t row = (size_t)row_take(&transfer.rows);
        uint8_t *to = (uint8_t *)transfer.to + row * transfer.to_stride + x;
        __m128i source = {0}, under = {0};
        memcpy(&source, (const uint8_t *)transfer.from + row * transfer.from_stride + x, size);
        memcpy(&under, to, size);
        source |= under & _mm_cmpeq_epi8(source, _mm_setzero_si128());
        memcpy(to, &source, size);
    }
}

static void lay_indices(const Transfer *transfer) {
    int width = transfer->width;
    if (width < 8) {
        BLEND_SCALAR.transfer[OP_INDEX](transfer);
    } else if (width < 16) {
        lay_columns(*transfer, 0, 8);
        lay_columns(*transfer, width - 8, 8);
    } else {
        for (int x = 0; x < width; x += 16) {
            lay_columns(*transfer, x < width - 16 ? x : width - 16, 16);
        }
    }
}

static inline Vector running_sums(Vector lanes) {
    lanes = _mm256_add_epi32(lanes, _mm256_slli_si256(lanes, 4));
    lanes = _mm256_add_epi32(lanes, _mm256_slli_si256(lanes, 8));
    Vector totals = _mm256_shuffle_epi32(lanes, 0xFF); // Of each half; the low one's moves up.
    return _mm256_add_epi32(lanes, _mm256_permute2x128_si256(totals, totals, 0x08));
}

static inline Vector last_lane(Vector lanes) {
    return _mm256_permutevar8x32_epi32(lanes, splat(LANES - 1));
}

const BlendKernels BLEND_AVX2 = {
    {normal, add, multiply, screen, copy, lay_indices}, fill, tint, shade};
