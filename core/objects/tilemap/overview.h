// A tile layer whose cells are only a few pixels large, or far less, is drawn as one image.
#pragma once

#include "core/objects/tilemap/tilemap.h"

// The image's pixels, which run along the map's axes.
typedef struct OverviewGrid {
    Point origin, scale; // A point of the layer lies at (point - origin) * scale.
    IntRect area;        // What can be seen, and a margin.
    bool is_aligned;     // Each is a whole number of the canvas's.
} OverviewGrid;

// False if the layer is better drawn cell by cell.
bool overview_plan(const Brush *brush, OverviewGrid *grid);
bool overview_draw(const Brush *brush, const OverviewGrid *grid);
