#include "core/raster/kernels/kernels.h"

static void mark(const Marks *row, const Pixel *pixels, int count) {
    for (int block = 0; block < whole_blocks(count); block++) {
        unsigned ink = 0, solid = 0;
        for (int i = 0, x = block * BLOCK; i < BLOCK && x < count; i++, x++) {
            ink |= (unsigned)(pixels[x] != COLOR_CLEAR) << i;
            solid |= (unsigned)(pixels[x] >= COLOR_BLACK) << i;
        }
        row->ink[block * row->pitch] = (uint16_t)ink;
        row->solid[block * row->pitch] = (uint16_t)solid;
    }
}

static RowSet rows_of(const uint16_t *open) {
    RowSet rows = 0;
    for (int row = 0; row < STRIP_ROWS; row++) {
        rows |= (RowSet)(open[row] != 0) << row;
    }
    return rows;
}

static inline uint16_t shifted(const uint16_t *marks, ptrdiff_t pitch, int shift) {
    return (uint16_t)(marks[0] << shift | marks[-pitch] >> (BLOCK - shift));
}

static RowSet occlude(Cover *cover, const Occluder *occluder) {
    Marks marks = occluder->marks;
    int shift = occluder->shift;
    uint16_t open[STRIP_ROWS] = {0};
    for (int i = 0; i < occluder->block_count; i++) {
        uint16_t *restrict column = cover->blocks[occluder->first_block + i];
        for (int row = 0; row < STRIP_ROWS; row++) {
            ptrdiff_t at = i * marks.pitch + row;
            open[row] |= shifted(marks.ink + at, marks.pitch, shift) & ~column[row];
            column[row] |= shifted(marks.solid + at, marks.pitch, shift);
        }
    }
    return rows_of(open);
}

static RowSet rectangle(Cover *cover, int left, int right, RowSet hides) {
    uint16_t open[STRIP_ROWS] = {0}, hidden[STRIP_ROWS];
    for (int row = 0; row < STRIP_ROWS; row++) {
        hidden[row] = hides >> row & 1 ? UINT16_MAX : 0;
    }
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        uint16_t mask = (uint16_t)block_mask(block * BLOCK, left, right);
        for (int row = 0; row < STRIP_ROWS; row++) {
            open[row] |= mask & ~cover->blocks[block][row];
            cover->blocks[block][row] |= mask & hidden[row];
        }
    }
    return rows_of(open);
}

const CoverKernels COVER_SCALAR = {mark, occlude, rectangle};
