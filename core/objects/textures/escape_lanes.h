// What the vector kernels of escape.c share.
//
// Neighbouring points can need very different numbers of steps, and a vector is as slow as its
// slowest lane. So points go in rounds of a few steps, and after each round those that are left are
// packed together again.
#pragma once

#include "core/objects/textures/shading.h"

#include <stddef.h>

// Kernels are compiled once for each variant, so the common ones do no needless work.
typedef enum EscapeVariant {
    VARIANT_JULIA,      // One constant for all lanes.
    VARIANT_MANDELBROT, // A constant in each lane.
    VARIANT_SMOOTH,     // The same, with sizes.
    VARIANT_GENERAL,    // The same, with folding, and no fused step.
} EscapeVariant;

static inline bool variant_has_sizes(EscapeVariant variant) {
    return variant >= VARIANT_SMOOTH;
}

// Kernels read and write whole groups, so there is room for one more.
enum { LANES_ROOM = ESCAPE_POINTS + ESCAPE_GROUP, TAG_SHIFT = 16 };

// A tag is a point's index in the grid, shifted by TAG_SHIFT, plus its steps in this round.
typedef struct Lanes {
    _Alignas(64) double x[LANES_ROOM];
    double y[LANES_ROOM], c_re[LANES_ROOM], c_im[LANES_ROOM];
    uint32_t tags[LANES_ROOM];
    uint32_t escaped_tags[LANES_ROOM], escaped_sizes[LANES_ROOM]; // In the last round.
    size_t live;
    EscapeVariant variant;
    bool is_settled[ESCAPE_POINTS / ESCAPE_GROUP]; // Groups of the grid that `begin` leaves out.
} Lanes;

// `steps` is at least 1.
typedef struct EscapeKernels {
    // The first round: writes every point's result so far, and puts those that are left in `lanes`.
    void (*begin)(const EscapeGrid *grid, uint32_t steps, Lanes *lanes, EscapeResult *result);
    // A further round. The lanes are padded to a whole group with points that escape at once.
    void (*advance)(const EscapeGrid *grid, uint32_t steps, Lanes *lanes);
    void (*shorten)(const uint32_t *counts, int count, uint32_t most, uint16_t *out);
    void (*shade)(const Shading *shading, const uint32_t *counts, const uint32_t *sizes, int count,
                  Color *out);
    // Gives each constant a bit for the part of the Mandelbrot set that it is well inside, or 0.
    void (*find_inside)(const double *c_re, const double *c_im, size_t count, int64_t *parts);
} EscapeKernels;

extern const EscapeKernels ESCAPE_AVX2, ESCAPE_AVX512, ESCAPE_NEON;

// The compiler makes vectors of this, for each instruction set.
static inline void shorten(const uint32_t *counts, int count, uint32_t most, uint16_t *out) {
    for (int i = 0; i < count; i++) {
        out[i] = (uint16_t)(counts[i] < most ? counts[i] : most);
    }
}

static inline bool is_in_disc(double x, double y, double centre_x, double centre_y, double radius) {
    return (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) < radius * radius;
}

// In the cardioid and the bulbs, an orbit is drawn to a cycle. Their rims are left out, where that
// pull is so weak that rounding might overcome it. Only the first bulb is round: the next largest
// are stood for by discs within them.
static inline void find_inside(const double *c_re, const double *c_im, size_t count,
                               int64_t *restrict parts) {
    for (size_t i = 0; i < count; i++) {
        double x = c_re[i], y = fabs(c_im[i]), u = x - 0.25, q = u * u + y * y;
        parts[i] = (q * (q + u) - y * y / 4 < -0x1p-24 ? 1 : 0) |
                   (is_in_disc(x, y, -1, 0, 0.25 - 0x1p-20) ? 2 : 0) |
                   (is_in_disc(x, y, -0.1249, 0.744, 0.092) ? 4 : 0) |
                   (is_in_disc(x, y, -1.309, 0, 0.058) ? 8 : 0) |
                   (is_in_disc(x, y, 0.2811, 0.5311, 0.043) ? 16 : 0) |
                   (is_in_disc(x, y, -0.5047, 0.5627, 0.038) ? 32 : 0);
    }
}

#define KERNEL_PART static inline __attribute__((always_inline))

KERNEL_PART bool is_settled(const Lanes *lanes, int at, EscapeVariant variant) {
    return variant != VARIANT_JULIA && lanes->is_settled[at / ESCAPE_GROUP];
}

// An orbit that starts at 0 is at its constant after one step, so a kernel may start it there.
KERNEL_PART uint32_t free_steps(const EscapeGrid *grid, EscapeVariant variant) {
    return variant != VARIANT_JULIA && grid->kind != ESCAPE_JULIA;
}

// Defines the table `name` from begin_as and advance_as, which also take the variant.
#define ESCAPE_DEFINE_KERNELS(name)                                             \
    static void begin(const EscapeGrid *grid, uint32_t steps, Lanes *lanes,     \
                      EscapeResult *result) {                                   \
        FOR_VARIANT(lanes->variant, begin_as, grid, steps, lanes, result);      \
    }                                                                           \
    static void advance(const EscapeGrid *grid, uint32_t steps, Lanes *lanes) { \
        FOR_VARIANT(lanes->variant, advance_as, grid, steps, lanes);            \
    }                                                                           \
    const EscapeKernels name = {begin, advance, shorten, shade, find_inside};

// Calls `function` with the variant as a constant.
#define FOR_VARIANT(variant, function, ...)                                        \
    ((variant) == VARIANT_JULIA        ? function(__VA_ARGS__, VARIANT_JULIA)      \
     : (variant) == VARIANT_MANDELBROT ? function(__VA_ARGS__, VARIANT_MANDELBROT) \
     : (variant) == VARIANT_SMOOTH     ? function(__VA_ARGS__, VARIANT_SMOOTH)     \
                                       : function(__VA_ARGS__, VARIANT_GENERAL))
