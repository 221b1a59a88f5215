// All that it takes to reproduce a session at any tick. The functions may wait for the store.
#pragma once

#include "api/history/step.h"
#include "server/sessions/log/session_log.h"

typedef struct Recording {
    SessionLog *log;
    const Document *document;
    int64_t window; // How many ticks before its step a command may lie.
} Recording;

typedef bool StepVisitor(void *user, Step *step, Error *err); // The step lasts for the call alone.

// Visits each record up to number `last`.
bool log_each_step(SessionLog *log, int64_t last, const Halt *halt, StepVisitor *visit, void *user,
                   Error *err);
// The records up to number `last` that a stream may still need. If the log cannot be read there
// are none, and the streams only end a little sooner.
Tail log_gather_tail(SessionLog *log, int64_t last);
