// Rules: the current scene's answers to events and to its clock.
#pragma once

#include "core/sim/world/scene.h"

bool rules_reset(World *world, Scene *scene, Error *err); // For a scene whose clock is at 0.
bool rules_tick(World *world, Error *err);                // The `tick` rules, in step 1.
// Step 5 of a tick: the events so far, the timers that are due, and all that those set off.
bool rules_step(World *world, Error *err);
// The events that have not been heard, and all that they set off.
bool rules_hear(World *world, Error *err);
int64_t rules_next_timer(const Scene *scene); // On its clock.

// Whether all hold. `event` gives $a and $b, and may be NULL. False when memory runs out.
bool conditions_hold(World *world, const Rule *rule, const Event *event, bool *hold);
