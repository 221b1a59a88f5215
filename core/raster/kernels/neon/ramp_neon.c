#include "core/raster/kernels/ramp_vector.h"

static inline Floats floors(Floats values) {
    return vrndmq_f32(values);
}

static inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
    return vbslq_f32(vcltq_f32(a, b), then, otherwise);
}

static inline unsigned lanes_less(Floats a, Floats b) {
    return lanes_set(vcltq_f32(a, b));
}

const RampKernels RAMP_NEON = {positions, colors, modulate};
