// One state of a stream, once it is written. Any threads may share it.
#pragma once

#include "api/state/memo.h"
#include "api/state/state.h"

typedef struct KeptEvent {
    int64_t tick;
    uint32_t index; // Among the events of its tick.
    size_t start;   // In the text.
} KeptEvent;

typedef struct KeptEvents {
    Buffer text; // JSON objects with commas between them.
    ARRAY(KeptEvent) list;
} KeptEvents;

typedef struct WrittenState {
    atomic_uint references;
    int64_t tick;
    int64_t rewound_to; // Or -1.
    Blob *text;         // The whole state.
    // The members of `text` that describe the world: all but `tick`, `events` and `rewoundTo`.
    size_t body_start, body_end;
    KeptEvents events;
    Memo delta, deflated;
} WrittenState;

// These three return one reference, or NULL when memory runs out. The first two take the events
// that the writer has kept.

// Writers of one world may share `*hash`, which is 0 until one has needed it.
WrittenState *written_state_create(StateWriter *writer, World *world, int64_t rewound_to,
                                   uint64_t *hash);
// The world of `state` with the writer's events, for a reader who has skipped states before it.
WrittenState *written_state_reissue(StateWriter *writer, const WrittenState *state,
                                    int64_t rewound_to);
// The text of `state` for a reader who has had `base`. Their filter has `omits_nulls`.
Blob *written_state_delta(WrittenState *state, const WrittenState *base);

// Has the writer keep the state's events as if it had collected them, after its rewind, if any.
void written_state_pass_events(const WrittenState *state, StateWriter *writer);

WrittenState *written_state_retain(WrittenState *state);
void written_state_release(WrittenState *state); // Accepts NULL.
