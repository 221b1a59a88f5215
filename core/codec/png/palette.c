#include "core/codec/png/palette.h"

#include "core/codec/png/kernels.h"

#include <string.h>

enum { SPAN = 2048 };

// The colour is new, or another has taken its slot.
static bool learn(ColorSet *palette, uint32_t *slots, Pixel color) {
    size_t index = slots[slot_of(color)] ? 0 : palette->count;
    while (index < palette->count && palette->colors[index] != color) {
        index++;
    }
    if (index == COLOR_SET_MOST) {
        return false;
    }
    palette->colors[index] = color;
    palette->count += index == palette->count;
    slots[slot_of(color)] = slot_entry(color) | (uint32_t)index;
    return true;
}

static bool look_up(ColorSet *palette, uint32_t *slots, const Pixel *colors, size_t count,
                    uint8_t *indices) {
    const PngKernels *kernels = png_kernels(cpu_level());
    for (size_t i = 0; (i += kernels->look_up(slots, colors + i, count - i, indices + i)) < count;
         i++) {
        if (!learn(palette, slots, colors[i])) {
            return false;
        }
        indices[i] = (uint8_t)slots[slot_of(colors[i])];
    }
    return true;
}

// Looking up is the dear part, so it is done only where the colour changes.
static bool index_span(ColorSet *palette, uint32_t *slots, const Pixel *pixels, size_t count,
                       uint8_t *indices) {
    const PngKernels *kernels = png_kernels(cpu_level());
    Pixel changes[1 + SPAN + PNG_SLACK];
    uint8_t changed[1 + SPAN + PNG_SLACK];
    uint16_t marks[SPAN / 16];
    // The kernels take whole groups of 16 that have a pixel before them.
    size_t lead = (count - 1) % 16 + 1, rest = count - lead;
    changes[0] = pixels[lead - 1];
    size_t found = 1 + kernels->find_changes(pixels + lead, rest, changes + 1, marks);
    if (!look_up(palette, slots, pixels, lead, indices) ||
        !look_up(palette, slots, changes, found, changed)) {
        return false;
    }
    kernels->spread(changed + 1, marks, rest, indices + lead);
    return true;
}

bool palette_index(ColorSet *palette, const Pixel *pixels, size_t width, size_t height,
                   uint8_t *indices) {
    uint32_t slots[SLOT_COUNT] = {0};
    palette->count = 0;
    for (size_t y = 0; y < height; y++, pixels += width, indices += width) {
        if (y && memcmp(pixels, pixels - width, width * sizeof *pixels) == 0) {
            memcpy(indices, indices - width, width);
            continue;
        }
        for (size_t x = 0; x < width; x += SPAN) {
            if (!index_span(palette, slots, pixels + x, width - x < SPAN ? width - x : SPAN,
                            indices + x)) {
                return false;
            }
        }
    }
    return true;
}

bool palette_merge(ColorSet *sorted, const Pixel *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!color_set_add(sorted, colors[i])) {
            return false;
        }
    }
    return true;
}

void palette_remap(const ColorSet *sorted, const Pixel *colors, size_t count, uint8_t *indices,
                   size_t size) {
    uint8_t table[COLOR_SET_MOST] = {0};
    for (size_t i = 0; i < count; i++) {
        table[i] = (uint8_t)color_set_place(sorted, colors[i]);
    }
    png_kernels(cpu_level())->remap(indices, size, table, count);
}
