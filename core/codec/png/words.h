// The loops of runs.c that see every word. They are plain C, which each file of kernels
// compiles for its own instruction set: a sum becomes vectors, and the others gain shifts by
// any register.
#pragma once

#include "core/codec/png/huffman.h"

#include <stdbool.h>

// The 4-byte words that are not zero, and their numbers among all words.
typedef struct WordList {
    const uint32_t *values, *places;
    size_t count;
} WordList;

typedef struct WordSums {
    uint64_t bytes;
    uint64_t moments; // Each byte times its offset, which is below 2^22.
} WordSums;

static inline WordSums words_sum(WordList words) {
    uint64_t bytes = 0, moments = 0;
    for (size_t i = 0; i < words.count; i++) {
        uint32_t word = words.values[i], last = word >> 24, last_two = last + (word >> 16 & 255);
        uint32_t last_three = last_two + (word >> 8 & 255), all = last_three + (word & 255);
        bytes += all;
        moments += 4 * words.places[i] * all + last_three + last_two + last;
    }
    return (WordSums){bytes, moments};
}

enum { SHORT_GAP = 63 }; // One match covers as many words.

// A code has its bits at the top and their count at the bottom. A shift ignores all of its operand
// but the count, so one load serves to make room, to add the bits, and to count them.
typedef uint64_t TopCode;

enum { TOP_BITS_MOST = 51 }; // Leaves room for 7 pending bits, and 6 of count.

static inline TopCode top_code(Bits bits) {
    return bits.count ? bits.value << (64 - bits.count) | bits.count : 0;
}

// For vectors: a literal's length, above CODE_BITS_MOST bits of code.
static inline uint16_t short_code(Bits bits) {
    return (uint16_t)(bits.count << CODE_BITS_MOST | bits.value);
}

typedef struct WordCodes {
    // For vectors. A gap's code is followed by a 1.
    _Alignas(64) uint16_t short_literals[256];
    uint32_t short_gaps[SHORT_GAP + 1];
    TopCode literals[256];
    TopCode gaps[SHORT_GAP + 1];
} WordCodes;

// Codes each word with the gap before it, for which `places[-1]` is read. One that is too long for
// a TopCode gives 0.
static inline void words_code(const WordCodes *codes, WordList words, TopCode *restrict out) {
    const uint8_t *bytes = (const uint8_t *)words.values;
    for (const uint32_t *place = words.places; place < words.places + words.count; place++) {
        uint32_t gap = place[0] - place[-1] - 1;
        TopCode bits = codes->gaps[gap & SHORT_GAP], total = bits;
        for (int i = 0; i < 4; i++) {
            TopCode literal = codes->literals[*bytes++];
            bits = bits >> (literal & 63) | literal;
            total += literal;
        }
        bool fits = gap <= SHORT_GAP && (uint8_t)total <= TOP_BITS_MOST;
        *out++ = fits ? (bits & ~(TopCode)255) | (uint8_t)total : 0;
    }
}

// Writes codes up to the first 0, and returns that.
static inline const TopCode *words_put(BitWriter *writer, const TopCode *code) {
    uint8_t *out = writer->out;
    uint64_t pending = top_code(writer->pending), count = writer->pending.count;
    for (TopCode bits; (bits = *code); code++) {
        pending = pending >> (bits & 63) | bits;
        count += (uint8_t)bits;
        uint64_t ready = pending >> (-count & 63);
        memcpy(out, &ready, sizeof ready);
        out += count >> 3;
        count &= 7;
    }
    *writer = (BitWriter){out, {pending >> 1 >> (63 - count), (unsigned)count}};
    return code;
}
