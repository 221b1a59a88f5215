// Makes a new session from another one as it stood at some tick, without going through a replay.
// Both functions may wait for the store.
#pragma once

#include "server/sessions/log/recording.h"

typedef struct Fork {
    Store *store;
    Recording parent;
    Position at; // The parent's last record, and the tick to fork at.
    const Halt *halt;
} Fork;

// The parent's world at that tick. Takes `present`, a copy of the parent's history, or NULL.
History *fork_history(const Fork *fork, History *present, int64_t window, Errors *errors);

// Stores the session `id` as `stored` describes it, with the parent's log up to the tick. The
// commands that were then waiting are added to `history`. On failure no session is left.
bool fork_store(const Fork *fork, const char *id, StoreSession *stored, History *history,
                Error *err);
