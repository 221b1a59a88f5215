// A world is one running document: core/sim/step.h makes one and moves it on. One thread at a time
// may use a world, and worlds share nothing mutable.
#pragma once

#include "core/model/document.h"

void world_destroy(World *world); // Accepts NULL.

// Many threads may copy from one world at once, while nothing else uses it.
World *world_copy(const World *world, Error *err);
// Makes `to` equal to `from`, reusing its storage. Both run the same document. After a failure,
// `to` can only be assigned to again or destroyed.
bool world_assign(World *to, const World *from, Error *err);

const Document *world_document(const World *world);
int64_t world_tick(const World *world);
size_t world_weight(const World *world); // Bytes held, without the document's.
uint64_t world_hash(const World *world);
