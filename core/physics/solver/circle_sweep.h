// Keeps a fast circle from tunnelling through static circles. Two circles are otherwise not swept,
// but only separated after the move.
#pragma once

#include "core/physics/space.h"

// Shortens a fast circle's move to where it begins to overlap a static one.
void circle_sweep_stop(Space *space, const Mover *mover, double move[AXIS_COUNT]);
// solids_sweep for a body that another pushes or carries. It also stops at static circles.
void circle_sweep_push(Space *space, Mover *mover, int axis, double distance);
