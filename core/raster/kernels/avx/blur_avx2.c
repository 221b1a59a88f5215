#include "core/raster/kernels/blur_vector.h"

static inline Vector widen_part(CellPixels pixels, int part) {
    return _mm256_cvtepu8_epi32(part ? _mm_srli_si128((__m128i)pixels, 8) : (__m128i)pixels);
}

static inline CellPixels narrow_cell(const BlurCell *cell) {
    Vector words = _mm256_packus_epi32(rounded_part(cell, 0), rounded_part(cell, 1));
    __m128i bytes =
        _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return (CellPixels)_mm_shuffle_epi32(bytes, 0xD8); // Packing has swapped the middle two pixels.
}

const BlurKernels BLUR_AVX2 = {spread, box, gather};
