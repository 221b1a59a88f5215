// A cursor that follows a running session: it waits for ticks that have not happened, and reads
// from the store on the blocking pool. One thread at a time may use it.
#pragma once

#include "server/sessions/log/cursor.h"
#include "server/sessions/sessions.h"
#include "server/sources/source.h"

#include <pthread.h>

enum { SEQ_NEWEST = -1 }; // For a goal: every record that readers may see.

// Embedded in its owner, who sets the first four members and then calls live_cursor_init.
typedef struct LiveCursor {
    void (*wake)(struct LiveCursor *live);      // On any thread. It must not call the log.
    void (*on_closed)(struct LiveCursor *live); // The last call.
    const SourceEnv *env;
    const char *id; // The session's.

    LogWatcher watcher; // The owner has it watch the log, and sets `log` and `cursor`.
    SessionLog *log;
    Cursor cursor;
    Position goal; // Of the last advance.

    // A fetch from the store has the cursor to itself.
    Task fetch;
    Halt halt;
    Call last_look;
    Error failure;
    pthread_mutex_t mutex;
    bool is_fetching, is_closed; // Under the mutex.
} LiveCursor;

void live_cursor_init(LiveCursor *live);
// As a source's `advance`. `*rewound_to` is the earliest tick that it went back to, or -1.
Progress live_cursor_advance(LiveCursor *live, Position goal, StateWriter *events, const Halt *halt,
                             int64_t *rewound_to, Error *err);
// Frees the cursor and forgets its failure. Not while an advance is PROGRESS_BLOCKED.
void live_cursor_clear(LiveCursor *live);
// Once it returns, nothing calls `wake`. `on_closed` follows, perhaps before that.
void live_cursor_close(LiveCursor *live);
