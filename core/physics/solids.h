// A moving body against what never gives way: tiles, static bodies and the world's edge.
#pragma once

#include "core/physics/space.h"

// Indexes the static bodies that collide.
void solids_gather(Space *space);

// Whether any static body may be solid to it.
static inline bool solids_has_statics(const Space *space, const Mover *mover) {
    return mover->slot != NO_SLOT && space->statics.entries.count &&
           roster_first_team(&space->roster, mover->slot) < space->collider_teams;
}

// Moves a body that is inside a solid out of it, if the way is short.
void solids_escape(Space *space, Mover *mover);
// Moves it by `distance`, or until it is flush with a solid. A hit returns true, and sets flags and
// contacts; the velocity stays.
bool solids_sweep(Space *space, Mover *mover, int axis, double distance);
// Two circles are separated by their rims after the move. So that a fast one does not pass through
// a static one before then, this shortens its move to where they begin to overlap.
void solids_stop_at_circles(Space *space, const Mover *mover, double move[AXIS_COUNT]);
