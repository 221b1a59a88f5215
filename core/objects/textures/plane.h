// Where a fractal's samples lie on the complex plane, and whether doubles can tell them apart.
#pragma once

#include "core/draw/plugin.h"
#include "core/objects/textures/orbit.h"
#include "core/objects/textures/patch.h"

// Sample n lies at `origin` + (n - `before`) × `span` / `divisor`.
typedef struct PlaneAxis {
    double origin, before, span, divisor;
} PlaneAxis;

typedef struct Plane {
    PlaneAxis x, y;
    // The samples are offsets from a reference, for perturbation. Both origins are then 0.
    bool is_deep;
    double reach; // No offset is longer.
} Plane;

Plane plane_of(const FlipbookParams *params);
// The reference of a deep plane, for points that take up to `steps` steps.
OrbitDesc plane_reference(const FlipbookParams *params, uint32_t steps);
// Fills in as many of the `wanted` columns or rows from `first` on as fit a patch.
void plane_place_lines(const PlaneAxis *axis, int first, int wanted, PatchLines *lines);
