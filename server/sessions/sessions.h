// Live sessions, as the rest of the server sees them. Any thread may call.
//
// A session is an actor. It is sent calls, and serves them one at a time, on the node that owns it.
// docs/architecture.md follows a step through these files.
#pragma once

#include "server/base/pools.h"
#include "server/documents/library.h"
#include "server/sessions/call.h"
#include "server/sessions/log/recording.h"

enum { SESSION_ID_MAX = 64 };

typedef struct Sessions Sessions;

// All are borrowed until sessions_destroy returns.
typedef struct SessionsDesc {
    const Engine *engine;
    const Pools *pools;
    Store *store;
    Library *library;
    Encoder *encoder;
} SessionsDesc;

Sessions *sessions_create(const SessionsDesc *desc, Error *err);
void sessions_drain(Sessions *sessions); // Stops taking over other nodes' sessions.
// Once no call is under way: saves every session and lets go of it. Accepts NULL.
void sessions_destroy(Sessions *sessions);
void sessions_write_metrics(Sessions *sessions, Buffer *out);

// Ends in `call->done`, perhaps before this returns.
void sessions_call(Sessions *sessions, const char *id, Call *call);
void call_clear(Call *call); // Frees the outcome.

// Called on any thread. Without `errors`, it may take what is in `answer`.
typedef void StepsDone(void *user, Buffer *answer, const Errors *errors);
// Reads `body`, the JSON of POST /v1/steps, on the calling thread. Each step is a copy of `model`
// with a body of its own.
void sessions_call_steps(Sessions *sessions, const Blob *body, Call model, StepsDone *done,
                         void *user);

Session *session_retain(Session *session);
void session_release(Session *session); // Accepts NULL.
SessionLog *session_log(const Session *session);
// Where its readers on this node keep what they share. For the I/O thread.
struct Broadcast **session_broadcast(Session *session);

// These three are for the session of a call that has succeeded.

// The recording has its `document` only if the call had a watcher.
Recording session_recording(const Session *session);
// Its id, document and settings, as members of a JSON object.
void session_describe(const Session *session, int64_t tick, Buffer *out);
// As a document, with the logged commands before tick `end`. It may wait for the store.
bool session_write_replay(const Call *look, double end, Buffer *out, Errors *errors);

// Called on any thread. Without `errors`, it may take what is in `answer`.
typedef void SessionCreated(void *user, const char *id, Buffer *answer, const Errors *errors);
// Takes `body`, the JSON of POST /v1/sessions, and reads it on the calling thread. The borrowed
// `params` say what the answer shows of the state.
void session_create(Sessions *sessions, Blob *body, const Params *params, Halt *halt,
                    SessionCreated *done, void *user);
