// The last step of loading a snapshot.
#pragma once

#include "core/sim/world/scene.h"

// Checks that the tables agree with each other, and works out all that follows from them.
bool snapshot_settle(World *world, Error *err);
bool snapshot_damaged(Error *err, const char *where); // Returns false.
