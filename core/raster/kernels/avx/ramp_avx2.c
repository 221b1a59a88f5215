#include "core/raster/kernels/ramp_vector.h"

static inline Floats floors(Floats values) {
    return _mm256_floor_ps(values);
}

static inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

static inline unsigned lanes_less(Floats a, Floats b) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

const RampKernels RAMP_AVX2 = {positions, colors, modulate};
