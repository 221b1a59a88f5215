// A copy of a world that no longer changes, which histories on any threads may share.
#pragma once

#include "core/sim/world.h"

typedef struct Frozen Frozen;

// Returns one reference. If there is a `*spare`, the copy takes its storage.
Frozen *frozen_create(const World *world, Frozen **spare, Error *err);
const World *frozen_world(const Frozen *frozen);

// These accept NULL.
void frozen_retain(Frozen *frozen);
void frozen_release(Frozen *frozen);
// Releases it, or leaves it in an empty `*spare` if it is large and nobody else has it.
void frozen_retire(Frozen *frozen, Frozen **spare);
