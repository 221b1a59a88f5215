// A moving body against what never gives way: tiles, static bodies and the world's edge.
#pragma once

#include "core/physics/space.h"

// How a sweep ends.
typedef enum Stop {
    STOP_SQUARE, // Freely, or with both taken for boxes.
    STOP_FACE,   // With a circle on a box's face.
    STOP_CORNER, // With a circle on a box's corner.
} Stop;

// Indexes the static bodies that collide.
void solids_gather(Space *space);

// Whether any static body may be solid to it.
static inline bool solids_has_statics(const Space *space, const Mover *mover) {
    return space->statics.entries.count && space_collides(space, mover);
}

// Moves a body that is inside a solid out of it, if the way is short.
void solids_escape(Space *space, Mover *mover);
// Moves it by `distance`, or until it is flush with a solid. A hit returns true, and sets flags and
// contacts; the velocity stays.
bool solids_sweep(Space *space, Mover *mover, int axis, double distance);
// A sweep under its own power, from which it bounces.
void solids_run(Space *space, Mover *mover, int axis, double distance);
// Cuts `move` down to what sweeping both axes would leave of it. Returns the later kind of the two.
Stop solids_rehearse(Space *space, const Mover *mover, double move[AXIS_COUNT]);
// Of a mover with a static body that it collides with.
Contact solids_contact(const Space *space, const Mover *mover, const Mover *solid);

// The slots of the static bodies near `move` that the mover collides with, in order: those that it
// meets rim to rim, or else those that it is swept against. Valid until the next call.
const Indices *solids_statics_along(Space *space, const Mover *mover, const double move[AXIS_COUNT],
                                    bool by_rim);
