// Guesses from a sample which way of deflating suits a band.
#pragma once

#include "core/codec/png/write.h"

// What rows look like after Paeth's filter.
typedef enum Residue {
    RESIDUE_MIXED,  // Zeros and other bytes, in any share.
    RESIDUE_FAINT,  // Small values nearly everywhere, as in a photograph or a painting.
    RESIDUE_ECHOED, // A row is one above it, moved sideways, as in a gradient at 45 degrees.
} Residue;

// `bytes` are the filtered rows, each after its filter's type.
Residue png_residue(const PngRows *rows, const uint8_t *bytes);

// Where sample `number` begins, among `places`. The golden ratio spreads samples evenly, and keeps
// step with no length of row.
static inline size_t png_sample_place(size_t places, uint32_t number) {
    return (size_t)((uint64_t)(number * 0x9E3779B1U) * places >> 32);
}
