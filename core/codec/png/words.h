// The two loops of runs.c that see every word. They are plain C, which each file of kernels
// compiles for its own instruction set: the first becomes vectors, and the second gains shifts by
// any register.
#pragma once

#include "core/codec/png/huffman.h"

// The 4-byte words that are not zero, and their numbers among all words.
typedef struct Words {
    const uint32_t *values, *places;
    size_t count;
} Words;

typedef struct WordSums {
    uint64_t bytes;
    uint64_t moments; // Each byte times its offset, which is below 2^22.
} WordSums;

static inline WordSums words_sum(Words words) {
    uint64_t bytes = 0, moments = 0;
    for (size_t i = 0; i < words.count; i++) {
        uint32_t word = words.values[i], last = word >> 24, last_two = last + (word >> 16 & 255);
        uint32_t last_three = last_two + (word >> 8 & 255), all = last_three + (word & 255);
        bytes += all;
        moments += 4 * words.places[i] * all + last_three + last_two + last;
    }
    return (WordSums){bytes, moments};
}

enum { SHORT_GAP = MATCH_MOST / 4 }; // Words that one match can cover.

// A code has its bits at the top and their count at the bottom. A shift ignores all of its operand
// but the count, so one load serves to make room, to add the bits, and to count them.
typedef uint64_t TopCode;

enum { TOP_BITS_MOST = 51 }; // Leaves room for 7 pending bits, and 6 of count.

static inline TopCode top_code(Bits bits) {
    return bits.count ? bits.value << (64 - bits.count) | bits.count : 0;
}

typedef struct WordCodes {
    TopCode literals[256];
    TopCode gaps[SHORT_GAP + 1];
} WordCodes;

// Writes words, each after its gap, from number `first` up to one that is too long to do at a
// stroke. Returns that one's number, or the count.
static inline size_t words_put(BitWriter *writer, const WordCodes *codes, Words words,
                               size_t first) {
    uint8_t *out = writer->out;
    uint64_t pending = top_code(writer->pending), count = writer->pending.count;
    size_t i = first;
    for (uint32_t next = i ? words.places[i - 1] + 1 : 0; i < words.count;
         next = words.places[i++] + 1) {
        uint32_t gap = words.places[i] - next;
        if (gap > SHORT_GAP) {
            break;
        }
        TopCode bits = codes->gaps[gap], total = bits;
        for (int byte = 0; byte < 4; byte++) {
            TopCode literal = codes->literals[((const uint8_t *)(words.values + i))[byte]];
            bits = bits >> (literal & 63) | literal;
            total += literal;
        }
        if ((uint8_t)total > TOP_BITS_MOST) {
            break;
        }
        pending = pending >> (total & 63) | bits;
        count += (uint8_t)total;
        uint64_t ready = pending >> (-count & 63);
        memcpy(out, &ready, sizeof ready);
        out += count >> 3;
        count &= 7;
    }
    *writer = (BitWriter){out, {count ? pending >> (64 - count) : 0, (unsigned)count}};
    return i;
}
