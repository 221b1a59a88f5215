// Collision response between two bodies, after both have moved.
#pragma once

#include "core/physics/space.h"

// Pushes the bodies apart, and sets their velocities and flags. False if they do not collide.
// If they collide, `*side` is where `a` has met `b`.
bool separate(Space *space, Mover *a, Mover *b, Side *side);
