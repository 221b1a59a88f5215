#include "core/physics/tiles.h"

static inline int at_least(int value, int least) {
    return value > least ? value : least;
}

static inline int at_most(int value, int most) {
    return value < most ? value : most;
}

static inline CellRange range_under(const Tiles *tiles, const Box *box) {
    CellRange range;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        range.first[axis] = at_least(tiles_line_at(tiles, axis, box->min[axis] + SLACK), 0);
        range.last[axis] =
            at_most(tiles_line_at(tiles, axis, box->max[axis] - SLACK), tiles->count[axis] - 1);
    }
    return range;
}

CellRange tiles_under(const Tiles *tiles, const Box *box) {
    return range_under(tiles, box);
}

bool tiles_surely_clear(const Tiles *tiles, const Box *box) {
    CellRange range = range_under(tiles, box);
    int left = range.first[AXIS_X], right = range.last[AXIS_X];
    int top = range.first[AXIS_Y], bottom = range.last[AXIS_Y];
    if (left > right || top > bottom) {
        return true;
    }
    if (right - left > 1 || bottom - top > 1 || !tiles->dense) {
        return false;
    }
    // Most bodies are on one, two or four cells. Reading the corners needs no guess at which.
    return (tiles_cell(tiles, left, top) | tiles_cell(tiles, right, top) |
            tiles_cell(tiles, left, bottom) | tiles_cell(tiles, right, bottom)) == CELL_FREE;
}

// The column or row of `range` that holds a solid cell and comes first on the way toward `side`,
// or -1.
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
            if (cell == CELL_SOLID || (cell == CELL_ONE_WAY && counts_one_way)) {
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

double tiles_gap(const Tiles *tiles, const Box *box, Side side, double distance, Effort *effort) {
    int axis = side_axis(side), last = tiles->count[axis] - 1;
    double sign = side_sign(side);
    double front = (sign > 0 ? box->max[axis] : box->min[axis]) - sign * SLACK;
    int from = tiles_line_at(tiles, axis, front);
    int to = tiles_line_at(tiles, axis, front + sign * distance);
    if (from == to) {
        return INFINITY;
    }
    // The line that its front is in already is not ahead of it.
    CellRange range = range_under(tiles, box);
    range.first[axis] = at_least(sign > 0 ? from + 1 : to, 0);
    range.last[axis] = at_most(sign > 0 ? to : from - 1, last);
    int line = first_solid_line(tiles, &range, side, side == SIDE_DOWN, effort);
    return line < 0 ? INFINITY : gap_to_line(tiles, box, side, line);
}

double tiles_depth(const Tiles *tiles, const Box *box, Side side, Effort *effort) {
    CellRange range = range_under(tiles, box);
    Side back = side_opposite(side);
    int line = first_solid_line(tiles, &range, back, false, effort);
    return line < 0 ? 0 : -gap_to_line(tiles, box, back, line);
}
