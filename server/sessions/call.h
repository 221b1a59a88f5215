// Something asked of a session. Calls are served one at a time and in order, by the node that owns
// the session, and none is answered before what it has seen is in the store.
#pragma once

#include "api/history/history.h"
#include "server/sessions/sessions.h"
#include "server/store/leases.h"

typedef struct Session Session;

// These numbers travel between nodes.
typedef enum CallKind {
    CALL_LOOK,   // Gives the session's position.
    CALL_STEP,   // Runs `body`.
    CALL_DELETE, // Ends it.
    CALL_ADOPT,  // Takes it if it is free, without counting as a use.
    CALL_NEWS,   // Brings a mirror a message from the owner.
    CALL_SEAT,   // A look that counts a player's socket in, until session_unseat.
} CallKind;

// Is woken whenever the session has moved on or ended.
typedef struct Watcher {
    void (*wake)(struct Watcher *watcher); // With the session locked, so it must not wait.
    int64_t awaited; // Earlier ticks are no reason to wake it. Under the lock.
    struct Watcher *next;
} Watcher;

// The caller zeroes it, and fills in the first group.
typedef struct Call {
    CallKind kind;
    void (*done)(struct Call *call); // On any thread. It ends with call_clear.
    Halt *halt;                      // For a look or a step.
    const Params *params;            // For a step: its own, or those of its socket.
    const Request *request;          // For a step that is not from a socket or another node.
    const char *player;              // For a seat, or a step from a player's socket: whose,
    int64_t socket;                  // and which.
    Blob *body;                      // Borrowed.
    Watcher *watcher;                // For a look: is added to the session, unless that fails.
    struct Newborn *newborn;         // For an adoption, if the session has just been stored.
    const struct Message *news;

    // The outcome.
    Errors errors;
    Session *session; // One reference.
    Position position;
    Timing timing;    // Of a step that was run here, but for `queue_ns`.
    History *history; // For a watcher, if the owner is here: a copy at `position`, to take.
    Buffer answer; // An open JSON object; or for a socket, or a look, only members to add to one.
    Buffer key;    // The step's, as JSON, for a socket to echo. Also if it failed.

    // Between nodes.
    NodeId origin; // The node that asks, if it is another.
    int64_t number, birth;
    bool follows;       // The origin wants to hear whenever the session moves.
    const Value *seats; // The origin's, if it is reporting them.
    bool has_moved;     // The session is not here: the origin must look for it again.
    int tries;
    int64_t deadline_ns;

    struct Call *next;
    struct Shot *shot; // A step's picture, still to be rendered.
} Call;

// In order of arrival. Zero is empty.
typedef struct Calls {
    Call *first, *last;
} Calls;

void calls_push(Calls *calls, Call *call);
void calls_push_front(Calls *calls, Call *call);
Call *calls_pop(Calls *calls); // Or NULL.
Calls calls_take(Calls *calls);

// From any thread. It ends in `call->done`, perhaps before this returns.
void sessions_call(Sessions *sessions, const char *id, Call *call);

void sessions_adopt(Sessions *sessions, const char *id); // A CALL_ADOPT that nobody waits for.

void call_finish(Call *call); // Renders its picture, if it has one, and calls `done`.
void call_fail(Call *call, const Error *err);
void call_clear(Call *call); // Frees the outcome.

// Draws the picture that a step's parameters ask for, for call_finish to render.
bool call_draw(Call *call, World *world, Renderer *renderer, Error *err);
