// A session as it is stored beside its log: the history's oldest checkpoint, the commands since,
// the recent keys, and the engine that ran it. It is a packed map; or, if that is large, a
// Zstandard frame of it, which begins with a byte that no packed value does.
#pragma once

#include "core/base/blob.h"
#include "server/sessions/history.h"
#include "server/sessions/keys.h"

// Without a history and keys, it stands for the document at tick 0.
Blob *snapshot_pack(const History *history, const Keys *keys, Error *err);

// Adds its keys to `keys`, unless that is NULL. `*is_foreign` says that another engine wrote it, so
// that the steps after it may no longer come out as they did.
History *snapshot_unpack(const Blob *packed, const Document *document, int64_t window, Keys *keys,
                         bool *is_foreign, Error *err);

// Which snapshot to delete when this one is added, or 0. Those that stay thin out with their age,
// four to each doubling, so that a session's recent past is cheap to reach and its size is modest.
static inline int64_t snapshot_superseded_by(int64_t number) {
    int64_t old = number - 8 * (number & -number);
    return old > 0 ? old : 0;
}
