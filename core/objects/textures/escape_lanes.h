// What the vector kernels of escape.c share.
//
// Neighbouring points can need very different numbers of steps, and a vector is as slow as its
// slowest lane. So points go in rounds of a few steps, and after each round those that are left are
// packed together again.
#pragma once

#include "core/objects/textures/escape.h"

#include <stddef.h>

// Kernels are compiled once for each variant, so the common ones do no needless work.
typedef enum EscapeVariant {
    VARIANT_JULIA,      // One constant for all lanes.
    VARIANT_MANDELBROT, // A constant in each lane.
    VARIANT_GENERAL,    // The same, with folding, sizes, and no fused step.
} EscapeVariant;

// Kernels read and write whole groups, so there is room for one more.
enum { LANES_ROOM = ESCAPE_POINTS + ESCAPE_GROUP, TAG_SHIFT = 16 };

// A tag is a point's index in the grid, shifted by TAG_SHIFT, plus its steps in this round.
typedef struct Lanes {
    _Alignas(64) double x[LANES_ROOM];
    double y[LANES_ROOM], c_re[LANES_ROOM], c_im[LANES_ROOM];
    uint32_t tags[LANES_ROOM];
    uint32_t escaped_tags[LANES_ROOM], escaped_sizes[LANES_ROOM]; // In the last round.
    size_t live, escaped;
    EscapeVariant variant;
} Lanes;

// `steps` is at least 1.
typedef struct EscapeKernels {
    // The first round: writes every point's result so far, and puts those that are left in `lanes`.
    void (*begin)(const EscapeGrid *grid, uint32_t steps, Lanes *lanes, EscapeResult *result);
    // A further round. The lanes are padded to a whole group with points that escape at once.
    void (*advance)(const EscapeGrid *grid, uint32_t steps, Lanes *lanes);
    void (*shorten)(const uint32_t *counts, int count, uint32_t most, uint16_t *out);
} EscapeKernels;

extern const EscapeKernels ESCAPE_AVX2, ESCAPE_AVX512;

// The compiler makes vectors of this, for each instruction set.
static inline void shorten(const uint32_t *counts, int count, uint32_t most, uint16_t *out) {
    for (int i = 0; i < count; i++) {
        out[i] = (uint16_t)(counts[i] < most ? counts[i] : most);
    }
}

#define KERNEL_PART static inline __attribute__((always_inline))

// Defines the table `name` from begin_as and advance_as, which also take the variant.
#define ESCAPE_DEFINE_KERNELS(name)                                             \
    static void begin(const EscapeGrid *grid, uint32_t steps, Lanes *lanes,     \
                      EscapeResult *result) {                                   \
        FOR_VARIANT(lanes->variant, begin_as, grid, steps, lanes, result);      \
    }                                                                           \
    static void advance(const EscapeGrid *grid, uint32_t steps, Lanes *lanes) { \
        FOR_VARIANT(lanes->variant, advance_as, grid, steps, lanes);            \
    }                                                                           \
    const EscapeKernels name = {begin, advance, shorten};

// Calls `function` with the variant as a constant.
#define FOR_VARIANT(variant, function, ...)                                        \
    ((variant) == VARIANT_JULIA        ? function(__VA_ARGS__, VARIANT_JULIA)      \
     : (variant) == VARIANT_MANDELBROT ? function(__VA_ARGS__, VARIANT_MANDELBROT) \
                                       : function(__VA_ARGS__, VARIANT_GENERAL))
