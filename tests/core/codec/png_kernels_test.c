// Each vector kernel of the PNG writer against the scalar one. scripts/cross-check also runs this
// file under qemu, so it uses only what tests/cross has of Criterion.
#include "core/base/hash.h"
#include "core/codec/png/kernels.h"

#include <criterion/criterion.h>

enum { LONGEST = 150, ROOM = 8 * LONGEST + 2 * PNG_SLACK };

#define SCALAR png_kernels(CPU_SCALAR)
// Declares `level` and `count`.
#define FOR_EACH_LEVEL_AND_COUNT                                              \
    for (CpuLevel level = CPU_SCALAR + 1; level <= cpu_best_level(); level++) \
        for (size_t count = 0; count <= LONGEST; count++)

static uint64_t draw(void) {
    static uint64_t counter;
    return hash_mix(1, counter++);
}

// One byte in `rarity` is any; the rest are within `reach` of zero, taken as signed.
static void fill(void *bytes, size_t size, unsigned reach, unsigned rarity) {
    for (size_t i = 0; i < size; i++) {
        uint64_t near = draw() % (2 * reach + 1) - reach;
        ((uint8_t *)bytes)[i] = (uint8_t)(draw() % rarity ? near : draw());
    }
}

Test(png_kernels, packing_matches_scalar) {
    FOR_EACH_LEVEL_AND_COUNT {
        uint32_t colors[LONGEST];
        uint8_t want[ROOM], got[ROOM];
        fill(colors, sizeof colors, 0, 1);
        SCALAR->pack_rgb(want, colors, count);
        png_kernels(level)->pack_rgb(got, colors, count);
        cr_assert_arr_eq(got, want, 3 * count, "%s, %zu", cpu_level_name(level), count);
    }
}

Test(png_kernels, paeth_matches_scalar_for_all_three_neighbours) {
    enum { SIZE = 512 };
    uint8_t row[SIZE + PNG_SLACK] = {0}, above[SIZE + PNG_SLACK] = {0}, want[ROOM], got[ROOM];
    for (int pair = 0; pair < 256 * 256; pair++) {
        // With a step of 256, byte 256 + i has row[i] on its left and above[i] in its corner.
        memset(row, pair % 256, 256);
        memset(above + 256, pair / 256, 256);
        for (int i = 0; pair == 0 && i < 256; i++) {
            above[i] = (uint8_t)i;
            row[256 + i] = (uint8_t)draw();
        }
        SCALAR->paeth(want, row + 256, above + 256, 256, 256);
        for (CpuLevel level = CPU_SCALAR + 1; level <= cpu_best_level(); level++) {
            png_kernels(level)->paeth(got, row + 256, above + 256, 256, 256);
            cr_assert_arr_eq(got, want, 256, "%s, %d", cpu_level_name(level), pair);
        }
    }
}

Test(png_kernels, paeth_matches_scalar_at_every_length_and_step) {
    FOR_EACH_LEVEL_AND_COUNT {
        uint8_t row[ROOM], above[ROOM], want[ROOM], got[ROOM];
        size_t step = 1 + count % 4;
        fill(row, ROOM, 3, 4);
        fill(above, ROOM, 3, 4);
        SCALAR->paeth(want, row + 4, above + 4, count, step);
        png_kernels(level)->paeth(got, row + 4, above + 4, count, step);
        cr_assert_arr_eq(got, want, count, "%s, %zu", cpu_level_name(level), count);
    }
}

Test(png_kernels, finding_and_summing_words_match_scalar) {
    FOR_EACH_LEVEL_AND_COUNT {
        const PngKernels *kernels = png_kernels(level);
        uint8_t bytes[ROOM] = {0};
        uint32_t words[2][ROOM], places[2][ROOM];
        fill(bytes, 4 * count, 0, 1 + count % 9);
        size_t found = SCALAR->find_words(bytes, count, words[0], places[0]);
        cr_assert_eq(kernels->find_words(bytes, count, words[1], places[1]), found, "%zu", count);
        cr_assert_arr_eq(words[1], words[0], 4 * found, "%s, %zu", cpu_level_name(level), count);
        cr_assert_arr_eq(places[1], places[0], 4 * found, "%s, %zu", cpu_level_name(level), count);

        for (size_t i = 0; i < found; i++) {
            places[0][i] += (1 << 20) - LONGEST; // The last words of the largest band.
        }
        WordList list = {words[0], places[0], found};
        WordSums want = SCALAR->sum_words(list), got = kernels->sum_words(list);
        cr_assert_arr_eq(&got, &want, sizeof got, "%s, %zu", cpu_level_name(level), count);
    }
}

static void make_codes(OctetCodes *codes, unsigned longest) {
    for (int value = -128; value < 128; value++) {
        unsigned length = 1 + (unsigned)(draw() % longest);
        Bits bits = {draw() % (1U << length), length};
        codes->literals[(uint8_t)value] = top_code(bits);
        if (value >= -FAINT_MOST && value < FAINT_MOST) {
            codes->faint_low[value + FAINT_MOST] = (uint8_t)short_code(bits);
            codes->faint_high[value + FAINT_MOST] = (uint8_t)(short_code(bits) >> 8);
        }
    }
}

Test(png_kernels, coding_octets_matches_scalar_whether_they_are_faint_and_fit_or_not) {
    FOR_EACH_LEVEL_AND_COUNT {
        OctetCodes codes;
        uint8_t bytes[ROOM];
        TopCode want[ROOM], got[ROOM];
        make_codes(&codes, CODE_BITS_MOST - count % 3);
        fill(bytes, ROOM, FAINT_MOST - 1 + count % 3, 200);
        SCALAR->code_octets(&codes, bytes, count, want);
        png_kernels(level)->code_octets(&codes, bytes, count, got);
        cr_assert_arr_eq(got, want, count * sizeof *got, "%s, %zu", cpu_level_name(level), count);
    }
}

typedef struct Matched {
    LzMatcher matcher;
    uint32_t tokens[SPAN_PIXELS + COPIED];
    LzMatch matches[SPAN_PIXELS];
} Matched;

static void match(CpuLevel level, PixelSpan span, Matched *out) {
    memset(out, 0, sizeof *out);
    out->matcher.tokens = out->tokens;
    out->matcher.matches = out->matches;
    png_kernels(level)->match_span(&out->matcher, span);
}

Test(png_kernels, matches_of_every_length_are_those_of_scalar) {
    static Matched want, got;
    FOR_EACH_LEVEL_AND_COUNT {
        enum { PERIOD = 200, PIXELS = 2 * PERIOD };
        uint32_t colors[PIXELS];
        uint8_t bytes[3 * PIXELS + 2 * PNG_SLACK] = {0};
        fill(colors, sizeof colors, 0, 1);
        memcpy(colors + PERIOD, colors, count * sizeof *colors);
        SCALAR->pack_rgb(bytes + 1, colors, PIXELS);
        PixelSpan span = {colors, bytes + 1, 1, PIXELS};
        match(CPU_SCALAR, span, &want);
        match(level, span, &got);
        cr_assert(count < 8 || want.matcher.match_count > 0, "nothing was found in %zu", count);
        cr_assert_arr_eq(got.matches, want.matches, sizeof got.matches, "%zu", count);
        cr_assert_arr_eq(got.tokens, want.tokens, sizeof got.tokens, "%zu", count);
    }
}
