// A grid of solid cells, and where a box meets them. A grid borrows its cells.
#pragma once

#include "core/physics/box.h"
#include "core/physics/effort.h"

typedef enum Cell { CELL_FREE, CELL_SOLID, CELL_ONE_WAY } Cell;

// Columns count to the right and rows downward, from 0. All that lies outside is free.
typedef struct Tiles {
    uint32_t id;               // For contacts.
    double corner[AXIS_COUNT]; // The top left of cell (0, 0).
    double size[AXIS_COUNT];   // Of a cell; more than 0.
    double per_pixel[AXIS_COUNT];
    int count[AXIS_COUNT];
    const uint8_t *dense; // The Cell at (0, 0), from which `stride` leads on; NULL to use `at`.
    ptrdiff_t stride[AXIS_COUNT];
    Cell (*at)(const void *context, int column, int row);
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
static inline Cell tiles_cell(const Tiles *tiles, int column, int row) {
    return tiles->dense ? tiles->dense[column * tiles->stride[AXIS_X] + row * tiles->stride[AXIS_Y]]
                        : tiles->at(tiles->context, column, row);
}

Box tiles_box(const Tiles *tiles, const CellRange *range);
CellRange tiles_under(const Tiles *tiles, const Box *box);
// A conservative test of many boxes: leaves `is_clear` true only for those surely on free cells.
void tiles_rule_out(const Tiles *tiles, const Box *boxes, size_t count, bool *is_clear);
// The gap to the nearest cell that stops a move of `distance` toward `side`, or INFINITY. Of
// several such cells, `cell` gets the one nearest to the box's middle.
double tiles_gap(const Tiles *tiles, const Box *box, Side side, double distance,
                 int cell[AXIS_COUNT], Effort *effort);
// How far toward `side` the box must go to leave the solid cells that it is in; 0 if it is in none.
double tiles_depth(const Tiles *tiles, const Box *box, Side side, Effort *effort);
