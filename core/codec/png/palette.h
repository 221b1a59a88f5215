// Finds out whether pixels fit a palette, and turns them into indices.
#pragma once

#include "core/draw/color.h"

#include <stddef.h>

enum { PALETTE_MOST = 256 };

typedef struct Palette {
    size_t count;
    Pixel colors[PALETTE_MOST];
} Palette;

// Lists the colours of `pixels` as they first appear, and writes each pixel's place in that list.
// Neither has gaps between its rows. False, and soon, if there are too many colours.
bool palette_index(Palette *palette, const Pixel *pixels, size_t width, size_t height,
                   uint8_t *indices);

// Adds the colours that the `sorted` palette lacks. False if they do not all fit.
bool palette_merge(Palette *sorted, const Pixel *colors, size_t count);

// Changes `indices` into the `count` `colors` to indices into `sorted`, which has them all.
void palette_remap(const Palette *sorted, const Pixel *colors, size_t count, uint8_t *indices,
                   size_t size);
