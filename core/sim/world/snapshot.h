// A world as a tree of values, keyed by names, for storing.
#pragma once

#include "core/sim/world/world.h"

enum { SNAPSHOT_VERSION = 1 };

// The tree lives in `arena`, and borrows from the world.
bool world_save(const World *world, Arena *arena, Value *out, Error *err);
// Checks everything that it reads. `document` is the one that the saved world ran.
World *world_load(const Document *document, const Value *snapshot, Error *err);
