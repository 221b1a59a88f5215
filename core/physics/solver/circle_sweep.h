// A moving circle against static ones. Circles are separated by their rims after the move, and not
// swept; these keep one from getting through another before then.
#pragma once

#include "core/physics/space.h"

// Shortens a fast circle's move to where it begins to overlap a static one.
void circle_sweep_stop(Space *space, const Mover *mover, double move[AXIS_COUNT]);
// solids_sweep for a body that another pushes or carries, which also stops at rims.
void circle_sweep_push(Space *space, Mover *mover, int axis, double distance);
