// Four vectors hold a column of blocks.
#include "core/raster/kernels/pixels_avx2.h"

enum { QUARTER = STRIP_ROWS / 4 };

static inline unsigned clear8(Pixels pixels) {
    return signs8(_mm256_cmpeq_epi32(pixels, _mm256_setzero_si256()));
}

static void mark(const Marks *row, const Pixel *pixels, int count) {
    ptrdiff_t at = 0;
    for (int x = 0; x < count; x += BLOCK, at += row->pitch) {
        Pixels low = load8(pixels + x), high = load8(pixels + x + 8);
        unsigned inside = block_mask(x, 0, count);
        row->ink[at] = (uint16_t)(~(clear8(low) | clear8(high) << 8) & inside);
        row->solid[at] = (uint16_t)((opaque8(low) | opaque8(high) << 8) & inside);
    }
}

static inline RowSet rows_of(const __m256i *open) {
    RowSet shut = 0;
    for (int i = 0; i < 4; i += 2) {
        // Saturation keeps what is not 0 from becoming 0.
        __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(open[i], open[i + 1]), 0xD8);
        int zeros = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
        shut |= (RowSet)(uint32_t)zeros << (i * QUARTER);
    }
    return ~shut;
}

static inline __m256i shifted(const uint16_t *marks, ptrdiff_t pitch, int shift) {
    return _mm256_sll_epi16(load8(marks), _mm_cvtsi32_si128(shift)) |
           _mm256_srl_epi16(load8(marks - pitch), _mm_cvtsi32_si128(BLOCK - shift));
}

static RowSet imprint(Cover *cover, const Imprint *print) {
    const Imprint p = *print;
    __m256i open[4] = {0};
    for (int i = 0; i < p.block_count; i++) {
        for (int quarter = 0; quarter < 4; quarter++) {
            uint16_t *column = &cover->blocks[p.first_block + i][quarter * QUARTER];
            ptrdiff_t at = i * p.marks.pitch + quarter * QUARTER;
            __m256i covered = load8(column);
            open[quarter] |= shifted(p.marks.ink + at, p.marks.pitch, p.shift) & ~covered;
            store8(column, covered | shifted(p.marks.solid + at, p.marks.pitch, p.shift));
        }
    }
    return rows_of(open);
}

static RowSet rectangle(Cover *cover, int left, int right, RowSet hides) {
    const __m256i bits = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                           8192, 16384, INT16_MIN);
    __m256i open[4] = {0}, hidden[4];
    for (int quarter = 0; quarter < 4; quarter++) {
        __m256i rows = _mm256_set1_epi16((short)(hides >> (quarter * QUARTER)));
        hidden[quarter] = _mm256_cmpeq_epi16(rows & bits, bits);
    }
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        __m256i mask = _mm256_set1_epi16((short)block_mask(block * BLOCK, left, right));
        for (int quarter = 0; quarter < 4; quarter++) {
            uint16_t *column = &cover->blocks[block][quarter * QUARTER];
            __m256i covered = load8(column);
            open[quarter] |= mask & ~covered;
            store8(column, covered | (mask & hidden[quarter]));
        }
    }
    return rows_of(open);
}

const CoverKernels COVER_AVX2 = {mark, imprint, rectangle};
