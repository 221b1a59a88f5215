// A grid of solid cells, and where a box meets them. A grid borrows its cells.
#pragma once

#include "core/physics/box.h"
#include "core/physics/effort.h"
#include "core/physics/piece.h"

typedef enum Cell { CELL_FREE, CELL_SOLID, CELL_ONE_WAY } Cell;

// A cell's byte holds its Cell. Any bit above those says that it has shapes of its own besides.
enum { CELL_MASK = 3 };

// Columns count to the right and rows downward, from 0. All that lies outside is free.
typedef struct Tiles {
    uint32_t id;               // For contacts.
    double corner[AXIS_COUNT]; // The top left of cell (0, 0).
    double size[AXIS_COUNT];   // Of a cell; more than 0.
    double per_pixel[AXIS_COUNT];
    int count[AXIS_COUNT];
    const uint8_t *dense; // The byte of (0, 0), from which `stride` leads on; NULL to use `at`.
    ptrdiff_t stride[AXIS_COUNT];
    uint8_t (*at)(const void *context, int column, int row);
    // Visits the pieces of a cell's shapes, each made from `blank`. NULL if no cell has any.
    void (*shapes)(const void *context, TilePiece blank, PieceVisitor *visit, void *user);
    double overhang; // The most that shapes reach out of their cell.
    const void *context;
} Tiles;

// Both ends are included. It is empty if `first` is beyond `last` on either axis.
typedef struct CellRange {
    int first[AXIS_COUNT], last[AXIS_COUNT];
} CellRange;

// The column or row that holds `position`: -1 before the grid, and `count` beyond it.
static inline int tiles_line_at(const Tiles *tiles, int axis, double position) {
    double line = (position - tiles->corner[axis]) * tiles->per_pixel[axis];
    return (int)((int64_t)maths_clamp(line + 1, 0, tiles->count[axis] + 1.0) - 1);
}

// Where a column or row begins.
static inline double tiles_edge(const Tiles *tiles, int axis, int line) {
    return tiles->corner[axis] + line * tiles->size[axis];
}

// The cell must be within the grid.
static inline uint8_t tiles_byte(const Tiles *tiles, int column, int row) {
    return tiles->dense ? tiles->dense[column * tiles->stride[AXIS_X] + row * tiles->stride[AXIS_Y]]
                        : tiles->at(tiles->context, column, row);
}

static inline Cell tiles_cell(const Tiles *tiles, int column, int row) {
    return (Cell)(tiles_byte(tiles, column, row) & CELL_MASK);
}

Box tiles_box(const Tiles *tiles, const CellRange *range);
CellRange tiles_under(const Tiles *tiles, const Box *box);
// These two stop early if `effort` fails. It may be NULL for a region of a few cells.
// Visits the pieces of tiles' own shapes that touch `region`. Returns its work, in Effort's steps.
int64_t tiles_visit_shapes(const Tiles *tiles, const Box *region, PieceVisitor *visit, void *user,
                           Effort *effort);
// Visits the cells in `region` that collide as a whole, each as a box.
void tiles_visit_cells(const Tiles *tiles, const Box *region, PieceVisitor *visit, void *user,
                       Effort *effort);
// A conservative test of many boxes: leaves `is_clear` true only for those surely on free cells.
void tiles_rule_out(const Tiles *tiles, const Box *boxes, size_t count, bool *is_clear);
// The gap to the nearest cell that stops a move of `distance` toward `side`, or INFINITY. Of
// several such cells, `cell` gets the one nearest to the box's middle.
double tiles_gap(const Tiles *tiles, const Box *box, Side side, double distance,
                 int cell[AXIS_COUNT], Effort *effort);
// How far toward `side` the box must go to leave the solid cells that it is in; 0 if it is in none.
double tiles_depth(const Tiles *tiles, const Box *box, Side side, Effort *effort);
