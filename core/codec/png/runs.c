// The input is taken as 4-byte words. One that is not zero is four literals, and a gap of zero
// words is a literal zero and then matches at distance 1. That is within 3% of working byte by
// byte, and leaves a loop with no branch that is hard to predict.
#include "core/codec/png/runs.h"

#include <assert.h>

enum { SAMPLES = 320, BATCH = 512 };

// What follows the last word that is not zero.
typedef struct Tail {
    size_t gap;
    uint8_t bytes[4];
    size_t size;
} Tail;

static size_t gap_before(const WordList *words, size_t i) {
    const uint32_t *place = words->places + i;
    return place[0] - place[-1] - 1;
}

static void count_gap(uint32_t *counts, size_t gap, uint32_t weight) {
    if (gap) {
        unsigned rest = (4 * gap - 1) % MATCH_MOST;
        counts[0] += weight;
        counts[rest < MATCH_LEAST ? 0 : ranged_length(rest).symbol] += weight;
    }
}

static void choose_code(const WordList *words, const Tail *tail, size_t size, Huffman *code) {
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
    count_gap(counts, tail->gap, 1);
    for (size_t i = 0; i < tail->size; i++) {
        counts[tail->bytes[i]]++;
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

static void put_gap(BitWriter *writer, const Huffman *code, size_t gap) {
    if (!gap) {
        return;
    }
    bits_put(writer, huffman_code(code, 0));
    size_t left = 4 * gap - 1;
    for (Bits longest = repeat(code, MATCH_MOST); left >= MATCH_MOST; left -= MATCH_MOST) {
        bits_put(writer, longest);
    }
    if (left >= MATCH_LEAST) {
        bits_put(writer, repeat(code, (unsigned)left));
    }
    for (; left && left < MATCH_LEAST; left--) {
        bits_put(writer, huffman_code(code, 0));
    }
}

static void tabulate(const Huffman *code, WordCodes *codes) {
    for (unsigned byte = 0; byte < 256; byte++) {
        Bits bits = huffman_code(code, byte);
        codes->literals[byte] = top_code(bits);
        codes->short_literals[byte] = short_code(bits);
    }
    for (unsigned gap = 0; gap <= SHORT_GAP; gap++) {
        Bits bits = gap ? bits_join(huffman_code(code, 0), repeat(code, 4 * gap - 1)) : (Bits){0};
        codes->gaps[gap] = top_code(bits);
        codes->short_gaps[gap] = (uint32_t)bits_join(bits, (Bits){1, 1}).value;
    }
}

static void put_words(BitWriter *writer, const Huffman *code, const WordList *words) {
    const PngKernels *kernels = png_kernels(cpu_level());
    WordCodes codes;
    tabulate(code, &codes);
    _Alignas(64) TopCode batch[BATCH + PNG_SLACK];
    for (size_t first = 0; first < words->count; first += BATCH) {
        size_t count = words->count - first < BATCH ? words->count - first : BATCH;
        kernels->code_words(&codes, (WordList){words->values + first, words->places + first, count},
                            batch);
        batch[count] = 0;
        for (const TopCode *at = batch; (at = kernels->put_words(writer, at)) < batch + count;
             at++) {
            size_t too_long = first + (size_t)(at - batch);
            put_gap(writer, code, gap_before(words, too_long));
            huffman_put_literals(writer, code, words->values + too_long, 4);
        }
    }
}

// Adler's second sum counts each byte as often as there are bytes from it on, so zeros need no
// visit.
static uint32_t adler_of(const WordList *words, const Tail *tail, size_t size) {
    WordSums sums = png_kernels(cpu_level())->sum_words(*words);
    for (size_t i = 0; i < tail->size; i++) {
        sums.bytes += tail->bytes[i];
        sums.moments += tail->bytes[i] * (size - tail->size + i);
    }
    uint64_t low = 1 + sums.bytes, high = size * low - sums.moments;
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

uint8_t *runs_deflate(uint8_t *bytes, size_t size, uint32_t *scratch, uint8_t *out,
                      uint32_t *adler) {
    static const Huffman NEAREST = {.codes = {0, 1}, .lengths = {1, 1}};
    assert(size <= RUNS_SIZE_MOST);
    size_t whole = size / 4;
    Tail tail = {.size = size % 4};
    memcpy(tail.bytes, bytes + 4 * whole, tail.size);
    memset(bytes + 4 * whole, 0, PNG_SLACK);
    uint32_t *places = scratch + runs_scratch_words(size) / 2;
    places[-1] = (uint32_t)-1; // So that the first word has a gap like any other.
    WordList words = {scratch, places,
                      png_kernels(cpu_level())->find_words(bytes, whole, scratch, places)};
    tail.gap = whole - (words.count ? places[words.count - 1] + 1 : 0);
    *adler = adler_of(&words, &tail, size);

    Huffman code;
    choose_code(&words, &tail, size, &code);
    BitWriter writer = {.out = out};
    block_begin(&writer, &code, &NEAREST);
    put_words(&writer, &code, &words);
    put_gap(&writer, &code, tail.gap);
    huffman_put_literals(&writer, &code, tail.bytes, tail.size);
    return block_end(&writer, &code);
}
