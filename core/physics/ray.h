// Where a segment first enters a shape. It does not enter a shape that it starts in. A box holds
// its top and left edges, so a ray along the seam between two boxes enters one of them.
#pragma once

#include "core/physics/tiles.h"

#define RAY_WORK_MAX ((int64_t)1 << 22)
#define RAY_ABANDONED ((int64_t)1 << 52)

typedef struct Ray {
    double from[AXIS_COUNT], move[AXIS_COUNT];
} Ray;

// These return a share of the move from 0 to 1, or INFINITY for a miss.

double ray_enters_box(const Ray *ray, const Box *box);
// For the circle within the box.
double ray_enters_circle(const Ray *ray, const Box *box);
// No later than the ray enters anything within the box: 0 if it starts there.
double ray_reaches_box(const Ray *ray, const Box *box);
// One-way cells let a ray through. Adds its work to `*work`. An infinite map may be a billion cells
// across, so a ray that takes more than RAY_WORK_MAX is given up, at a cost that no limit allows.
double ray_enters_tiles(const Ray *ray, const Tiles *tiles, int64_t *work);
