// Runs a world. Every `halt` may be NULL. After a failed step or command, a world can only be
// assigned to or destroyed.
#pragma once

#include "core/base/halt.h"
#include "core/sim/world/world.h"

// The world at tick 0. Retains the document.
World *world_create(const Document *document, const Halt *halt, Error *err);
// The same, as if the document had this `seed`.
World *world_create_seeded(const Document *document, uint64_t seed, const Halt *halt, Error *err);

bool world_step(World *world, const Halt *halt, Error *err);
// Steps once, or leaps as far toward `tick` as gives the very same result and misses no event.
bool world_step_toward(World *world, int64_t tick, const Halt *halt, Error *err);
bool world_seek(World *world, int64_t tick, const Halt *halt, Error *err); // All the way, forward.

// Runs a command at the end of the world's tick, and the rules that it sets off.
bool world_command(World *world, const Command *command, const Halt *halt, Error *err);
