#include "core/raster/kernels/blur_vector.h"

static inline Vector widen_part(CellPixels pixels, int part) {
    (void)part;
    return _mm512_cvtepu8_epi32((__m128i)pixels);
}

static inline CellPixels narrow_cell(const BlurCell *cell) {
    return (CellPixels)_mm512_cvtepi32_epi8(rounded_part(cell, 0));
}

const BlurKernels BLUR_AVX512 = {spread, box, gather};
