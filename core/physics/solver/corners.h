// A circle that meets a box's corner, where one of the two is static. The usual sweep goes along x
// and then y, so it finds the wrong point of contact and the wrong normal for such a hit.
#pragma once

#include "core/physics/space.h"

// If such a corner makes sweeping `move` go wrong, takes the body along the straight line instead,
// glancing off corners, and returns true. What is then left of `move` is still to be swept.
bool corners_pass(Space *space, Mover *mover, double move[AXIS_COUNT]);
