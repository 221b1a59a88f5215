// Pixel art can be drawn straight to indices into a palette: if nothing is mixed or blended, every
// pixel has the colour of a texel, and those are known beforehand.
#pragma once

#include "core/draw/draw_list.h"

enum { INDEXING_SLOT_BITS = 13 };

// Any number of threads may share one.
typedef struct Indexing {
    // The first is the background. Some may not be in the picture, and one may repeat the first.
    ColorSet palette;
    uint64_t key; // A hash of those.
    // A perfect hash of the colours. A clear pixel has index 0, which is never drawn.
    uint32_t multiplier;
    uint8_t slots[1 << INDEXING_SLOT_BITS];
} Indexing;

// False if the finished `list` cannot be drawn this way, or not with profit.
bool indexing_prepare(Indexing *indexing, const DrawList *list);

// Each pixel is clear or one of the colours. `out` may be the memory of `pixels`.
void indexing_apply(const Indexing *indexing, uint8_t *out, const Pixel *pixels, int count);
