// The contact normal and penetration depth of two bodies that overlap.
#pragma once

#include "core/physics/fit.h"
#include "core/physics/space.h"

// A body whose move is cut short for separation to finish is left this far inside the other.
#define TOUCH_DEPTH (4 * SLACK)

typedef struct Meeting {
    double normal[AXIS_COUNT]; // From the first body to the second.
    double depth;              // Along `normal`. They overlap only if it is more than SLACK.
    bool is_on_rim;            // Otherwise `normal` lies along an axis.
} Meeting;

Meeting meeting_of(const Mover *a, const Mover *b);
// One of the two is one-way. Both count as boxes, and meet only if the other has come from above.
Meeting meeting_on_ledge(const Space *space, const Mover *a, const Mover *b);
// Whether the mover's feet were at or above the ledge's top when the tick began.
bool mover_was_above(const Space *space, const Mover *mover, const Mover *ledge);
// By their true shapes, where box_overlaps would take a circle for its box.
bool shapes_overlap(const Mover *a, const Mover *b);

static inline Fit fit_between(const Mover *a, const Mover *b) {
    return fit_of(&a->box, a->is_round, &b->box, b->is_round);
}
