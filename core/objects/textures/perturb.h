// Escape-time iteration past the precision of doubles, by perturbation.
//
// A point z is held as its difference d from a reference orbit's Z, and a step takes d to
// (Z + z) d + dc, where dc is the difference of their constants. When z is smaller than d, that
// would lose z's digits. So the point is rebased: it follows the orbit of 0 from its start, with d
// = z. That is done as soon as z is smaller than 2 d, so that all points are rebased together where
// Z is nearly 0, and a vector's lanes stay at one place in the orbit.
#pragma once

#include "core/objects/textures/escape.h"
#include "core/objects/textures/orbit.h"

// A Julia set's differences are held times this, for a pass near 0 may square one of 10^-305.
#define PERTURB_JULIA_SCALE 0x1p1000

// Where all the points of a picture start.
typedef struct Perturbation {
    const OrbitPoint *orbit; // Borrowed.
    size_t start;            // An index into `orbit`.
    uint32_t skipped;        // The steps that lie behind them.
    // A point at an offset u from the reference starts with d = (`re` + i `im`) u / `reach`.
    double reach, re, im;
} Perturbation;

// For points that are within `reach` of the reference, and take the steps of `formula`. While
// differences are too small to show beside Z, they are all one multiple of their offsets, so up to
// `skip_most` such steps are taken once for all.
Perturbation perturb_begin(const EscapeGrid *formula, const OrbitPoint *orbit, size_t start,
                           double reach, uint32_t skip_most);

// As escape_grid, for a grid of offsets from the reference, which may have any width. The orbit has
// at least `grid->limit` steps.
void perturb_grid(CpuLevel level, const Perturbation *from, const EscapeGrid *grid,
                  EscapeResult *result);
