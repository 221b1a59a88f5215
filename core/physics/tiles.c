#include "core/physics/tiles.h"

#include "core/base/maths.h"

Box tiles_box(const Tiles *tiles, const CellRange *range) {
    Box box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box.min[axis] = tiles_edge(tiles, axis, range->first[axis]);
        box.max[axis] = tiles_edge(tiles, axis, range->last[axis] + 1);
    }
    return box;
}

CellRange tiles_under(const Tiles *tiles, const Box *box) {
    CellRange range;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        range.first[axis] = maths_max_int(tiles_line_at(tiles, axis, box->min[axis] + SLACK), 0);
        range.last[axis] = maths_min_int(tiles_line_at(tiles, axis, box->max[axis] - SLACK),
                                         tiles->count[axis] - 1);
    }
    return range;
}

// Passes on the pieces that touch a region.
typedef struct Sieve {
    Box region;
    PieceVisitor *visit;
    void *user;
    int64_t steps;
} Sieve;

static void sift(void *user, const TilePiece *piece) {
    enum { STEPS_PER_PIECE = 8 };
    Sieve *sieve = user;
    sieve->steps += STEPS_PER_PIECE;
    if (box_overlaps(&sieve->region, &piece->box)) {
        sieve->visit(sieve->user, piece);
    }
}

int64_t tiles_visit_shapes(const Tiles *tiles, const Box *region, PieceVisitor *visit, void *user,
                           Effort *effort) {
    if (!tiles->shapes) {
        return 0;
    }
    Sieve sieve = {box_grown(region, 4 * SLACK), visit, user, 0};
    Box near = box_grown(&sieve.region, tiles->overhang);
    CellRange range = tiles_under(tiles, &near);
    for (int row = range.first[AXIS_Y]; row <= range.last[AXIS_Y]; row++) {
        for (int column = range.first[AXIS_X]; column <= range.last[AXIS_X]; column++) {
            int64_t before = sieve.steps++;
            if (tiles_byte(tiles, column, row) > CELL_MASK) {
                tiles->shapes(tiles->context, (TilePiece){.grid = tiles->id, .cell = {column, row}},
                              sift, &sieve);
            }
            if (effort && !effort_spend(effort, sieve.steps - before)) {
                return sieve.steps;
            }
        }
    }
    return sieve.steps;
}

void tiles_visit_cells(const Tiles *tiles, const Box *region, PieceVisitor *visit, void *user,
                       Effort *effort) {
    CellRange range = tiles_under(tiles, region);
    for (int row = range.first[AXIS_Y]; row <= range.last[AXIS_Y]; row++) {
        for (int column = range.first[AXIS_X]; column <= range.last[AXIS_X]; column++) {
            if (effort && !effort_spend(effort, 1)) {
                return;
            }
            Cell cell = tiles_cell(tiles, column, row);
            if (cell != CELL_FREE) {
                visit(user, &(TilePiece){
                                .kind = PIECE_BOX,
                                .is_one_way = cell == CELL_ONE_WAY,
                                .box = tiles_box(tiles, &(CellRange){{column, row}, {column, row}}),
                                .grid = tiles->id,
                                .cell = {column, row}});
            }
        }
    }
}

// Whether the cells are all free. Also false if there are too many to test quickly.
static bool all_are_free(const Tiles *tiles, const ptrdiff_t columns[2], const ptrdiff_t rows[2]) {
    enum { MOST_LINES = 6 };
    if (columns[1] - columns[0] >= MOST_LINES || rows[1] - rows[0] >= MOST_LINES) {
        return false;
    }
    unsigned cells = CELL_FREE;
    for (ptrdiff_t row = rows[0]; row <= rows[1]; row++) {
        for (ptrdiff_t column = columns[0]; column <= columns[1]; column++) {
            cells |= tiles_byte(tiles, (int)column, (int)row);
        }
    }
    return cells == CELL_FREE;
}

__attribute__((always_inline)) static inline bool is_surely_clear(const Tiles *tiles,
                                                                  const Box *box) {
    double left = (box->min[AXIS_X] + SLACK - tiles->corner[AXIS_X]) * tiles->per_pixel[AXIS_X];
    double right = (box->max[AXIS_X] - SLACK - tiles->corner[AXIS_X]) * tiles->per_pixel[AXIS_X];
    double top = (box->min[AXIS_Y] + SLACK - tiles->corner[AXIS_Y]) * tiles->per_pixel[AXIS_Y];
    double bottom = (box->max[AXIS_Y] - SLACK - tiles->corner[AXIS_Y]) * tiles->per_pixel[AXIS_Y];
    double columns = tiles->count[AXIS_X], rows = tiles->count[AXIS_Y];
    if (!(left >= 0 && top >= 0 && left < right && top < bottom && right < columns &&
          bottom < rows && tiles->dense)) {
        return right < 0 || bottom < 0 || left >= columns || top >= rows;
    }
    ptrdiff_t x[] = {(ptrdiff_t)left, (ptrdiff_t)right}, y[] = {(ptrdiff_t)top, (ptrdiff_t)bottom};
    const uint8_t *upper = tiles->dense + y[0] * tiles->stride[AXIS_Y];
    const uint8_t *lower = tiles->dense + y[1] * tiles->stride[AXIS_Y];
    ptrdiff_t first = x[0] * tiles->stride[AXIS_X], last = x[1] * tiles->stride[AXIS_X];
    if ((x[1] - x[0]) > 1 || (y[1] - y[0]) > 1) {
        return all_are_free(tiles, x, y);
    }
    // Most bodies are on one, two or four cells. Reading the corners needs no guess at which.
    return (upper[first] | upper[last] | lower[first] | lower[last]) == CELL_FREE;
}

void tiles_rule_out(const Tiles *tiles, const Box *boxes, size_t count, bool *is_clear) {
    const Tiles own = *tiles; // The stores below cannot touch a copy, so it stays in registers.
    if (own.shapes) {
        // Feet that rest on a slope's very end touch its cell from outside.
        for (size_t i = 0; i < count; i++) {
            Box near = box_grown(&boxes[i], own.overhang + 4 * SLACK);
            is_clear[i] &= is_surely_clear(&own, &near);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        is_clear[i] &= is_surely_clear(&own, &boxes[i]);
    }
}

static bool stops(Cell cell, bool counts_one_way) {
    return cell == CELL_SOLID || (cell == CELL_ONE_WAY && counts_one_way);
}

// The first column or row of `range`, going toward `side`, that holds a solid cell; or -1.
static int first_solid_line(const Tiles *tiles, const CellRange *range, Side side,
                            bool counts_one_way, Effort *effort) {
    int axis = side_axis(side), across = !axis;
    int lines = range->last[axis] - range->first[axis] + 1;
    if (range->first[across] > range->last[across]) {
        return -1;
    }
    for (int i = 0; i < lines; i++) {
        int line = side_sign(side) > 0 ? range->first[axis] + i : range->last[axis] - i;
        for (int j = range->first[across]; j <= range->last[across]; j++) {
            Cell cell = axis == AXIS_X ? tiles_cell(tiles, line, j) : tiles_cell(tiles, j, line);
            if (stops(cell, counts_one_way)) {
                return line;
            }
            if (!effort_spend(effort, 1)) {
                return -1;
            }
        }
    }
    return -1;
}

static double gap_to_line(const Tiles *tiles, const Box *box, Side side, int line) {
    int axis = side_axis(side);
    return side_sign(side) > 0 ? tiles_edge(tiles, axis, line) - box->max[axis]
                               : box->min[axis] - tiles_edge(tiles, axis, line + 1);
}

// `cell` comes with the column or row that has stopped the box, and gets the other of the two.
static void find_middlemost(const Tiles *tiles, const CellRange *range, const Box *box, Side side,
                            int cell[AXIS_COUNT]) {
    int across = !side_axis(side), first = range->first[across], last = range->last[across];
    double middle = box_centre(box, across), least = INFINITY;
    int at[AXIS_COUNT] = {cell[AXIS_X], cell[AXIS_Y]};
    cell[across] = first;
    for (at[across] = first; first < last && at[across] <= last; at[across]++) {
        double apart =
            fabs(tiles_edge(tiles, across, at[across]) + tiles->size[across] / 2 - middle);
        if (apart > least) {
            break;
        }
        if (stops(tiles_cell(tiles, at[AXIS_X], at[AXIS_Y]), side == SIDE_DOWN)) {
            least = apart;
            cell[across] = at[across];
        }
    }
}

double tiles_gap(const Tiles *tiles, const Box *box, Side side, double distance,
                 int cell[AXIS_COUNT], Effort *effort) {
    int axis = side_axis(side), last = tiles->count[axis] - 1;
    double sign = side_sign(side);
    double front = (sign > 0 ? box->max[axis] : box->min[axis]) - sign * SLACK;
    int from = tiles_line_at(tiles, axis, front);
    int to = tiles_line_at(tiles, axis, front + sign * distance);
    if (from == to) {
        return INFINITY;
    }
    // The column or row that the box's front is already in does not count as ahead of it.
    CellRange range = tiles_under(tiles, box);
    range.first[axis] = maths_max_int(sign > 0 ? from + 1 : to, 0);
    range.last[axis] = maths_min_int(sign > 0 ? to : from - 1, last);
    int line = first_solid_line(tiles, &range, side, side == SIDE_DOWN, effort);
    if (line < 0) {
        return INFINITY;
    }
    cell[axis] = line;
    find_middlemost(tiles, &range, box, side, cell);
    return gap_to_line(tiles, box, side, line);
}

double tiles_depth(const Tiles *tiles, const Box *box, Side side, Effort *effort) {
    CellRange range = tiles_under(tiles, box);
    Side back = side_opposite(side);
    int line = first_solid_line(tiles, &range, back, false, effort);
    return line < 0 ? 0 : -gap_to_line(tiles, box, back, line);
}
