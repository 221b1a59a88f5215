#include "core/physics/solver/meeting.h"

// The side of `a` that has run into `b`, if both are boxes.
static Side side_of_impact(const Mover *a, const Mover *b) {
    static const Side SIDES[] = {SIDE_UP, SIDE_RIGHT, SIDE_LEFT};
    Side shallowest = SIDE_DOWN;
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        if (box_gap(&a->box, SIDES[i], &b->box) > box_gap(&a->box, shallowest, &b->box)) {
            shallowest = SIDES[i];
        }
    }
    bool shared_x = box_overlaps_on(&a->before, &b->before, AXIS_X);
    bool shared_y = box_overlaps_on(&a->before, &b->before, AXIS_Y);
    if ((shared_x && shared_y) || box_gap(&a->box, shallowest, &b->box) >= -2 * TOUCH_DEPTH) {
        return shallowest;
    }
    int axis = shared_y ? AXIS_X : AXIS_Y;
    return side_toward(axis, box_centre(&b->before, axis) - box_centre(&a->before, axis));
}

static Meeting on_face(const Mover *a, const Mover *b, Side side) {
    Meeting meeting = {.depth = -box_gap(&a->box, side, &b->box)};
    meeting.normal[side_axis(side)] = side_sign(side);
    return meeting;
}

// How deep two circles are in each other. `normal` points from the first to the second.
static double circles_overlap(const Box *a, const Box *b, double normal[AXIS_COUNT]) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        normal[axis] = box_centre(b, axis) - box_centre(a, axis);
    }
    double distance = length_of(normal);
    normal[AXIS_X] = distance > 0 ? normal[AXIS_X] / distance : 1;
    normal[AXIS_Y] = distance > 0 ? normal[AXIS_Y] / distance : 0;
    return box_radius(a) + box_radius(b) - distance;
}

static Meeting of_circle_and_box(const Mover *a, const Mover *b) {
    Fit fit = fit_between(a, b);
    Meeting meeting = {.is_on_rim = true};
    meeting.depth = fit_depth(&fit, meeting.normal);
    Side side = side_of_impact(a, b);
    int across = !side_axis(side);
    if (fit_overhang(&fit, across) <= SLACK) {
        return on_face(a, b, side);
    }
    if (fit_overhang(&fit, !across) <= SLACK) {
        return on_face(a, b, side_toward(across, fit.apart[across]));
    }
    return meeting;
}

Meeting meeting_of(const Mover *a, const Mover *b) {
    if (a->is_round && b->is_round) {
        Meeting meeting = {.is_on_rim = true};
        meeting.depth = circles_overlap(&a->box, &b->box, meeting.normal);
        return meeting;
    }
    if (!box_overlaps(&a->box, &b->box)) {
        return (Meeting){0};
    }
    return a->is_round || b->is_round ? of_circle_and_box(a, b)
                                      : on_face(a, b, side_of_impact(a, b));
}

bool mover_was_above(const Space *space, const Mover *mover, const Mover *ledge) {
    double gap = box_gap(&mover->before, SIDE_DOWN, &ledge->before);
    if (space->drifts.count) {
        const Shift *drifts = space->drifts.items;
        gap += drifts[mover->slot].by[AXIS_Y] - drifts[ledge->slot].by[AXIS_Y];
    }
    return gap >= -2 * TOUCH_DEPTH;
}

Meeting meeting_on_ledge(const Space *space, const Mover *a, const Mover *b) {
    bool lands = box_overlaps(&a->box, &b->box) &&
                 (a->is_one_way ? mover_was_above(space, b, a) : mover_was_above(space, a, b));
    return lands ? on_face(a, b, a->is_one_way ? SIDE_UP : SIDE_DOWN) : (Meeting){0};
}

static bool circle_overlaps_box(const Box *circle, const Box *box) {
    double apart[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double centre = box_centre(circle, axis);
        apart[axis] = centre - maths_clamp(centre, box->min[axis], box->max[axis]);
    }
    return box_radius(circle) - length_of(apart) > SLACK;
}

bool shapes_overlap(const Mover *a, const Mover *b) {
    if (a->is_round && b->is_round) {
        double normal[AXIS_COUNT];
        return circles_overlap(&a->box, &b->box, normal) > SLACK;
    }
    if (a->is_round || b->is_round) {
        return a->is_round ? circle_overlaps_box(&a->box, &b->box)
                           : circle_overlaps_box(&b->box, &a->box);
    }
    return box_overlaps(&a->box, &b->box);
}
