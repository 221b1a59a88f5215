#include "core/raster/kernels/avx/average.h"
#include "core/raster/kernels/scale_vector.h"

// When a picture is enlarged, a vector's texels lie in one window, and need no gather.
static void pick(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets) {
    for (int i = 0; i < count; i += LANES) {
        int start = offsets[i] < offsets[i + LANES - 1] ? offsets[i] : offsets[i + LANES - 1];
        start = start > length - LANES ? length - LANES : start;
        Vector wanted = load(offsets + i), within = _mm256_sub_epi32(wanted, splat(start));
        if (start >= 0 && _mm256_testz_si256(within, splat(-LANES))) {
            store(out + i, _mm256_permutevar8x32_epi32(load(texels + start), within));
        } else {
            store(out + i,
                  _mm256_mask_i32gather_epi32(splat(0), (const int *)texels, wanted, ~wanted, 4));
        }
    }
}

const ScaleKernels SCALE_AVX2 = {pick, mix, mix_evenly, accumulate, average, stretch};
