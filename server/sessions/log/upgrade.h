// Tells which part of a session's past, made by an earlier engine, this one still reproduces.
#pragma once

#include "core/base/halt.h"

typedef struct Session Session;

// The ticks from one stored snapshot up to the next, and whether simulating them arrives there.
typedef struct Verdict {
    int64_t first, end;
    bool arrives;
} Verdict;

// Sets `*end` to the tick of the first snapshot after `tick`, or to INT64_MAX if none is needed.
// ERROR_GONE if simulating does not arrive at that snapshot. It may wait for the store.
bool upgrade_verify(Session *session, int64_t tick, int64_t *end, const Halt *halt, Error *err);
