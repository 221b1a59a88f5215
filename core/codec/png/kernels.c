#include "core/codec/png/kernels.h"

#include <stdlib.h>
#include <string.h>

void png_pack_rgb_scalar(uint8_t *out, const uint32_t *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(out + 3 * i, colors + i, 4);
    }
}

static void paeth(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size,
                  size_t step) {
    const uint8_t *left = row - step, *corner = above - step;
    for (size_t i = 0; i < size; i++) {
        int a = left[i], b = above[i], c = corner[i];
        int to_a = abs(b - c), to_b = abs(a - c), to_c = abs(a + b - 2 * c);
        int b_or_c = to_b <= to_c ? b : c;
        out[i] = (uint8_t)(row[i] - (((to_a <= to_b) & (to_a <= to_c)) ? a : b_or_c));
    }
}

static size_t find_words(const uint8_t *bytes, size_t count, uint32_t *words, uint32_t *places) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, bytes + 4 * i, 4);
        words[found] = word;
        places[found] = (uint32_t)i;
        found += word != 0;
    }
    return found;
}

size_t png_find_changes_scalar(const uint32_t *colors, size_t count, uint32_t *changes,
                               uint16_t *marks) {
    size_t found = 0;
    for (const uint32_t *end = colors + count; colors < end; marks++) {
        unsigned mark = 0;
        for (int bit = 0; bit < 16; bit++, colors++) {
            unsigned differs = colors[0] != colors[-1];
            changes[found] = colors[0];
            found += differs;
            mark |= differs << bit;
        }
        *marks = (uint16_t)mark;
    }
    return found;
}

void png_spread_scalar(const uint8_t *changes, const uint16_t *marks, size_t count, uint8_t *out) {
    for (size_t i = 0; i < count; i++) {
        changes += marks[i / 16] >> i % 16 & 1;
        out[i] = changes[-1];
    }
}

size_t png_look_up_scalar(const uint32_t *slots, const uint32_t *colors, size_t count,
                          uint8_t *out) {
    for (size_t i = 0; i < count; i++) {
        uint32_t index = slots[slot_of(colors[i])] ^ slot_entry(colors[i]);
        if (index > 255) {
            return i;
        }
        out[i] = (uint8_t)index;
    }
    return count;
}

void png_remap_scalar(uint8_t *indices, size_t count, const uint8_t *table, size_t used) {
    (void)used;
    for (size_t i = 0; i < count; i++) {
        indices[i] = table[indices[i]];
    }
}

static inline unsigned same_bytes(const uint8_t *a, const uint8_t *b) {
    unsigned count = 0;
    while (count < COMPARED && a[count] == b[count]) {
        count++;
    }
    return count;
}

static void match_pixels(LzMatcher *matcher, PixelSpan span) {
    match_span(matcher, span, same_bytes);
}

const PngKernels *png_kernels(CpuLevel level) {
    static const PngKernels SCALAR = {
        .pack_rgb = png_pack_rgb_scalar,
        .paeth = paeth,
        .find_words = find_words,
        .sum_words = words_sum,
        .code_words = words_code,
        .code_octets = octets_code,
        .put_words = words_put,
        .match_span = match_pixels,
        .code_colors = colors_code,
        .code_matches = matches_code,
        .find_changes = png_find_changes_scalar,
        .spread = png_spread_scalar,
        .look_up = png_look_up_scalar,
        .remap = png_remap_scalar,
    };
    static const PngKernels *const LEVELS[CPU_LEVEL_COUNT] = {
        [CPU_SCALAR] = &SCALAR,
#ifdef __x86_64__
        [CPU_AVX2] = &PNG_KERNELS_AVX2,
        [CPU_AVX512] = &PNG_KERNELS_AVX512,
#elif defined(__aarch64__)
        [CPU_NEON] = &PNG_KERNELS_NEON,
#endif
    };
    return LEVELS[level];
}
