// The inner loops of the PNG writer. The scalar ones define the results.
#pragma once

#include "core/base/system/cpu.h"
#include "core/codec/png/matches.h"
#include "core/codec/png/octets.h"

#include <stddef.h>
#include <stdint.h>

// Where a kernel says "with slack", it may touch this many bytes past the end.
enum { PNG_SLACK = 64 };

// A table from colours to indices, without chains. Multiplying by an odd number loses nothing, so
// the product's top bits pick the slot and its other bits identify the colour.
enum { SLOT_BITS = 12, SLOT_COUNT = 1 << SLOT_BITS, SLOT_USED = 0x100 };
#define SLOT_FACTOR 0x9E3779B1U

static inline uint32_t slot_of(uint32_t color) {
    return color * SLOT_FACTOR >> (32 - SLOT_BITS);
}

// The index goes in its low byte.
static inline uint32_t slot_entry(uint32_t color) {
    return color * SLOT_FACTOR << SLOT_BITS | SLOT_USED;
}

typedef struct PngKernels {
    // Drops every fourth byte. `out` has slack.
    void (*pack_rgb)(uint8_t *out, const uint32_t *colors, size_t count);
    // PNG's Paeth filter. `step` bytes before `row` and `above` are read; all three have slack.
    void (*paeth)(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size, size_t step);
    // Lists the 4-byte words that are not zero, and their numbers. All three have slack, and that
    // of `bytes` is zero. Returns how many there are.
    size_t (*find_words)(const uint8_t *bytes, size_t count, uint32_t *words, uint32_t *places);
    WordSums (*sum_words)(WordList words);
    void (*code_words)(const WordCodes *codes, WordList words, TopCode *out); // All have slack.
    // `bytes` and `out` have slack.
    void (*code_octets)(const OctetCodes *codes, const uint8_t *bytes, size_t count, TopCode *out);
    const TopCode *(*put_words)(BitWriter *writer, const TopCode *codes);
    void (*match_span)(LzMatcher *matcher, PixelSpan span);
    // `colors` and `out` have slack.
    void (*code_colors)(const MatchCodes *codes, const uint32_t *colors, size_t count,
                        TopCode *out);
    const LzMatch *(*code_matches)(const MatchCodes *codes, size_t first, size_t count,
                                   const LzMatch *match, TopCode *out);
    // Lists the colours that differ from the one before, which for the first is `colors[-1]`, and
    // sets a bit for each in `marks`. `count` is a multiple of 16; `changes` has slack. Returns how
    // many.
    size_t (*find_changes)(const uint32_t *colors, size_t count, uint32_t *changes,
                           uint16_t *marks);
    // Its inverse, on bytes: `out` starts with `changes[-1]`, and takes the next at each mark.
    // `changes` has slack.
    void (*spread)(const uint8_t *changes, const uint16_t *marks, size_t count, uint8_t *out);
    // Writes indices up to the first colour that `slots` lacks, and returns how many that is. The
    // rest of `out` may be overwritten.
    size_t (*look_up)(const uint32_t *slots, const uint32_t *colors, size_t count, uint8_t *out);
    // Replaces each index, all below `used`, by its entry in the 256 of `table`.
    void (*remap)(uint8_t *indices, size_t count, const uint8_t *table, size_t used);
} PngKernels;

const PngKernels *png_kernels(CpuLevel level);

// For the tables of the other levels, and for the ends of their rows.
void png_pack_rgb_scalar(uint8_t *out, const uint32_t *colors, size_t count);
size_t png_find_changes_scalar(const uint32_t *colors, size_t count, uint32_t *changes,
                               uint16_t *marks);
void png_spread_scalar(const uint8_t *changes, const uint16_t *marks, size_t count, uint8_t *out);
size_t png_look_up_scalar(const uint32_t *slots, const uint32_t *colors, size_t count,
                          uint8_t *out);
void png_remap_scalar(uint8_t *indices, size_t count, const uint8_t *table, size_t used);
void png_remap_avx2(uint8_t *indices, size_t count, const uint8_t *table, size_t used);
void png_spread_avx2(const uint8_t *changes, const uint16_t *marks, size_t count, uint8_t *out);
WordSums png_sum_words_avx2(WordList words);
extern const PngKernels PNG_KERNELS_AVX2, PNG_KERNELS_AVX512, PNG_KERNELS_NEON;
