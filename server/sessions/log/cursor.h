// Reproduces a session at any tick, from a snapshot and the log, in a history of its own. So no
// reader can hold up the session. One thread at a time may use a cursor.
#pragma once

#include "api/history/summary.h"
#include "server/sessions/log/recording.h"

// Whether ticks from `tick` on, which another engine simulated, may be served; sets `*end` to the
// first of which that is not known yet. upgrade_verify is one.
typedef bool Verifier(const Recording *recording, int64_t tick, int64_t *end, const Halt *halt,
                      Error *err);

// Start with cursor_begin. The next four members may then be set.
typedef struct Cursor {
    Recording recording;
    History *history;    // To start from, in place of a snapshot,
    int64_t seq;         // and the number of the last record that is in it.
    LogSummary *summary; // Is kept up with the records.
    Verifier *verify;    // Without one, another engine's snapshot is simulated on from regardless.

    int64_t rewound_to;     // The earliest tick that it has simulated again; -1 for none.
    StoreSnapshot snapshot; // The one that it began with, without its bytes,
    int64_t engine;         // and the engine that wrote it.
    int64_t verified_end;   // The first tick that needs `verify`.

    int64_t latest;      // The tick at which the last record was made.
    int64_t reached;     // The last tick that it arrived at.
    bool is_catching_up; // It is simulating ticks that no unread record can change.
    bool is_returning;   // It goes to `return_to` first, from a snapshot, and reports no events.
    Position return_to;
    Rope page; // Records that follow `seq`, from `page_at` on.
    uint32_t page_at;
    Arena scratch;
} Cursor;

static inline Cursor cursor_begin(Recording recording) {
    return (Cursor){.recording = recording, .rewound_to = -1, .verified_end = INT64_MAX};
}

void cursor_free(Cursor *cursor);
// `from` has arrived, and has no summary. On failure `to` has no history.
bool cursor_copy(Cursor *to, const Cursor *from, Error *err);

// Works for about a millisecond toward `goal.tick`, heeding no record past `goal.seq`.
// PROGRESS_BLOCKED asks for cursor_fetch, with the same goal. If the goal or a new record lies in
// its past, however far, it rewinds `events` to there.
Progress cursor_advance(Cursor *cursor, Position goal, StateWriter *events, const Halt *halt,
                        Errors *errors);

// These may wait for the store.
bool cursor_fetch(Cursor *cursor, Position goal, const Halt *halt, Error *err);
bool cursor_seek(Cursor *cursor, Position goal, const Halt *halt, Errors *errors); // All the way.

// Adds a rollback to `tick` to one that is still to be reported. Either may be -1. It is no news to
// a reader whose last state, at `told_tick`, was no later.
static inline int64_t earlier_rewind(int64_t rewound_to, int64_t tick, int64_t told_tick) {
    return tick >= 0 && tick < told_tick && (rewound_to < 0 || tick < rewound_to) ? tick
                                                                                  : rewound_to;
}
