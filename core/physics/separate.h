// Two bodies that may overlap after they have moved.
#pragma once

#include "core/physics/space.h"

// A circle counts by its rim.
bool shapes_overlap(const Mover *a, const Mover *b);
// Parts them, and sets their velocities and flags. False if they do not collide.
bool separate(Space *space, Mover *a, Mover *b);
