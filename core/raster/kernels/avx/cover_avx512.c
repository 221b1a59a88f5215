#include "core/raster/kernels/cover_vector.h"

static inline RowSet rows_with_bits(const Vector *column) {
    return (RowSet)_mm512_test_epi16_mask(column[1], column[1]) << VECTOR_ROWS |
           _mm512_test_epi16_mask(column[0], column[0]);
}

static inline Vector full_blocks(RowSet rows) {
    return _mm512_movm_epi16((__mmask32)rows);
}

const CoverKernels COVER_AVX512 = {mark, occlude, rectangle};
