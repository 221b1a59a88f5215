// Shows what a document's scripts `print`, on standard error.
#pragma once

#include "api/params/range.h"
#include "api/run/playhead.h"

void prints_show(const World *world); // Those of its latest tick.

// A server's pictures have no events, and its states only the latest. So beside a server, a
// document that names `print` is simulated here too, for that alone. Zero shows nothing.
typedef struct Echo {
    Playhead playhead;
    Range range;
    bool has_begun;
} Echo;

// Copies `world`, which is at tick 0.
void echo_start(Echo *echo, const World *world, const Range *range);
// Shows all up to that item of the range, or its last. A tick that fails ends the echo without a
// word, since the server reports it.
void echo_until(Echo *echo, int64_t item);
void echo_stop(Echo *echo);
