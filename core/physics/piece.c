#include "core/physics/piece.h"

void piece_shape(TilePiece *piece, bool is_edge) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        piece->box.min[axis] = maths_min(piece->from[axis], piece->to[axis]);
        piece->box.max[axis] = maths_max(piece->from[axis], piece->to[axis]);
    }
    double width = box_size(&piece->box, AXIS_X), height = box_size(&piece->box, AXIS_Y);
    bool faces_up = !piece->has_inside || piece->to[AXIS_X] > piece->from[AXIS_X];
    bool is_floor = faces_up && width > SLACK && height <= STEEPEST_FLOOR * width + SLACK;
    piece->kind = !is_edge ? PIECE_BOX : is_floor ? PIECE_FLOOR : PIECE_WALL;
}

// Where an edge is on the other axis, when it is at `position` on `axis`.
static double edge_at(const TilePiece *edge, int axis, double position) {
    double along = maths_clamp(position, edge->box.min[axis], edge->box.max[axis]);
    double slope = (edge->to[!axis] - edge->from[!axis]) / (edge->to[axis] - edge->from[axis]);
    return edge->from[!axis] + (along - edge->from[axis]) * slope;
}

double piece_height(const TilePiece *piece, double x) {
    return piece->kind == PIECE_BOX || box_size(&piece->box, AXIS_X) == 0
               ? piece->box.min[AXIS_Y]
               : edge_at(piece, AXIS_X, x);
}

double piece_gap(const TilePiece *piece, const Box *box, Side side) {
    int axis = side_axis(side), across = !axis;
    Box ahead = piece->box;
    if (piece->kind == PIECE_FLOOR || (piece->is_one_way && side != SIDE_DOWN) ||
        !box_overlaps_on(box, &ahead, across)) {
        return INFINITY;
    }
    if (piece->kind == PIECE_WALL && box_size(&ahead, across) > 0) {
        double first = edge_at(piece, across, box->min[across]);
        double last = edge_at(piece, across, box->max[across]);
        ahead.min[axis] = maths_min(first, last);
        ahead.max[axis] = maths_max(first, last);
    }
    double gap = box_gap(box, side, &ahead);
    return gap >= -SLACK ? gap : INFINITY;
}
