// Reproduces a session at any tick, from a snapshot and the log, in a history of its own. Every
// stream has one, so none of them can hold up the session. One thread at a time may use a cursor.
#pragma once

#include "server/sessions/session.h"
#include "api/history/step.h"

// Set `session`, whose document is loaded, and perhaps `history` with its `seq`; the rest is zero.
typedef struct Cursor {
    Session *session;
    History *history;
    int64_t seq;         // Of the last record in the history.
    int64_t latest;      // The tick at which that record was made.
    LogSummary *summary; // If set, it is kept up with the records.
    bool is_trusting;    // It simulates on from another engine's snapshot without upgrade_verify.

    int64_t rewound_to;     // Set this to -1; it is lowered to each tick that is simulated again.
    StoreSnapshot snapshot; // The one that it began with, without its bytes.
    int64_t engine;         // That wrote it.
    bool is_unverified;     // It was another, and ticks from
    int64_t verified_end;   // this one on may not be as that engine had them.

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
// PROGRESS_BLOCKED asks for cursor_fetch, with the same goal. If the goal or a new record lies in
// its past, however far, it rewinds `events` to there.
Progress cursor_advance(Cursor *cursor, Position goal, StateWriter *events, const Halt *halt,
                        Errors *errors);

// These may wait for the store.
bool cursor_fetch(Cursor *cursor, Position goal, const Halt *halt, Error *err);
bool cursor_seek(Cursor *cursor, Position goal, const Halt *halt, Errors *errors); // All the way.
// The stored snapshot that store_session_snapshot finds. The caller releases its bytes.
bool cursor_snapshot(Session *session, Position limit, StoreSnapshot *out, Error *err);
// Appends some of the records from `after` + 1 to `last`, and at least one.
bool cursor_records(Session *session, int64_t after, int64_t last, Rope *out, Error *err);
// Calls `visit` for each record up to number `last`. The step lasts for that call alone.
bool cursor_each_step(Session *session, int64_t last, const Halt *halt,
                      bool (*visit)(void *user, Step *step, Error *err), void *user, Error *err);
