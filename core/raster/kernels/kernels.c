#include "core/raster/kernels/kernels.h"

static const Kernels KERNELS[CPU_LEVEL_COUNT] = {
    [CPU_SCALAR] = {&BLEND_SCALAR, &SCALE_SCALAR, &COVER_SCALAR, &TURN_SCALAR, &BLUR_SCALAR,
                    &RAMP_SCALAR, &OUTLINE_SCALAR, &ROUNDED_SCALAR},
#ifdef __x86_64__
    [CPU_AVX2] = {&BLEND_AVX2, &SCALE_AVX2, &COVER_AVX2, &TURN_AVX2, &BLUR_AVX2, &RAMP_AVX2,
                  &OUTLINE_AVX2, &ROUNDED_AVX2},
    [CPU_AVX512] = {&BLEND_AVX512, &SCALE_AVX512, &COVER_AVX512, &TURN_AVX512, &BLUR_AVX512,
                    &RAMP_AVX512, &OUTLINE_AVX512, &ROUNDED_AVX512},
#elif defined(__aarch64__)
    [CPU_NEON] = {&BLEND_NEON, &SCALE_NEON, &COVER_NEON, &TURN_NEON, &BLUR_NEON, &RAMP_NEON,
                  &OUTLINE_NEON, &ROUNDED_NEON},
#endif
};

const Kernels *kernels_for(CpuLevel level) {
    return &KERNELS[level];
}
