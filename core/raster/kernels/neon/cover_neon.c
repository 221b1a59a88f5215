#include "core/raster/kernels/cover_vector.h"

static const uint16x8_t ROW_BITS = {1, 2, 4, 8, 16, 32, 64, 128};

static inline RowSet rows_with_bits(const Vector *column) {
    RowSet rows = 0;
    for (int i = 0; i < COLUMN_VECTORS; i++) {
        uint16x8_t blocks = (uint16x8_t)column[i];
        rows |= (RowSet)vaddvq_u16(vtstq_u16(blocks, blocks) & ROW_BITS) << (i * VECTOR_ROWS);
    }
    return rows;
}

static inline Vector full_blocks(RowSet rows) {
    return (Vector)vtstq_u16(vdupq_n_u16((uint16_t)rows), ROW_BITS);
}

const CoverKernels COVER_NEON = {mark, occlude, rectangle};
