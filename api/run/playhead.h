// Plays a document up to a tick, in slices of about a millisecond. One thread at a time may use it.
#pragma once

#include "api/run/checkpoints.h"
#include "api/state/state.h"
#include "core/base/progress.h"

// The caller sets `checkpoints`, `world` or both, may set `on_step`, and leaves the rest zero.
typedef struct Playhead {
    Checkpoints *checkpoints; // Borrowed. Gives the first world, and keeps some of a long seek's.
    World *world;             // Owned. A step that fails destroys it.
    int64_t work_ns;          // Of the seek under way. Saving a checkpoint sets it back to 0.
    // Sees each tick's events, a failed one's too. May be NULL.
    void (*on_step)(const World *world);
} Playhead;

// PROGRESS_MORE until the world is at `tick`. `events`, unless NULL, collects those on the way.
Progress playhead_advance(Playhead *playhead, int64_t tick, StateWriter *events, const Halt *halt,
                          Error *err);
