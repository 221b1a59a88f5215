// Reproduces a session at any tick, from a snapshot and the log, in a history of its own. Every
// stream has one, so none of them can hold up the session. One thread at a time may use a cursor.
#pragma once

#include "server/sessions/session.h"
#include "server/sessions/step.h"

// Set `session`, whose document is loaded, and perhaps `history` with its `seq`; the rest is zero.
typedef struct Cursor {
    Session *session;
    History *history;
    int64_t seq;    // Of the last record in the history.
    Keys *keys;     // If set, gathers the steps' keys, and takes a snapshot of any engine.
    int64_t latest; // The tick at which that record was made.

    int64_t rewound_to;     // Set this to -1; it is lowered to each tick that is simulated again.
    StoreSnapshot snapshot; // The one that it began with, without its bytes.
    bool is_foreign;        // Another engine wrote it.

    int64_t reached;   // The last tick that it arrived at.
    bool is_digesting; // It is simulating what the records so far have made certain.
    bool is_returning; // It goes to `return_to` first, from a snapshot, and tells of no events.
    Position return_to;
    Rope page; // Records that follow `seq`, from `page_at` on.
    uint32_t page_at;
    Arena scratch;
} Cursor;

void cursor_free(Cursor *cursor);

// Works for about a millisecond toward `goal.tick`, heeding no record past `goal.seq`.
// PROGRESS_WAITING asks for cursor_fetch, with the same goal. If the goal or a new record lies in
// its past, however far, it rewinds `events` to there.
Progress cursor_advance(Cursor *cursor, Position goal, StateWriter *events, const Halt *halt,
                        Errors *errors);

// These may wait for the store.
bool cursor_fetch(Cursor *cursor, Position goal, Error *err);
bool cursor_seek(Cursor *cursor, Position goal, const Halt *halt, Errors *errors); // All the way.
// Appends some of the records from `after` + 1 to `last`, and at least one.
bool cursor_records(Session *session, int64_t after, int64_t last, Rope *out, Error *err);
