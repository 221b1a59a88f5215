#include "core/raster/kernels/avx/average.h"
#include "core/raster/kernels/scale_vector.h"

// When a picture is enlarged, a vector's texels lie in one window, and need no gather.
static void pick(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets) {
    __mmask16 window = (__mmask16)first_lanes(length);
    int last_start = length > LANES ? length - LANES : 0;
    for (int i = 0; i < count; i += LANES) {
        int start = offsets[i] < offsets[i + LANES - 1] ? offsets[i] : offsets[i + LANES - 1];
        start = start < 0 ? 0 : start > last_start ? last_start : start;
        Vector wanted = load(offsets + i), within = _mm512_sub_epi32(wanted, splat(start));
        if (!_mm512_cmpge_epu32_mask(within, splat(LANES))) {
            store(out + i, _mm512_permutexvar_epi32(
                               within, _mm512_maskz_loadu_epi32(window, texels + start)));
        } else {
            __mmask16 present = _mm512_cmpge_epi32_mask(wanted, splat(0));
            store(out + i, _mm512_mask_i32gather_epi32(splat(0), present, wanted, texels, 4));
        }
    }
}

const ScaleKernels SCALE_AVX512 = {pick, mix, mix_evenly, accumulate, average, stretch};
