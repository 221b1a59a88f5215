#include "core/raster/kernels/blur_vector.h"

static inline __m128i narrow_cell(const BlurCell *cell) {
    return _mm512_cvtepi32_epi8(rounded_part(cell, 0));
}

const BlurKernels BLUR_AVX512 = {spread, box, gather};
