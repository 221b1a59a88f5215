// The loop of literals.c that sees every byte, in plain C. Vector kernels use it for the blocks
// that are not faint.
#pragma once

#include "core/codec/png/words.h"

enum {
    OCTET = 8,        // Bytes that share a TopCode.
    FAINT_MOST = 16,  // A faint byte, taken as signed, is at least -16 and below 16.
    FAINT_BLOCK = 32, // One byte that is not faint may slow down the coding of so many.
};

typedef struct OctetCodes {
    // For vectors: the two bytes of the short_code of each faint byte, from the lowest up.
    _Alignas(32) uint8_t faint_low[2 * FAINT_MOST], faint_high[2 * FAINT_MOST];
    TopCode literals[256];
} OctetCodes;

// Codes `count` octets. One that is too long for a TopCode gives 0.
static inline void octets_code(const OctetCodes *codes, const uint8_t *bytes, size_t count,
                               TopCode *restrict out) {
    for (size_t i = 0; i < count; i++) {
        TopCode bits = 0, total = 0;
#pragma GCC unroll 8
        for (int at = 0; at < OCTET; at++) {
            TopCode literal = codes->literals[*bytes++];
            bits = bits >> (literal & 63) | literal;
            total += literal;
        }
        out[i] = (uint8_t)total <= TOP_BITS_MOST ? (bits & ~(TopCode)255) | (uint8_t)total : 0;
    }
}
