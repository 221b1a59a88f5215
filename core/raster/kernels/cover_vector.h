// The covering kernels, for any width of vector. Here a vector holds one block of several rows.
#pragma once

#include "core/raster/kernels/vector.h"

enum { VECTOR_ROWS = 2 * LANES, COLUMN_VECTORS = STRIP_ROWS / VECTOR_ROWS };

// These are the instruction set's own.
static inline RowSet rows_with_bits(const Vector *column);
static inline Vector full_blocks(RowSet rows); // For the lowest VECTOR_ROWS of them.

static void mark(const Marks *row, const Pixel *pixels, int count) {
    ptrdiff_t at = 0;
    for (int x = 0; x < count; x += BLOCK, at += row->pitch) {
        unsigned ink = 0, solid = 0, inside = block_mask(x, 0, count);
        for (int i = 0; i < BLOCK; i += LANES) {
            Vector some = load(pixels + x + i);
            ink |= lanes_greater(V(min_epu32)(some, splat(1)), splat(0)) << i;
            solid |= lanes_opaque(some) << i;
        }
        row->ink[at] = (uint16_t)(ink & inside);
        row->solid[at] = (uint16_t)(solid & inside);
    }
}

static inline Vector shifted(const uint16_t *marks, ptrdiff_t pitch, int shift) {
    return words_left(load(marks), shift) | words_right(load(marks - pitch), BLOCK - shift);
}

static RowSet occlude(Cover *cover, const Occluder *occluder) {
    const Occluder p = *occluder;
    Vector open[COLUMN_VECTORS] = {0};
    for (int block = 0; block < p.block_count; block++) {
        for (int i = 0; i < COLUMN_VECTORS; i++) {
            uint16_t *column = &cover->blocks[p.first_block + block][i * VECTOR_ROWS];
            ptrdiff_t at = block * p.marks.pitch + i * VECTOR_ROWS;
            Vector covered = load(column);
            open[i] |= shifted(p.marks.ink + at, p.marks.pitch, p.shift) & ~covered;
            store(column, covered | shifted(p.marks.solid + at, p.marks.pitch, p.shift));
        }
    }
    return rows_with_bits(open);
}

static RowSet rectangle(Cover *cover, int left, int right, RowSet hides) {
    Vector open[COLUMN_VECTORS] = {0};
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        Vector mask = V(set1_epi16)((short)block_mask(block * BLOCK, left, right));
        for (int i = 0; i < COLUMN_VECTORS; i++) {
            uint16_t *column = &cover->blocks[block][i * VECTOR_ROWS];
            Vector covered = load(column);
            open[i] |= mask & ~covered;
            store(column, covered | (mask & full_blocks(hides >> (i * VECTOR_ROWS))));
        }
    }
    return rows_with_bits(open);
}
