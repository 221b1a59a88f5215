// The input is taken as 4-byte words. One that is not zero is four literals, and a gap of zero
// words is a literal zero and then matches at distance 1. That is within 3% of working byte by
// byte, and leaves a loop with no branch that is hard to predict.
#include "core/codec/png/runs.h"

enum {
    SAMPLES = 1024,
    SHORT_GAP = MATCH_MOST / 4, // Words that one match can cover.
};

typedef struct Words {
    const uint32_t *values, *places; // Of those that are not zero.
    size_t count;
    size_t last_gap;
    uint8_t rest[4]; // After the last whole word.
    size_t rest_size;
} Words;

static size_t gap_before(const Words *words, size_t i) {
    return words->places[i] - (i ? words->places[i - 1] + 1 : 0);
}

static void count_gap(uint32_t *counts, size_t gap, uint32_t weight) {
    if (gap) {
        unsigned rest = (4 * gap - 1) % MATCH_MOST;
        counts[0] += weight;
        counts[rest < MATCH_LEAST ? 0 : ranged_length(rest).symbol] += weight;
    }
}

static void choose_code(const Words *words, size_t size, Huffman *code) {
    // Odd, so as not to keep step with the rows. What a sample misses needs a code too.
    uint32_t step = (uint32_t)(words->count / SAMPLES) | 1, counts[SYMBOL_COUNT];
    for (size_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) {
        counts[symbol] = step / 2;
    }
    for (size_t i = 0; i < words->count; i += step) {
        for (int shift = 0; shift < 32; shift += 8) {
            counts[words->values[i] >> shift & 255] += step;
        }
        count_gap(counts, gap_before(words, i), step);
    }
    count_gap(counts, words->last_gap, 1);
    for (size_t i = 0; i < words->rest_size; i++) {
        counts[words->rest[i]]++;
    }
    counts[ranged_length(MATCH_MOST).symbol] += (uint32_t)((size - 4 * words->count) / MATCH_MOST);
    counts[SYMBOL_END]++;
    huffman_build(code, counts, SYMBOL_COUNT, CODE_BITS_MOST);
}

// The code of distance 1 is a single zero bit.
static Bits repeat(const Huffman *code, unsigned length) {
    Bits bits = huffman_ranged(code, ranged_length(length));
    bits.count++;
    return bits;
}

// By value, so that the caller's writer can stay in registers.
static BitWriter put_gap(BitWriter writer, const Huffman *code, size_t gap) {
    if (!gap) {
        return writer;
    }
    bits_put(&writer, huffman_code(code, 0));
    size_t left = 4 * gap - 1;
    for (Bits longest = repeat(code, MATCH_MOST); left >= MATCH_MOST; left -= MATCH_MOST) {
        bits_put(&writer, longest);
    }
    if (left >= MATCH_LEAST) {
        bits_put(&writer, repeat(code, (unsigned)left));
    }
    for (; left && left < MATCH_LEAST; left--) {
        bits_put(&writer, huffman_code(code, 0));
    }
    return writer;
}

static BitWriter put_words(BitWriter writer, const Huffman *code, const Words *words) {
    Bits gaps[SHORT_GAP + 1] = {{0}};
    for (unsigned gap = 1; gap <= SHORT_GAP; gap++) {
        gaps[gap] = bits_join(huffman_code(code, 0), repeat(code, 4 * gap - 1));
    }
    const uint32_t *places = words->places;
    const uint8_t *word = (const uint8_t *)words->values, *end = word + 4 * words->count;
    for (uint32_t expected = 0; word < end; word += 4, expected = *places++ + 1) {
        Bits bits = bits_join(bits_join(huffman_code(code, word[0]), huffman_code(code, word[1])),
                              bits_join(huffman_code(code, word[2]), huffman_code(code, word[3])));
        uint32_t gap = *places - expected;
        if (__builtin_expect(gap <= SHORT_GAP && gaps[gap].count + bits.count <= PUT_BITS_MOST,
                             1)) {
            bits = bits_join(gaps[gap], bits);
        } else {
            writer = put_gap(writer, code, gap);
        }
        bits_put(&writer, bits);
    }
    return writer;
}

uint8_t *runs_deflate(uint8_t *bytes, size_t size, uint32_t *scratch, uint8_t *out) {
    static const Huffman NEAREST = {.codes = {0, 1}, .lengths = {1, 1}};
    size_t whole = size / 4;
    uint32_t *places = scratch + runs_scratch_words(size) / 2;
    Words words = {.values = scratch, .places = places, .rest_size = size % 4};
    memcpy(words.rest, bytes + 4 * whole, words.rest_size);
    memset(bytes + 4 * whole, 0, PNG_SLACK);
    words.count = png_kernels(cpu_level())->find_words(bytes, whole, scratch, places);
    words.last_gap = whole - (words.count ? places[words.count - 1] + 1 : 0);

    Huffman code;
    choose_code(&words, size, &code);
    BitWriter writer = {.out = out};
    block_begin(&writer, &code, &NEAREST);
    writer = put_gap(put_words(writer, &code, &words), &code, words.last_gap);
    for (size_t i = 0; i < words.rest_size; i++) {
        bits_put(&writer, huffman_code(&code, words.rest[i]));
    }
    return block_end(&writer, &code);
}
