// The geometry of two shapes, each a box or a circle. They overlap just where the line from one
// centre to the other ends inside a box with rounded corners, so one set of rules serves all pairs.
#pragma once

#include "core/physics/box.h"

typedef struct Fit {
    double apart[AXIS_COUNT]; // From the first shape's centre to the second's.
    double half[AXIS_COUNT];  // Of the rounded box's flat faces; 0 for two circles.
    double radius;            // Of its corners; 0 for two boxes.
} Fit;

// Where a moving shape first touches another.
typedef struct Impact {
    double time;               // As a share of the move; INFINITY if they never touch.
    double normal[AXIS_COUNT]; // From the first shape to the second.
    bool is_on_rim;            // A circle meets a circle, or a box's corner.
} Impact;

// A round shape is the circle within its box.
Fit fit_of(const Box *a, bool a_is_round, const Box *b, bool b_is_round);

// By how much the centres are too far apart on `axis` for a face to be met along the other axis.
static inline double fit_overhang(const Fit *fit, int axis) {
    return fabs(fit->apart[axis]) - fit->half[axis];
}

// The penetration depth: the length of the shortest move that parts the shapes, which is along
// `normal`. Negative for a gap.
double fit_depth(const Fit *fit, double normal[AXIS_COUNT]);
// How much further than their boxes the shapes are from touching along `axis`: 0 at a face, and
// INFINITY if they would pass each other.
double fit_setback(const Fit *fit, int axis);
// The time of impact for a straight `move` of the first shape. Shapes that touch already meet at
// time 0 if the move goes inward.
Impact fit_impact(const Fit *fit, const double move[AXIS_COUNT]);
// Whether the shapes penetrate by more than `depth` at some point of `move`.
bool fit_goes_deeper(const Fit *fit, const double move[AXIS_COUNT], double depth);
