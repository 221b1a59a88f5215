#include "core/draw/color_set.h"

#include <string.h>

bool color_set_add(ColorSet *set, Pixel color) {
    int at = 0; // How many are less.
    for (int step = 128; step; step /= 2) {
        at += at + step <= set->count && set->colors[at + step - 1] < color ? step : 0;
    }
    if (at < set->count && set->colors[at] == color) {
        return true;
    }
    if (set->count == COLOR_SET_MOST) {
        return false;
    }
    memmove(&set->colors[at + 1], &set->colors[at], (size_t)(set->count++ - at) * sizeof color);
    set->colors[at] = color;
    return true;
}
