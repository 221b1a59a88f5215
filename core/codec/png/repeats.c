#include "core/codec/png/repeats.h"

#include "core/codec/png/kernels.h"

enum { SAMPLES = 600, BATCH = 512 };

static void find_matches(LzMatcher *matcher, const PngRows *rows, const uint8_t *bytes) {
    const PngKernels *kernels = png_kernels(cpu_level());
    uint32_t width = (uint32_t)rows->width, offset = 0;
    for (int y = 0; y < rows->height; y++) {
        const Color *colors = (const Color *)rows->pixels + y * rows->stride;
        matcher->tokens[matcher->token_count] = 0;
        matcher->matches[matcher->match_count++] = (LzMatch){.token = matcher->token_count++};
        offset++;
        for (uint32_t x = 0; x < width; x += SPAN_PIXELS) {
            uint32_t count = width - x < SPAN_PIXELS ? width - x : SPAN_PIXELS;
            kernels->match_span(matcher, (PixelSpan){colors + x, bytes + offset, offset, count});
            offset += 3 * count;
        }
    }
    matcher->matches[matcher->match_count].token = UINT32_MAX;
}

// From a sample of the tokens. What that misses needs a code too.
static void choose_codes(const LzMatcher *matcher, Huffman *symbols, Huffman *distances) {
    uint32_t step = matcher->token_count / SAMPLES | 1;
    uint32_t of_symbols[SYMBOL_COUNT], of_distances[DISTANCE_COUNT];
    for (size_t i = 0; i < SYMBOL_COUNT; i++) {
        of_symbols[i] = of_distances[i % DISTANCE_COUNT] = 1;
    }
    const LzMatch *match = matcher->matches;
    for (uint32_t i = 0; i < matcher->token_count; i += step) {
        while (match->token < i) {
            match++;
        }
        if (match->token != i) {
            for (int channel = 0; channel < 3; channel++) {
                of_symbols[color_channel(matcher->tokens[i], channel)] += 4;
            }
        } else if (match->pixels) {
            of_symbols[ranged_length(3 * match->pixels).symbol] += 4;
            of_distances[ranged_distance(match->distance).symbol] += 4;
        }
    }
    huffman_build(symbols, of_symbols, SYMBOL_COUNT, CODE_BITS_MOST);
    huffman_build(distances, of_distances, DISTANCE_COUNT, CODE_BITS_MOST);
}

static void tabulate(const Huffman *symbols, const Huffman *distances, MatchCodes *codes) {
    for (unsigned byte = 0; byte < 256; byte++) {
        codes->literals[byte] = top_code(huffman_code(symbols, byte));
        codes->short_literals[byte] = short_code(huffman_code(symbols, byte));
    }
    codes->lengths[0] = codes->literals[0];
    for (unsigned pixels = 1; pixels <= MATCH_PIXELS_MOST; pixels++) {
        codes->lengths[pixels] = top_code(huffman_ranged(symbols, ranged_length(3 * pixels)));
    }
    for (unsigned symbol = 0; symbol < DISTANCE_COUNT; symbol++) {
        codes->distances[symbol] = top_code(huffman_code(distances, symbol));
    }
}

static uint8_t *write_block(const LzMatcher *matcher, uint8_t *out) {
    const PngKernels *kernels = png_kernels(cpu_level());
    Huffman symbols, distances;
    MatchCodes codes;
    choose_codes(matcher, &symbols, &distances);
    tabulate(&symbols, &distances, &codes);
    BitWriter writer = {.out = out};
    block_begin(&writer, &symbols, &distances);
    const LzMatch *match = matcher->matches;
    _Alignas(64) TopCode batch[BATCH + PNG_SLACK];
    for (size_t first = 0; first < matcher->token_count; first += BATCH) {
        size_t count = matcher->token_count - first < BATCH ? matcher->token_count - first : BATCH;
        kernels->code_colors(&codes, matcher->tokens + first, count, batch);
        match = kernels->code_matches(&codes, first, count, match, batch);
        batch[count] = 0;
        kernels->put_words(&writer, batch);
    }
    return block_end(&writer, &symbols);
}

uint8_t *repeats_deflate(const PngRows *rows, const uint8_t *bytes, Scratch *scratch,
                         uint8_t *out) {
    // A match has two pixels at least.
    size_t tokens = (size_t)(rows->width + 1) * rows->height + COPIED;
    size_t matches = (size_t)(rows->width / 2 + 1) * rows->height + 1;
    LzMatcher *matcher = scratch_reserve(scratch, sizeof *matcher + tokens * sizeof(Color) +
                                                      matches * sizeof(LzMatch));
    if (!matcher) {
        return NULL;
    }
    memset(matcher, 0, sizeof *matcher);
    matcher->tokens = (uint32_t *)(matcher + 1);
    matcher->matches = (LzMatch *)(matcher->tokens + tokens);
    find_matches(matcher, rows, bytes);
    return write_block(matcher, out);
}
