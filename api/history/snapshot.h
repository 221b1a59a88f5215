// A session as it is stored beside its log: its history, and the summary of the log so far.
//
// It opens with the line "engine N", unless engine 1 wrote it. A packed map follows; or, if that is
// large, a Zstandard frame of it. No two of the three begin with the same byte.
#pragma once

#include "api/history/summary.h"
#include "core/base/blob.h"
#include "core/model/seed.h"

// Without a history and a summary, it stands for the document at tick 0.
Blob *snapshot_pack(const History *history, const LogSummary *summary, Error *err);

// The document at tick 0, with a seed in place of its own unless `seed` is "".
Blob *snapshot_pack_start(SeedText seed, Error *err);
bool snapshot_start_seed(const Blob *packed, SeedText *out, Error *err); // Gives that `seed` back.

int64_t snapshot_engine(const Blob *packed); // The number of the engine that wrote it.

// Gives a history that can reach `tick`, and fills `summary` unless that is NULL. Of another
// engine's work it simulates as little again as it can. A later engine's is ERROR_UNAVAILABLE.
History *snapshot_unpack(const Blob *packed, const Document *document, int64_t window, int64_t tick,
                         LogSummary *summary, Error *err);

// The number for an engine's first snapshot, after another engine's `number`. Thinning spares that
// one and those before it, which show how much of the past can still be reproduced.
static inline int64_t snapshot_number_after_upgrade(int64_t number) {
    return ((number >> 32) + 1) << 32;
}

// Which snapshot to delete when this one is added, or 0. Those that stay thin out with their age,
// four to each doubling, so that a session's recent past is cheap to reach and its size is modest.
static inline int64_t snapshot_superseded_by(int64_t number) {
    int64_t old = number - 8 * (number & -number);
    return old > 0 ? old : 0;
}
