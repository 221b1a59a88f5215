// Two vectors hold a column of blocks.
#include "core/raster/kernels/pixels_avx512.h"

enum { HALF = STRIP_ROWS / 2 };

static void mark(const Marks *row, const Pixel *pixels, int count) {
    ptrdiff_t at = 0;
    for (int x = 0; x < count; x += BLOCK, at += row->pitch) {
        Pixels block = _mm512_maskz_loadu_epi32(first_lanes16(count - x), pixels + x);
        row->ink[at] = _mm512_test_epi32_mask(block, block);
        row->solid[at] = _mm512_cmpge_epu32_mask(block, splat16(COLOR_BLACK));
    }
}

static inline RowSet rows_of(const __m512i *open) {
    return (RowSet)_mm512_test_epi16_mask(open[1], open[1]) << HALF |
           _mm512_test_epi16_mask(open[0], open[0]);
}

static inline __m512i shifted(const uint16_t *marks, ptrdiff_t pitch, int shift) {
    return _mm512_sll_epi16(load16(marks), _mm_cvtsi32_si128(shift)) |
           _mm512_srl_epi16(load16(marks - pitch), _mm_cvtsi32_si128(BLOCK - shift));
}

static RowSet imprint(Cover *cover, const Imprint *print) {
    const Imprint p = *print;
    __m512i open[2] = {0};
    for (int i = 0; i < p.block_count; i++) {
        for (int half = 0; half < 2; half++) {
            uint16_t *column = &cover->blocks[p.first_block + i][half * HALF];
            ptrdiff_t at = i * p.marks.pitch + half * HALF;
            __m512i covered = load16(column);
            open[half] |= shifted(p.marks.ink + at, p.marks.pitch, p.shift) & ~covered;
            store16(column, covered | shifted(p.marks.solid + at, p.marks.pitch, p.shift));
        }
    }
    return rows_of(open);
}

static RowSet rectangle(Cover *cover, int left, int right, RowSet hides) {
    __m512i open[2] = {0};
    const __m512i hidden[2] = {_mm512_movm_epi16((__mmask32)hides),
                               _mm512_movm_epi16((__mmask32)(hides >> HALF))};
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        __m512i mask = _mm512_set1_epi16((short)block_mask(block * BLOCK, left, right));
        for (int half = 0; half < 2; half++) {
            uint16_t *column = &cover->blocks[block][half * HALF];
            __m512i covered = load16(column);
            open[half] |= mask & ~covered;
            store16(column, covered | (mask & hidden[half]));
        }
    }
    return rows_of(open);
}

const CoverKernels COVER_AVX512 = {mark, imprint, rectangle};
