// A source gives one reader the world at the ticks that it asks for. There are three: a posted
// document, a stored one, and a session. A feed (server/outputs/feed.h) is that reader.
//
// A feed makes one call at a time: `open`, then `advance` and `latest` as it needs, then `close`.
#pragma once

#include "api/params/range.h"
#include "api/state/written.h"
#include "core/base/progress.h"
#include "server/http/request.h"

typedef struct Source Source;

// All that the sources use of the daemon. Any thread may read it.
typedef struct SourceEnv {
    const Limits *limits;
    const Pools *pools;
    struct Library *library;
    struct Sessions *sessions;
} SourceEnv;

typedef struct SourceType {
    // On the I/O thread. Keeps nothing of `request` but references and copies, as it may outlive
    // it. Returns a zeroed Source at the start of its own struct, or NULL when memory runs out.
    Source *(*create)(Request *request);
    // On the I/O thread, so it only starts what takes time. Ends in `opened`.
    void (*open)(Source *source);
    // On the pool. Moves `world` toward `tick`. The same tick may come again; an earlier one only
    // if `latest` has gone back to it. The first call may start from any checkpoint before `tick`,
    // and passes no `events`. If there are `events`, it calls state_writer_collect before every
    // step, and leaps no further than world_step_toward does.
    // PROGRESS_BLOCKED is followed by a wake; PROGRESS_ENDED says that the session is over.
    Progress (*advance)(Source *source, int64_t tick, StateWriter *events, Error *err);
    // On any thread: the newest tick that has happened. NULL unless the source is live.
    int64_t (*latest)(Source *source);
    // On the I/O thread; after `opened`.
    // Frees the source. Once it returns, nothing calls `wake`.
    void (*close)(Source *source);

    // The rest is optional.

    // On the I/O thread, after `opened`: the feed wants only states, at the ticks of `range`, which
    // it lends. So `advance` may give a `state` that other feeds share. False when memory runs out.
    bool (*share)(Source *source, const Range *range);
    // On the pool: the last tick has been had, so others may use the world from now on.
    void (*finish)(Source *source);
    // For a source whose id stands for its content, so that its outputs can be cached. On the I/O
    // thread: sees that it still exists, and then calls `then` there; or answers the request.
    void (*confirm)(const SourceEnv *env, Request *request, void (*then)(Request *request));
} SourceType;

struct Source {
    // The feed sets these, before `open`.
    const SourceType *type;
    const SourceEnv *env;
    const Params *params;
    const Halt *halt; // For `open` and `advance`.
    struct Feed *feed;
    // The source calls these, from any thread. `opened` comes once, and takes `errors`, which is
    // NULL on success. `wake` says that `advance` may have something new to say.
    void (*opened)(Source *source, Errors *errors);
    void (*wake)(Source *source);

    // The source sets these.
    const Document *document; // By `opened`, unless that fails. Borrowed until `close`.
    World *world;             // After PROGRESS_DONE, the feed's alone until its next call.
    WrittenState *state;      // Or that, in its place, with all of `events`. The feed takes it.
    // When ticks that `world` had passed were simulated again, `advance` has called
    // state_writer_rewind, and sets this to the earliest tick that it went back to. The feed
    // reports it, and sets it to -1 again.
    int64_t rewound_to;
};

extern const SourceType SOURCE_POSTED, SOURCE_STORED, SOURCE_SESSION;
