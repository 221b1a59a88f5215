// The daemon's thread pools. Only `compute` works in pieces of about a millisecond. The others do
// what cannot be cut up, and are apart so that one kind of slow work never delays another.
#pragma once

#include "core/render/pool.h"

typedef struct Pools {
    Pool *compute;       // Simulates, draws and encodes.
    Pool *heavy;         // Runs the sessions whose ticks are too long for `compute`.
    Pool *readers;       // Read small documents,
    Pool *large_readers; // and large ones.
    Pool *blocking;      // Waits for the store.
    Pool *videos;        // Waits for ffmpeg: a thread for each that may run.
} Pools;

enum { SMALL_DOCUMENT_BYTES = 128 << 10 }; // Reading this much takes about 10 ms.

static inline Pool *pools_readers(const Pools *pools, size_t document_bytes) {
    return document_bytes <= SMALL_DOCUMENT_BYTES ? pools->readers : pools->large_readers;
}
