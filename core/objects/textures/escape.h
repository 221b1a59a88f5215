// Escape-time iteration: how many steps each point of a small grid takes to leave a circle.
#pragma once

#include "core/base/system/cpu.h"

#include <stdint.h>
#include <string.h>

typedef enum EscapeKind { ESCAPE_JULIA, ESCAPE_MANDELBROT, ESCAPE_BURNING_SHIP } EscapeKind;

enum {
    ESCAPE_POINTS = 4096, // In a grid, at most.
    ESCAPE_GROUP = 32,    // A grid's width is a multiple of this.
};

// A coordinate to pad a row with: it escapes at once.
#define ESCAPE_PADDING 1024.0

typedef struct EscapeGrid {
    EscapeKind kind;
    double c_re, c_im; // For ESCAPE_JULIA.
    uint32_t limit;    // Of steps.
    bool smooth;       // The circle's radius is 256, not 2, and `sizes` is wanted.
    const double *xs, *ys;
    int width, height;
} EscapeGrid;

// The results for a grid's points, row after row.
typedef struct EscapeResult {
    _Alignas(64) uint32_t counts[ESCAPE_POINTS];
    // For a point that escaped from a smooth grid: the upper 32 bits of the double x² + y².
    uint32_t sizes[ESCAPE_POINTS];
} EscapeResult;

static inline uint32_t upper_half(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)(bits >> 32);
}

// The squared escape radius, a power of two. As x² + y² is not negative, comparing the upper halves
// of the two doubles as integers is exact, and takes half the lanes.
static inline double escape_bound(const EscapeGrid *grid) {
    return grid->smooth ? 65536 : 4;
}

// The result is the same at every level.
void escape_grid(CpuLevel level, const EscapeGrid *grid, EscapeResult *result);
// Copies counts into 16 bits, lowering any above `most`.
void escape_shorten(CpuLevel level, const uint32_t *counts, int count, uint32_t most,
                    uint16_t *out);
typedef struct Shading Shading;
// Colours up to SHADING_POINTS points, as `shade` in shading.h does.
void escape_shade(CpuLevel level, const Shading *shading, const uint32_t *counts,
                  const uint32_t *sizes, int count, uint32_t *colors);
// Roughly what one step of one point takes when all lanes are busy.
double escape_step_ns(CpuLevel level);
