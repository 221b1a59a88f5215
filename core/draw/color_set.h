// A few distinct pixels: as many as a PNG's palette holds.
#pragma once

#include "core/draw/color.h"

#include <stddef.h>

enum { COLOR_SET_MOST = 256 };

// Zero is empty.
typedef struct ColorSet {
    size_t count;
    Pixel colors[COLOR_SET_MOST];
} ColorSet;

// These take a set that is in ascending order, and keep it so.
size_t color_set_place(const ColorSet *set, Pixel color); // Where it is, or belongs.
bool color_set_add(ColorSet *set, Pixel color); // False if it is new and there is no room.
