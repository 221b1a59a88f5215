// The pieces that a tile's own shapes collide by: its rectangles, and the edges of its polygons.
#pragma once

#include "core/physics/box.h"

#include <stdint.h>

// An edge that rises by more than this for each pixel across is a wall, however it faces.
#define STEEPEST_FLOOR 4.0

typedef enum PieceKind {
    PIECE_BOX,
    PIECE_FLOOR, // An edge that faces up. It meets the middle of a body's feet alone.
    PIECE_WALL,  // Any other edge, a ceiling too. It meets a body's whole box.
} PieceKind;

typedef struct TilePiece {
    PieceKind kind;
    bool is_one_way;
    bool has_inside;                         // It is no part of a polyline.
    double from[AXIS_COUNT], to[AXIS_COUNT]; // Of an edge, going clockwise round its polygon.
    Box box;
    uint32_t grid; // Its Tiles' id.
    int cell[AXIS_COUNT];
} TilePiece;

typedef void PieceVisitor(void *user, const TilePiece *piece);

// Sets `box` from `from` and `to`, and for an edge also `kind`.
void piece_shape(TilePiece *piece, bool is_edge);
// The y of a floor, or of a box's top, at the x of the piece that is nearest to `x`.
double piece_height(const TilePiece *piece, double x);
// How far `box` can move toward `side` until a box or a wall stops it; INFINITY if it is not ahead.
double piece_gap(const TilePiece *piece, const Box *box, Side side);
