// A step: what a client asks for, made definite. Packed, it is a record of the session's log.
#pragma once

#include "api/history/history.h"
#include "core/base/blob.h"

typedef struct Step {
    int64_t from, to;   // The session's tick before and after.
    int64_t key;        // A hash of the client's; 0 for none.
    Value commands;     // A list. Once scheduled, each has the `tick` at which it runs.
    Value dropped;      // A list of commands that were waiting, and will now never run.
    int64_t applied_at; // Where a command runs that named a tick too far back; else -1.
    const char *player; // Whose socket it came by, or whose sockets it speaks of; or NULL.
    int64_t socket;     // Which of that player's.
    bool is_release;    // The server lets go of all that this player holds.
    bool may_drop;      // It asks that a waiting command which breaks its tick be dropped.
} Step;

// Who steps which session.
typedef struct StepTerms {
    const Document *document;
    int64_t tick, window;
    int64_t barrier; // No input is put at a tick before this.
    bool is_realtime;
    const char *player; // If set, the step may hold only this player's input.
    int64_t socket;
    const char *view; // The socket's, or NULL.
} StepTerms;

// One that has no commands, and leaves the session at `tick`.
static inline Step step_at(int64_t tick) {
    return (Step){.from = tick,
                  .to = tick,
                  .commands.type = VALUE_LIST,
                  .dropped.type = VALUE_LIST,
                  .applied_at = -1};
}

// Checks the body's own keys. The step borrows from `body`, and lives in `arena`.
bool step_read(Step *step, const Value *body, const StepTerms *terms, Arena *arena, Errors *errors);
// Checks the commands against the history's world, which is at `from`, and gives each its tick.
bool step_schedule(Step *step, History *history, const StepTerms *terms, Arena *arena,
                   Errors *errors);

// Lists in `dropped` the inputs that wait for ticks after a `leave` of their player in this step,
// and empties those that stand before it in the step itself.
bool step_drop_for_leaves(Step *step, const History *history, Arena *arena, Error *err);
// Appends a `join`, `disconnect` or `leave` for now. False when memory runs out.
bool step_add(Step *step, const char *verb, const char *player, Arena *arena);

int64_t step_first_tick(const Step *step); // At which a command of it runs; or INT64_MAX.
// Whether a command names an object by its number, such as "_1". Late input could give that number
// to another object, so nothing may be put before this step.
bool step_is_barrier(const Step *step);
// Adds `rewoundTo` and `appliedAt`, where they are due, to an open JSON object.
void step_write_notes(const Step *step, Buffer *out);

Blob *step_pack(const Step *step); // NULL when memory runs out.
bool step_unpack(Step *step, const Blob *record, Arena *arena, Error *err);
