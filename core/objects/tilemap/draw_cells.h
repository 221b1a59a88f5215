// What drawing a tile layer cell by cell shares with drawing its overview.
#pragma once

#include "core/objects/tilemap/order.h"
#include "core/objects/tilemap/tilemap.h"

// How a cell's value is drawn, from its anchor.
typedef struct TileQuad {
    TileCell cell;
    Quad quad;   // Without an image if there is nothing to draw.
    double turn; // About the middle of its box, in degrees.
} TileQuad;

TileQuad brush_tile_quad(const Brush *brush, TileCell cell);

// The cells from which a tile of that reach can be seen, with a pixel to spare for rounding.
IntRect brush_window(const Brush *brush, Rect reach);
// Fills `out` with the layer's cells in `window`, as edited, unordered. False if memory runs out.
bool brush_gather(const Brush *brush, IntRect window, PlacedList *out);
