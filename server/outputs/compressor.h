// Compresses a feed's states on the pool, each against the one before. Feeds that share their
// states also share this work.
#pragma once

#include "api/run/encoder.h"
#include "api/state/written.h"

// Appends a state as it is sent, with what surrounds it. Any thread may call.
typedef void StateWrapper(Buffer *out, int64_t tick, const Blob *state);

// A sink that has sent nothing for this long may send a heartbeat. A state after so long a pause
// does not refer to the one before.
enum { COMPRESSOR_PAUSE_MS = 10000 };

// The owner sets the first two members, and leaves the rest zero.
typedef struct Compressor {
    StateWrapper *wrap; // NULL if nothing is compressed.
    bool is_alone;      // No state may refer to the one before.
    Blob *previous;
    int64_t previous_tick, previous_ns;
} Compressor;

// Sets the `deflated` of the item that was made from `state`. False when memory runs out.
bool compressor_run(Compressor *compressor, Item *item, WrittenState *state);
void compressor_free(Compressor *compressor);
