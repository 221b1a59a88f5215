// A world is one running document. One thread at a time may use it; worlds share nothing mutable.
#pragma once

#include "core/base/halt.h"
#include "core/model/document.h"

// The document at tick 0. Retains it. `halt` may be NULL, here and below.
World *world_create(const Document *document, const Halt *halt, Error *err);
void world_destroy(World *world); // Accepts NULL.

// Many threads may copy from one world at once, while nothing else uses it.
World *world_copy(const World *world, Error *err);
// Makes `to` equal to `from`, reusing its storage. Both run the same document.
bool world_assign(World *to, const World *from, Error *err);

// After a failure in world_assign or in the next three, a world can only be assigned to or
// destroyed.

bool world_step(World *world, const Halt *halt, Error *err);
// Steps once, or leaps as far toward `tick` as gives the very same result and misses no event.
bool world_step_toward(World *world, int64_t tick, const Halt *halt, Error *err);
bool world_seek(World *world, int64_t tick, const Halt *halt, Error *err); // All the way, forward.

const Document *world_document(const World *world);
int64_t world_tick(const World *world);
size_t world_weight(const World *world); // Bytes held, without the document's.
uint64_t world_hash(const World *world);
