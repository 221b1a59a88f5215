// Controllers drive a body from a player's keys.
#pragma once

#include "core/sim/world/scene.h"

void controllers_steer(World *world, Scene *scene); // Step 1 of a tick.
void controllers_animate(Scene *scene);             // After physics.
