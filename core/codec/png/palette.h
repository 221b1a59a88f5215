// Finds out whether pixels fit a palette, and turns them into indices.
#pragma once

#include "core/draw/color_set.h"

#include <stddef.h>

// Lists the colours of `pixels` as they first appear, and writes each pixel's place in that list.
// Neither has gaps between its rows. False, and soon, if there are too many colours.
bool palette_index(ColorSet *palette, const Pixel *pixels, size_t width, size_t height,
                   uint8_t *indices);

// Adds the colours that the `sorted` palette lacks. False if they do not all fit.
bool palette_merge(ColorSet *sorted, const Pixel *colors, size_t count);

// Changes `indices` into the `count` `colors` to indices into `sorted`, which has them all.
void palette_remap(const ColorSet *sorted, const Pixel *colors, size_t count, uint8_t *indices,
                   size_t size);
