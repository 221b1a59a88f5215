#include "core/raster/kernels/cover_vector.h"

static inline RowSet rows_with_bits(const Vector *column) {
    RowSet empty = 0;
    for (int i = 0; i < COLUMN_VECTORS; i += 2) {
        // Saturation keeps what is not 0 from becoming 0.
        Vector bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(column[i], column[i + 1]), 0xD8);
        int zeros = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, splat(0)));
        empty |= (RowSet)(uint32_t)zeros << (i * VECTOR_ROWS);
    }
    return ~empty;
}

static inline Vector full_blocks(RowSet rows) {
    const Vector bits = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                          8192, 16384, INT16_MIN);
    return _mm256_cmpeq_epi16(_mm256_set1_epi16((short)rows) & bits, bits);
}

const CoverKernels COVER_AVX2 = {mark, occlude, rectangle};
