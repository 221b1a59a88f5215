// Joins objects to core/physics.
#pragma once

#include "core/sim/world/scene.h"

// Before step 1 of a tick: notes where the bodies are.
bool bodies_begin(World *world, Scene *scene, Error *err);
// Between these two, objects may be made, and placed without that counting as motion.
void bodies_suspend(World *world, Scene *scene);
bool bodies_resume(World *world, Scene *scene, Error *err);
// Step 3 of a tick, which raises the events of contact. No dead object's body is enabled.
bool bodies_step(World *world, Scene *scene, Error *err);
// Controllers drive a body from a player's keys: controller.c.
void controllers_steer(World *world, Scene *scene); // Step 1 of a tick.
void controllers_animate(Scene *scene);             // After physics.
// Outlines bodies and solid tiles.
void bodies_draw_debug(Scene *scene, Canvas *canvas);
