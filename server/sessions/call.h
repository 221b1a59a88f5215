// Something asked of a session. Calls are served one at a time and in order, by the node that owns
// the session, and none is answered before what it has seen is in the store.
#pragma once

#include "api/history/history.h"
#include "api/run/encoder.h"
#include "server/cluster/message.h"
#include "server/sessions/log/session_log.h"

typedef struct Session Session;

typedef enum CallKind {
    CALL_LOOK,   // Gives the session's position.
    CALL_STEP,   // Runs `body`.
    CALL_DELETE, // Ends it.
    CALL_SEAT,   // Counts a player's socket in,
    CALL_UNSEAT, // and out.
    CALL_ADOPT,  // Takes the session if it is free, without counting as a use.
    CALL_NEWS,   // Brings a proxy a message from the owner.
} CallKind;

// A session that has just been stored. Its owner takes `history`, if any, and leaves NULL.
typedef struct NewSession {
    StoreSession stored;
    History *history;
} NewSession;

// The caller zeroes it, and fills in the first group. All of that is borrowed.
typedef struct Call {
    CallKind kind;
    void (*done)(struct Call *call); // On any thread. It ends with call_clear.
    Halt *halt;                      // For a look or a step.
    Blob *body;                      // For a step.
    const Params *params;            // For a step: its query, of which a socket's has only `view`,
    const Argument *arguments;       // and that as it was written.
    size_t argument_count;
    int64_t socket;       // For a call from a socket: its random id,
    const char *player;   // and its player, if it has one.
    LogWatcher *watcher;  // For a look: it is added to the session's log, unless the look fails.
    NewSession *created;  // For an adoption, or NULL.
    Journal *expected_by; // For a step of a batch, until it has run: see journal_expect.

    // The outcome.
    Errors errors;
    Session *session; // One reference.
    Position position;
    Timing timing;    // Of a step that was run here, but for `queue_ns`.
    History *history; // For a watcher, if the owner is here: a copy at `position`, to take.
    Buffer members;   // Of the answer, for json_write_members.
    Buffer key;       // The step's, as JSON, for a socket to echo. Also if it failed.

    // Between nodes.
    const Message *message; // That it came in, from another node; or NULL.
    int64_t birth;          // Of the session that it is meant for, if it has a message or creates.
    bool has_moved;         // The session is not here: the sender must look for it again.
    int64_t number;         // Under which it was sent to the owner,
    int tries;              // how often,
    int64_t deadline_ns;    // and until when the answer may take.

    struct Call *next;
    LogWaiter waiter;
    Item picture; // Of a step. It is drawn with the step, and encoded by call_finish.
} Call;

// In order of arrival. Zero is empty.
typedef struct Calls {
    Call *first, *last;
} Calls;

void calls_push(Calls *calls, Call *call);
void calls_prepend(Calls *calls, Calls earlier);
Call *calls_pop(Calls *calls); // Or NULL.
Calls calls_take(Calls *calls);

static inline NodeId call_origin(const Call *call) {
    return call->message ? call->message->from : 0;
}

// For journal_arrive, which may then follow when the call is no more.
static inline Journal *call_take_expectation(Call *call) {
    Journal *journal = call->expected_by;
    call->expected_by = NULL;
    return journal;
}

void call_finish(Call *call); // Renders its picture, if it has one, and calls `done`.
void call_fail(Call *call, const Error *err);
LogWaiter *call_waiter(Call *call); // Finishes or fails the call when the log is done with it.
