// Deflate's bit stream and its Huffman codes (RFC 1951), for our own writers.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    ADLER_MODULUS = 65521,
    SYMBOL_END = 256,
    SYMBOL_COUNT = 286, // Literals, the end of a block, and lengths.
    DISTANCE_COUNT = 30,
    MATCH_LEAST = 3,
    MATCH_MOST = 258,
    CODE_BITS_MOST = 12,  // So that a code and its length fit 16 bits.
    BLOCK_OVERHEAD = 512, // Bytes, at most, with what a put may write past the end.
};

// Bits in the order of the stream: the first is the lowest.
typedef struct Bits {
    uint64_t value;
    unsigned count;
} Bits;

static inline Bits bits_join(Bits first, Bits second) {
    return (Bits){first.value | second.value << first.count, first.count + second.count};
}

typedef struct BitWriter {
    uint8_t *out;
    Bits pending; // Fewer than 8.
} BitWriter;

// Has no branch: it always stores eight bytes, and moves on by those that are complete. It takes up
// to 56 bits.
static inline void bits_put(BitWriter *writer, Bits bits) {
    Bits all = bits_join(writer->pending, bits);
    memcpy(writer->out, &all.value, sizeof all.value);
    writer->out += all.count >> 3;
    writer->pending = (Bits){all.value >> (all.count & 56), all.count & 7};
}

typedef struct Huffman {
    uint16_t codes[SYMBOL_COUNT];
    uint8_t lengths[SYMBOL_COUNT]; // 0 for a symbol that has no code.
} Huffman;

static inline Bits huffman_code(const Huffman *huffman, unsigned symbol) {
    return (Bits){huffman->codes[symbol], huffman->lengths[symbol]};
}

static inline void huffman_put_literals(BitWriter *writer, const Huffman *code, const void *bytes,
                                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        bits_put(writer, huffman_code(code, ((const uint8_t *)bytes)[i]));
    }
}

// A complete code for those of the `size` symbols that have a count, none longer than `longest`.
void huffman_build(Huffman *huffman, const uint32_t *counts, unsigned size, unsigned longest);

// A match's length or distance: a symbol, and bits that follow its code.
typedef struct Ranged {
    unsigned symbol;
    Bits extra;
} Ranged;

// Symbols come in groups of 2^`shift`, and each group after the second has one more extra bit.
static inline Ranged ranged(unsigned value, unsigned shift) {
    unsigned extra = 31 - (unsigned)__builtin_clz(value | 1U << shift) - shift;
    return (Ranged){(extra << shift) + (value >> extra), {value & ((1U << extra) - 1), extra}};
}

static inline Ranged ranged_length(unsigned length) {
    Ranged found = length == MATCH_MOST ? (Ranged){.symbol = 28} : ranged(length - MATCH_LEAST, 2);
    found.symbol += SYMBOL_END + 1;
    return found;
}

static inline Ranged ranged_distance(unsigned distance) {
    return ranged(distance - 1, 1);
}

static inline Bits huffman_ranged(const Huffman *huffman, Ranged value) {
    return bits_join(huffman_code(huffman, value.symbol), value.extra);
}

// Starts a block that is not the last.
void block_begin(BitWriter *writer, const Huffman *symbols, const Huffman *distances);
// Ends it on a byte boundary, so that any other block may follow. Returns the end.
uint8_t *block_end(BitWriter *writer, const Huffman *symbols);
