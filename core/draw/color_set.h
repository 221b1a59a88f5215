// A few distinct pixels, kept in ascending order. Zero is empty.
#pragma once

#include "core/draw/color.h"

enum { COLOR_SET_MOST = 255 }; // With one more, they fit a palette.

typedef struct ColorSet {
    int count;
    Pixel colors[COLOR_SET_MOST];
} ColorSet;

// False if it is new and there is no room.
bool color_set_add(ColorSet *set, Pixel color);
