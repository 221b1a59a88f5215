// Two bodies whose boxes overlap after they have moved.
#pragma once

#include "core/physics/space.h"

// Whether their shapes overlap too.
bool shapes_overlap(const Mover *a, const Mover *b);
// Parts them, and sets their velocities and flags. False if they do not collide after all.
bool separate(Space *space, Mover *a, Mover *b);
