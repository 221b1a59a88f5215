#include "core/codec/png/palette.h"

#include "core/codec/png/kernels.h"

#include <string.h>

// The colour is new, or another has taken its slot.
static bool learn(Palette *palette, uint32_t *slots, Pixel color) {
    size_t index = 0;
    while (index < palette->count && palette->colors[index] != color) {
        index++;
    }
    if (index == PALETTE_MOST) {
        return false;
    }
    palette->colors[index] = color;
    palette->count += index == palette->count;
    slots[slot_of(color)] = slot_entry(color) | (uint32_t)index;
    return true;
}

bool palette_index(Palette *palette, const Pixel *pixels, size_t width, size_t height,
                   uint8_t *indices) {
    const PngKernels *kernels = png_kernels(cpu_level());
    uint32_t slots[SLOT_COUNT] = {0};
    palette->count = 0;
    for (size_t y = 0; y < height; y++, pixels += width, indices += width) {
        if (y && memcmp(pixels, pixels - width, width * sizeof *pixels) == 0) {
            memcpy(indices, indices - width, width);
            continue;
        }
        for (size_t x = 0;
             (x += kernels->look_up(slots, pixels + x, width - x, indices + x)) < width; x++) {
            if (!learn(palette, slots, pixels[x])) {
                return false;
            }
            indices[x] = (uint8_t)slots[slot_of(pixels[x])];
        }
    }
    return true;
}

// Where `color` is, or belongs.
static size_t place_in(const Palette *sorted, Pixel color) {
    size_t low = 0, high = sorted->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted->colors[middle] < color) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool palette_merge(Palette *sorted, const Pixel *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t at = place_in(sorted, colors[i]);
        if (at < sorted->count && sorted->colors[at] == colors[i]) {
            continue;
        }
        if (sorted->count == PALETTE_MOST) {
            return false;
        }
        memmove(sorted->colors + at + 1, sorted->colors + at,
                (sorted->count++ - at) * sizeof(Pixel));
        sorted->colors[at] = colors[i];
    }
    return true;
}

void palette_remap(const Palette *sorted, const Pixel *colors, size_t count, uint8_t *indices,
                   size_t size) {
    uint8_t table[PALETTE_MOST] = {0};
    for (size_t i = 0; i < count; i++) {
        table[i] = (uint8_t)place_in(sorted, colors[i]);
    }
    png_kernels(cpu_level())->remap(indices, size, table, count);
}
