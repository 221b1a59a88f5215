// Tiles cut into pieces of at most a pixel, for an overview to add up.
//
// Adding knows no order, so a piece has two colours: its `face`, which shows even among tiles of
// its own kind, and its `flank`, which those in front would hide. Flanks fill only what faces leave
// open.
#pragma once

#include "core/objects/tilemap/tilemap.h"

// Premultiplied, from 0 to 255.
typedef float Channels __attribute__((vector_size(16), aligned(4)));

// A rectangle of a tile, with its mean colours.
typedef struct Piece {
    Point corner; // In pixels of the grid, from the cell's anchor.
    Channels face, flank;
} Piece;

// A kind of tile, cut into pieces.
typedef struct Mosaic {
    TileCell cell; // 0 in a slot that is free.
    uint32_t first_piece, piece_count;
    Size piece_size; // In pixels of the grid.
} Mosaic;

// Those of one layer, each made when it is first asked for.
typedef struct Mosaics {
    const Brush *brush;
    Point scale;       // Pixels of the grid to one of the map.
    Size pitch;        // Every anchor is a whole number of these from every other.
    Point in_front[3]; // From a cell's anchor to those of the neighbours that are drawn after it.
    Mosaic *table;     // By hash, and at most half full.
    uint32_t slots, count;
    ARRAY(Piece) pieces;
    bool has_flanks;
    int64_t work; // Since the last poll.
} Mosaics;

void mosaics_init(Mosaics *set, const Brush *brush, Point scale);
void mosaics_free(Mosaics *set);
// `cell` is not 0. The result is good until the next call. On failure NULL, with the brush's error.
const Mosaic *mosaics_find(Mosaics *set, TileCell cell);
// Accounts for work, in units of about one piece. False once it should stop.
bool mosaics_spend(Mosaics *set, int64_t work);
