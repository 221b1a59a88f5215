// Two bodies that may overlap after they have moved.
#pragma once

#include "core/physics/space.h"

// Parts them, and sets their velocities and flags. False if they do not collide.
bool separate(Space *space, Mover *a, Mover *b);
