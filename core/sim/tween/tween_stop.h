// Stops tweens where they are, without an event.
//
// Finding a tween's tracks takes a pass over all of them. So a stop is only noted, and like the
// dead, what it has stopped goes in one pass as the next tick begins.
#pragma once

#include "core/sim/world/scene.h"

// These return false when memory runs out.
bool tweens_stop_id(World *world, Atom id);
bool tweens_stop_object(Self self);

void tweens_drop_stopped(World *world);
