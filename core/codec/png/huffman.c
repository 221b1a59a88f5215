#include "core/codec/png/huffman.h"

#include <stdbool.h>

enum { LENGTH_CODES = 19, LENGTH_BITS_MOST = 7, SYMBOL_BITS = 9, WEIGHT_MOST = (1 << 21) - 1 };

// A leaf is a weight above SYMBOL_BITS of symbol. Counting them into classes of about the same
// weight leaves little for an insertion sort to do.
static void sort_leaves(uint32_t *leaves, unsigned count) {
    enum { CLASSES = 80 };
    uint32_t sorted[SYMBOL_COUNT];
    uint8_t classes[SYMBOL_COUNT];
    uint16_t starts[CLASSES + 1] = {0};
    for (unsigned i = 0; i < count; i++) {
        classes[i] = (uint8_t)ranged(leaves[i] >> SYMBOL_BITS, 2).symbol;
        starts[classes[i] + 1]++;
    }
    for (unsigned i = 1; i < CLASSES; i++) {
        starts[i] += starts[i - 1];
    }
    for (unsigned i = 0; i < count; i++) {
        sorted[starts[classes[i]]++] = leaves[i];
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned at = i;
        for (; at > 0 && leaves[at - 1] > sorted[i]; at--) {
            leaves[at] = leaves[at - 1];
        }
        leaves[at] = sorted[i];
    }
}

// Huffman's algorithm. New nodes come in order of weight, so two queues do for a heap. Leaves that
// are too deep are counted at `longest`.
static void count_depths(const uint32_t *leaves, unsigned count, unsigned longest,
                         unsigned *at_depth) {
    uint32_t weights[2 * SYMBOL_COUNT] = {0};
    uint16_t parents[2 * SYMBOL_COUNT] = {0}, depths[2 * SYMBOL_COUNT] = {0};
    unsigned root = 2 * count - 2;
    for (unsigned i = 0; i < count; i++) {
        weights[i] = leaves[i] >> SYMBOL_BITS;
    }
    for (unsigned node = count, leaf = 0, inner = count; node <= root; node++) {
        for (int child = 0; child < 2; child++) {
            bool is_leaf = leaf < count && (inner == node || weights[leaf] <= weights[inner]);
            unsigned lightest = is_leaf ? leaf++ : inner++;
            weights[node] += weights[lightest];
            parents[lightest] = (uint16_t)node;
        }
    }
    for (unsigned node = root; node-- > 0;) {
        depths[node] = depths[parents[node]] + 1;
        at_depth[depths[node] < longest ? depths[node] : longest] += node < count;
    }
}

// Leaves that were lifted overfill the tree. Each turn hangs one of them beside a shallower leaf.
static void make_room(unsigned *at_depth, unsigned longest) {
    unsigned filled = 0;
    for (unsigned depth = 1; depth <= longest; depth++) {
        filled += at_depth[depth] << (longest - depth);
    }
    for (; filled > 1U << longest; filled--) {
        unsigned depth = longest - 1;
        while (!at_depth[depth]) {
            depth--;
        }
        at_depth[depth]--;
        at_depth[depth + 1] += 2;
        at_depth[longest]--;
    }
}

static uint16_t reverse_bits(unsigned code, unsigned length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
    return (uint16_t)(__builtin_bswap16((uint16_t)code) >> (16 - length));
}

void huffman_build(Huffman *huffman, const uint32_t *counts, unsigned size, unsigned longest) {
    uint32_t leaves[SYMBOL_COUNT];
    unsigned count = 0;
    for (unsigned symbol = 0; symbol < size; symbol++) {
        // A complete code has two leaves at least.
        if (counts[symbol] || count + (size - symbol) <= 2) {
            uint32_t weight = counts[symbol] < WEIGHT_MOST ? counts[symbol] : WEIGHT_MOST;
            leaves[count++] = weight << SYMBOL_BITS | symbol;
        }
    }
    sort_leaves(leaves, count);
    unsigned at_depth[16] = {0}, next_code[16] = {0};
    count_depths(leaves, count, longest, at_depth);
    make_room(at_depth, longest);

    memset(huffman, 0, sizeof *huffman);
    for (unsigned depth = 1; depth <= longest; depth++) {
        next_code[depth] = (next_code[depth - 1] + at_depth[depth - 1]) << 1;
        for (unsigned i = 0; i < at_depth[depth]; i++) {
            huffman->lengths[leaves[--count] & ((1 << SYMBOL_BITS) - 1)] = (uint8_t)depth;
        }
    }
    for (unsigned symbol = 0; symbol < size; symbol++) {
        unsigned length = huffman->lengths[symbol];
        huffman->codes[symbol] = length ? reverse_bits(next_code[length]++, length) : 0;
    }
}

void block_begin(BitWriter *writer, const Huffman *symbols, const Huffman *distances) {
    static const uint8_t ORDER[LENGTH_CODES] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[SYMBOL_COUNT + DISTANCE_COUNT];
    memcpy(lengths, symbols->lengths, SYMBOL_COUNT);
    memcpy(lengths + SYMBOL_COUNT, distances->lengths, DISTANCE_COUNT);
    uint32_t counts[LENGTH_CODES] = {0};
    for (size_t i = 0; i < sizeof lengths; i++) {
        counts[lengths[i]]++;
    }
    Huffman of_lengths;
    huffman_build(&of_lengths, counts, LENGTH_CODES, LENGTH_BITS_MOST);

    bits_put(writer, (Bits){2 << 1, 3}); // Not the last block; it has codes of its own.
    bits_put(writer, (Bits){SYMBOL_COUNT - 257, 5});
    bits_put(writer, (Bits){DISTANCE_COUNT - 1, 5});
    bits_put(writer, (Bits){LENGTH_CODES - 4, 4});
    for (size_t i = 0; i < LENGTH_CODES; i++) {
        bits_put(writer, (Bits){of_lengths.lengths[ORDER[i]], 3});
    }
    for (size_t i = 0; i < sizeof lengths; i++) {
        bits_put(writer, huffman_code(&of_lengths, lengths[i]));
    }
}

uint8_t *block_end(BitWriter *writer, const Huffman *symbols) {
    bits_put(writer, huffman_code(symbols, SYMBOL_END));
    // An empty stored block: its header is padded to a whole byte.
    bits_put(writer, (Bits){0, 3});
    bits_put(writer, (Bits){0, -writer->pending.count & 7});
    bits_put(writer, (Bits){0xFFFF0000, 32});
    return writer->out;
}
