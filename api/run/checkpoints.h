// Worlds of one document at various ticks, so that a seek need not start from 0. Thread-safe.
//
// There are two kinds. A spare is a world that a reader has finished with: the next reader takes it
// as it is, so a client that asks for one tick after another costs a step each and no copy.
// A keyframe is saved during a long seek, stays, and is copied.
#pragma once

#include "core/sim/world/world.h"

typedef struct Checkpoints Checkpoints;

// Borrows `document`. NULL when memory runs out.
Checkpoints *checkpoints_create(const Document *document);
void checkpoints_destroy(Checkpoints *checkpoints); // Accepts NULL.

// The caller's own world, at `tick` or as little before it as can be had.
World *checkpoints_take(Checkpoints *checkpoints, int64_t tick, const Halt *halt, Error *err);
void checkpoints_give(Checkpoints *checkpoints, World *world); // Takes it, as a spare.
// Offers a world that took `work_ns` to reach from the last checkpoint. If that is worth it, saves
// a copy as a keyframe and returns true.
bool checkpoints_offer(Checkpoints *checkpoints, const World *world, int64_t work_ns);
size_t checkpoints_weight(Checkpoints *checkpoints);
