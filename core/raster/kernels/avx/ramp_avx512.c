#include "core/raster/kernels/ramp_vector.h"

static inline Floats floors(Floats values) {
    return _mm512_floor_ps(values);
}

static inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), otherwise, then);
}

static inline unsigned lanes_less(Floats a, Floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

const RampKernels RAMP_AVX512 = {positions, colors, modulate};
