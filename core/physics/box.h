// Upright boxes, indexed by axis so that each rule is written once for both.
#pragma once

#include "core/base/maths.h"

#include <math.h>
#include <stdbool.h>

// An overlap or a gap of less than this many pixels counts as none.
#define SLACK 1e-6

enum { AXIS_X, AXIS_Y, AXIS_COUNT };

// Stored in snapshots.
typedef enum Side { SIDE_UP, SIDE_DOWN, SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } Side;

typedef struct Box {
    double min[AXIS_COUNT], max[AXIS_COUNT];
} Box;

// The side that leads in a move along `axis` with the sign of `direction`.
static inline Side side_toward(int axis, double direction) {
    return (Side)((axis == AXIS_X ? SIDE_LEFT : SIDE_UP) + (direction > 0));
}

// The side that `direction` is nearest to.
static inline Side side_facing(const double direction[AXIS_COUNT]) {
    int axis = fabs(direction[AXIS_X]) > fabs(direction[AXIS_Y]) ? AXIS_X : AXIS_Y;
    return side_toward(axis, direction[axis]);
}

static inline Side side_opposite(Side side) {
    return (Side)(side ^ 1U);
}

static inline int side_axis(Side side) {
    return side < SIDE_LEFT ? AXIS_Y : AXIS_X;
}

static inline double side_sign(Side side) {
    return side & 1U ? 1 : -1;
}

static inline double box_size(const Box *box, int axis) {
    return box->max[axis] - box->min[axis];
}

static inline double box_centre(const Box *box, int axis) {
    return box->min[axis] + box_size(box, axis) / 2;
}

// How far `box` can move toward `side` until it is flush with `other`. Negative once it is past.
static inline double box_gap(const Box *box, Side side, const Box *other) {
    int axis = side_axis(side);
    return side & 1U ? other->min[axis] - box->max[axis] : box->min[axis] - other->max[axis];
}

// How far `box` can move toward `side` and stay within `outer`.
static inline double box_room(const Box *box, Side side, const Box *outer) {
    int axis = side_axis(side);
    return side & 1U ? outer->max[axis] - box->max[axis] : box->min[axis] - outer->min[axis];
}

static inline bool box_overlaps_on(const Box *a, const Box *b, int axis) {
    return maths_min(a->max[axis] - b->min[axis], b->max[axis] - a->min[axis]) > SLACK;
}

static inline bool box_overlaps(const Box *a, const Box *b) {
    double across = maths_min(a->max[AXIS_X] - b->min[AXIS_X], b->max[AXIS_X] - a->min[AXIS_X]);
    double down = maths_min(a->max[AXIS_Y] - b->min[AXIS_Y], b->max[AXIS_Y] - a->min[AXIS_Y]);
    return maths_min(across, down) > SLACK;
}

static inline bool box_contains(const Box *outer, const Box *box) {
    return box->min[AXIS_X] >= outer->min[AXIS_X] && box->max[AXIS_X] <= outer->max[AXIS_X] &&
           box->min[AXIS_Y] >= outer->min[AXIS_Y] && box->max[AXIS_Y] <= outer->max[AXIS_Y];
}

static inline void box_shift(Box *box, int axis, double distance) {
    box->min[axis] += distance;
    box->max[axis] += distance;
}

// Grows the box to cover all that it passes in a move, with no branch on the move's sign.
static inline void box_stretch(Box *box, int axis, double distance) {
    box->min[axis] = maths_min(box->min[axis], box->min[axis] + distance);
    box->max[axis] = maths_max(box->max[axis], box->max[axis] + distance);
}

static inline Box box_grown(const Box *box, double margin) {
    return (Box){{box->min[AXIS_X] - margin, box->min[AXIS_Y] - margin},
                 {box->max[AXIS_X] + margin, box->max[AXIS_Y] + margin}};
}

// The radius of the largest circle within the box.
static inline double box_radius(const Box *box) {
    return maths_min(box_size(box, AXIS_X), box_size(box, AXIS_Y)) / 2;
}

static inline double dot(const double a[AXIS_COUNT], const double b[AXIS_COUNT]) {
    return a[AXIS_X] * b[AXIS_X] + a[AXIS_Y] * b[AXIS_Y];
}

static inline double length_of(const double vector[AXIS_COUNT]) {
    return sqrt(dot(vector, vector));
}

// A result that is not finite leaves its place as it was. Adding 0 turns -0 into 0.
static inline void store_finite(double *place, double result) {
    if (isfinite(result)) {
        *place = result + 0.0;
    }
}
