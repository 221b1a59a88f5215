// A moving body against what never gives way: tiles, static bodies and the world's edge.
#pragma once

#include "core/physics/space.h"

// How a sweep ends.
typedef enum SweepStop {
    STOP_SQUARE, // Freely, or with both taken for boxes.
    STOP_FACE,   // With a circle on a box's face.
    STOP_CORNER, // With a circle on a box's corner.
} SweepStop;

// Indexes the static bodies that collide.
void solids_gather(Space *space);

// Whether any static body may be solid to the mover.
static inline bool solids_has_statics(const Space *space, const Mover *mover) {
    return space->statics.entries.count && space_collides(space, mover);
}

// Moves a body that is inside a solid out of it, if the way is short.
void solids_escape(Space *space, Mover *mover);
// Moves the mover by `distance`, or until it is flush with a solid. A hit returns true, and sets
// flags and contacts, but leaves the velocity alone.
bool solids_sweep(Space *space, Mover *mover, int axis, double distance);
// solids_sweep for a body's own motion: a hit also makes it bounce.
void solids_run(Space *space, Mover *mover, int axis, double distance);
// Cuts `move` down to what a sweep along x and then y would leave of it, and moves nothing. Returns
// the greater of the two axes' results.
SweepStop solids_dry_run(Space *space, const Mover *mover, double move[AXIS_COUNT]);
// The contact of that side of a mover with a static body that it collides with.
Touch solids_touch(const Space *space, const Mover *mover, const Mover *solid, Side side);

// The slots, in order, of the static bodies near `move` that the mover collides with. With `by_rim`
// these are the circles that a round mover meets, and without it all the others but one-way bodies.
// Valid until the next call.
const Indices *solids_statics_along(Space *space, const Mover *mover, const double move[AXIS_COUNT],
                                    bool by_rim);
