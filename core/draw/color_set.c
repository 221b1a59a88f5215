#include "core/draw/color_set.h"

#include <string.h>

size_t colors_below(const Pixel *sorted, size_t count, Pixel color) {
    size_t at = 0;
    for (size_t step = 256; step; step /= 2) {
        at += at + step <= count && sorted[at + step - 1] < color ? step : 0;
    }
    return at;
}

bool colors_insert(Pixel *sorted, size_t *count, size_t most, Pixel color) {
    size_t at = colors_below(sorted, *count, color);
    if (at < *count && sorted[at] == color) {
        return true;
    }
    if (*count == most) {
        return false;
    }
    memmove(&sorted[at + 1], &sorted[at], ((*count)++ - at) * sizeof color);
    sorted[at] = color;
    return true;
}
