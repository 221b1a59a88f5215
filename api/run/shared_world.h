// A copy of a world that no longer changes, which any threads may share.
#pragma once

#include "core/sim/world/world.h"

typedef struct SharedWorld SharedWorld;

// Returns one reference. If there is a `*spare`, the copy takes its storage.
SharedWorld *shared_world_create(const World *world, SharedWorld **spare, Error *err);
const World *shared_world_get(const SharedWorld *shared);

// These accept NULL.
void shared_world_retain(SharedWorld *shared);
void shared_world_release(SharedWorld *shared);
// Releases it, or leaves it in an empty `*spare` if it is large and nobody else has it.
void shared_world_retire(SharedWorld *shared, SharedWorld **spare);
