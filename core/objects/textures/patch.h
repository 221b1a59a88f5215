// Escape-time iteration for a patch of a picture, in as many grids as it takes.
#pragma once

#include "core/objects/textures/perturb.h"

enum { PATCH_SIDE = 256 }; // At most.

// The coordinates of its columns, or of its rows, evenly spaced but for rounding.
typedef struct PatchLines {
    double at[PATCH_SIDE];
    int count;
} PatchLines;

typedef struct EscapePatch {
    EscapeGrid formula;               // Without points.
    const Perturbation *perturbation; // If the lines are offsets from a reference; else NULL.
    PatchLines xs, ys;
} EscapePatch;

// Gives `take` each row's part of an EscapeResult, in order.
typedef void PatchRow(void *user, int row, const uint32_t *counts, const uint32_t *sizes);
void patch_iterate(const EscapePatch *patch, PatchRow *take, void *user);

// Writes each point's count, or `most` if that is lower. Of two points that mirror each other
// exactly, only one is iterated. Not for perturbation.
void patch_count(const EscapePatch *patch, uint32_t most, uint16_t *out, size_t stride);
