// The invariants that tie a world's tables together. Breaking one is an error in a snapshot, and a
// bug in a running world.
#pragma once

#include "core/sim/world/scene.h"

// The last step of loading a snapshot: checks the tables, and sets all that is derived from them.
bool snapshot_settle(World *world, Error *err);
bool snapshot_damaged(Error *err, const char *where); // Returns false.

// Asserts the invariants of a world that is between steps. Call it through CHECK_INVARIANTS.
void world_check(const World *world);
