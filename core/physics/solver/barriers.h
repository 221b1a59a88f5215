// Keeps bodies from tunnelling through barriers: colliding bodies that are immovable but not
// static, such as moving platforms. Separation runs after the move, too late for a body that has
// passed through. So each barrier's move is predicted, and a move that separation could not correct
// is cut short at the barrier.
#pragma once

#include "core/physics/space.h"

// Predicts the barriers' moves, and indexes their paths.
void barriers_gather(Space *space);

// Whether any barrier may stop the mover.
static inline bool barriers_apply(const Space *space, const Mover *mover) {
    return space->barriers.count && space_collides(space, mover) && !body_is_immovable(mover->body);
}

// A conservative test: false if a move within `path` surely meets no barrier.
bool barriers_are_near(Space *space, const Mover *mover, Box path);
// If `move` would take the mover through a barrier, or a barrier through the mover, changes it to
// end TOUCH_DEPTH inside that barrier, on the side where the two meet.
void barriers_stop(Space *space, Mover *mover, double move[AXIS_COUNT]);
// Shortens a push during separation, so that the mover goes at most half its size into a barrier.
double barriers_limit_push(Space *space, const Mover *mover, int axis, double distance);
