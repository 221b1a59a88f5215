#include "core/draw/color_set.h"

#include <string.h>

size_t color_set_place(const ColorSet *set, Pixel color) {
    size_t at = 0;
    for (size_t step = COLOR_SET_MOST; step; step /= 2) {
        at += at + step <= set->count && set->colors[at + step - 1] < color ? step : 0;
    }
    return at;
}

bool color_set_add(ColorSet *set, Pixel color) {
    size_t at = color_set_place(set, color);
    if (at < set->count && set->colors[at] == color) {
        return true;
    }
    if (set->count == COLOR_SET_MOST) {
        return false;
    }
    memmove(&set->colors[at + 1], &set->colors[at], (set->count++ - at) * sizeof color);
    set->colors[at] = color;
    return true;
}
