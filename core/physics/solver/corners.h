// A circle and a box's corner, where one of the two is static. The sweep goes along one axis and
// then the other, which is neither the line on which they meet nor the way that they part.
#pragma once

#include "core/physics/space.h"

// If such a corner makes sweeping `move` go wrong, takes the body along the straight line instead,
// glancing off corners, and returns true. What is then left of `move` is still to be swept.
bool corners_pass(Space *space, Mover *mover, double move[AXIS_COUNT]);
