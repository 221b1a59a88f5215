// A moving body against what never gives way: tiles, static bodies and the world's edge.
#pragma once

#include "core/physics/solver/obstacles.h"

// Indexes the static bodies that collide.
void solids_gather(Space *space);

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

// The slots, in order, of the static bodies near `move` that the mover collides with. With `by_rim`
// these are the circles that a round mover meets, and without it all the others but one-way bodies.
// Valid until the next call.
const Indices *solids_statics_along(Space *space, const Mover *mover, const double move[AXIS_COUNT],
                                    bool by_rim);
