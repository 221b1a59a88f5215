// Barriers are the immovable bodies that collide and are not static. Other bodies are separated
// from them after the move, which is too late for one that has got through by then. So each
// barrier's move is foreseen, and a move that separation would not put right ends at the barrier.
#pragma once

#include "core/physics/space.h"

// Foresees the barriers' moves, and indexes their paths.
void barriers_gather(Space *space);

// Whether any barrier may stop it.
static inline bool barriers_apply(const Space *space, const Mover *mover) {
    return space->barriers.count && space_collides(space, mover) && !body_is_immovable(mover->body);
}

// A quick look: false if a move within `path` surely meets none.
bool barriers_are_near(Space *space, const Mover *mover, Box path);
// Where `move` would take it through a barrier, or a barrier through it, changes the move to end
// TOUCH_DEPTH inside that barrier, on the side where they meet.
void barriers_stop(Space *space, Mover *mover, double move[AXIS_COUNT]);
// What is left of a push once all have moved: it goes no more than half its size into a barrier.
double barriers_limit_push(Space *space, const Mover *mover, int axis, double distance);
