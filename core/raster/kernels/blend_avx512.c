#include "core/raster/kernels/blend_vector.h"

static inline void each_vector(Transfer transfer, Vector (*blend)(Vector source, Vector under)) {
    int last = (transfer.width - 1) & -LANES;
    __mmask16 tail = (__mmask16)first_lanes(transfer.width - last);
    while (transfer.rows) {
        size_t row = (size_t)row_take(&transfer.rows);
        Pixel *to = transfer.to + row * transfer.to_stride;
        const Pixel *from = transfer.from + row * transfer.from_stride;
        for (int x = 0; x < last; x += LANES) {
            store(to + x, blend(load(from + x), load(to + x)));
        }
        _mm512_mask_storeu_epi32(to + last, tail,
                                 blend(_mm512_maskz_loadu_epi32(tail, from + last),
                                       _mm512_maskz_loadu_epi32(tail, to + last)));
    }
}

static inline Vector running_sums(Vector lanes) {
    lanes = _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, splat(0), 15));
    lanes = _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, splat(0), 14));
    lanes = _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, splat(0), 12));
    return _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, splat(0), 8));
}

static inline Vector last_lane(Vector lanes) {
    return _mm512_permutexvar_epi32(splat(LANES - 1), lanes);
}

const BlendKernels BLEND_AVX512 = {{normal, add, multiply, screen, copy}, fill, tint, shade};
