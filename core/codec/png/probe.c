#include "core/codec/png/probe.h"

#include "core/codec/png/octets.h"

enum { PROBE_PIXELS = 4096, PROBE_BITS = 12 };
enum { BLOCKS = 64, ECHOES = 8, ECHO_BYTES = 128, ECHO_ROWS = 2, ECHO_PIXELS = 4 };

// Whether no channel differs by more than a gradient's step.
static bool is_near(Color a, Color b) {
    enum { STEP_MOST = 2 };
    bool is_near = true;
    for (int i = 0; i < 4; i++) {
        is_near &= color_channel(a, i) - color_channel(b, i) + STEP_MOST <= 2 * STEP_MOST;
    }
    return is_near;
}

// Looks at a few rows in the middle. Of the pairs of pixels that a filter would not predict, how
// many were seen before? Those of a gradient recur too, but do not count, since the filter misses
// them only by a little.
bool png_has_repeats(const PngRows *rows) {
    if (rows->smooth || rows->kind == PNG_INDEXED) {
        return !rows->smooth;
    }
    uint32_t seen[1 << PROBE_BITS] = {0};
    int count = 2 + PROBE_PIXELS / rows->width, novel = 0, repeated = 0;
    int first = count < rows->height ? (rows->height - count + 1) / 2 : 1;
    for (int y = first; y < first + count && y < rows->height; y++) {
        const Color *row = (const Color *)rows->pixels + y * rows->stride,
                    *above = row - rows->stride;
        for (int x = 1; x < rows->width; x++) {
            uint64_t hash = ((uint64_t)row[x - 1] << 32 | row[x]) * 0x9E3779B97F4A7C15U;
            uint32_t *slot = &seen[hash >> (64 - PROBE_BITS)], mark = (uint32_t)(hash >> 20);
            bool is_novel = (row[x] != row[x - 1]) & (row[x] != above[x]);
            novel += is_novel;
            if (is_novel & (*slot == mark)) {
                repeated += !is_near(row[x], row[x - 1]) && !is_near(row[x], above[x]);
            }
            *slot = mark;
        }
    }
    return 6 * repeated > novel;
}

static bool is_faint(const uint8_t *bytes, size_t size) {
    enum { WORDS = FAINT_BLOCK / 4 };
    int zero_words = 0, loud_blocks = 0;
    for (uint32_t i = 0; i < BLOCKS; i++) {
        uint32_t words[WORDS];
        memcpy(words, bytes + png_sample_place(size - FAINT_BLOCK, i), FAINT_BLOCK);
        uint8_t shifted = 0;
        for (int at = 0; at < FAINT_BLOCK; at++) {
            shifted |= (uint8_t)(((const uint8_t *)words)[at] + FAINT_MOST);
        }
        for (int at = 0; at < WORDS; at++) {
            zero_words += !words[at];
        }
        loud_blocks += shifted >= 2 * FAINT_MOST;
    }
    return zero_words <= BLOCKS * WORDS / 5 && loud_blocks <= BLOCKS / 4;
}

static bool has_echo(const uint8_t *here, size_t row_size, int pixel_size) {
    static const uint8_t BLANK[ECHO_BYTES] = {0};
    if (memcmp(here, BLANK, ECHO_BYTES) == 0) {
        return false;
    }
    for (size_t up = 1; up <= ECHO_ROWS; up++) {
        for (ptrdiff_t aside = -ECHO_PIXELS; aside <= ECHO_PIXELS; aside++) {
            if (memcmp(here, here - up * row_size + aside * pixel_size, ECHO_BYTES) == 0) {
                return true;
            }
        }
    }
    return false;
}

Residue png_residue(const PngRows *rows, const uint8_t *bytes) {
    size_t row_size = 1 + (size_t)rows->width * rows->kind, size = row_size * rows->height;
    size_t first = (ECHO_ROWS + 1) * row_size;
    if (row_size < ECHO_BYTES || size < first + ECHO_BYTES) {
        return RESIDUE_MIXED;
    }
    int echoes = 0;
    for (uint32_t i = 1; i <= ECHOES; i++) {
        size_t at = first + png_sample_place(size - first - ECHO_BYTES, i);
        echoes += has_echo(bytes + at, row_size, (int)rows->kind);
    }
    return echoes >= ECHOES / 2    ? RESIDUE_ECHOED
           : is_faint(bytes, size) ? RESIDUE_FAINT
                                   : RESIDUE_MIXED;
}
