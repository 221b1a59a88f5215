// A few distinct pixels, kept in ascending order.
#pragma once

#include "core/draw/color.h"

#include <stddef.h>

// Where `color` is, or belongs, among at most 256.
size_t colors_below(const Pixel *sorted, size_t count, Pixel color);
// False if it is new and there are `most` already.
bool colors_insert(Pixel *sorted, size_t *count, size_t most, Pixel color);

enum { COLOR_SET_MOST = 255 }; // With one more, they fit a palette.

// Zero is empty.
typedef struct ColorSet {
    size_t count;
    Pixel colors[COLOR_SET_MOST];
} ColorSet;

static inline bool color_set_add(ColorSet *set, Pixel color) {
    return colors_insert(set->colors, &set->count, COLOR_SET_MOST, color);
}
