// Controllers drive a body from a player's keys.
#pragma once

#include "core/sim/scene.h"

// A Controller begins with `uint32_t object`. Its rows are PART_CONTROLLER, and named
// "controller.NAME", among them the choice "controller.type". Its object always has a body.
extern const Schema CONTROLLER_SCHEMA;

void controllers_steer(World *world, Scene *scene);   // Step 1 of a tick.
void controllers_animate(World *world, Scene *scene); // After physics.
