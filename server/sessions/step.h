// A step: what a client asks for, made definite. Packed, it is a record of the session's log.
#pragma once

#include "core/base/blob.h"
#include "server/sessions/history.h"

typedef struct Step {
    int64_t from, to; // The session's tick before and after.
    int64_t key;      // A hash of the client's; 0 for none.
    Value commands;   // A list. Once scheduled, each has the `tick` at which it runs.
    bool was_late;    // A command named a past tick, and runs at `from` instead.
} Step;

// Who steps which session.
typedef struct StepTerms {
    const Document *document;
    int64_t tick, window;
    bool is_realtime;
    const char *player; // If set, the step may hold only this player's input.
} StepTerms;

// Checks the body's own keys. The step borrows from `body`, and lives in `arena`.
bool step_read(Step *step, const Value *body, const StepTerms *terms, Arena *arena, Errors *errors);
// Checks the commands against the history's world, which is at `from`, and gives each its tick.
bool step_schedule(Step *step, History *history, const StepTerms *terms, Arena *arena,
                   Errors *errors);

int64_t step_first_tick(const Step *step); // At which a command of it runs; or INT64_MAX.
// Adds `rewoundTo` and `appliedAt`, where they are due, to an open JSON object.
void step_write_notes(const Step *step, Buffer *out);

Blob *step_pack(const Step *step); // NULL when memory runs out.
bool step_unpack(Step *step, const Blob *record, Arena *arena, Error *err);
