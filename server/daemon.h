// The daemon: its parts, and their life from start to drain.
//
// Four kinds of thread run here. The I/O thread serves connections and never waits or computes.
// The pool simulates, draws and encodes, in pieces of about a millisecond. The other two do what
// cannot be cut into such pieces: the readers read the documents that requests bring, and the
// chores call the store. They are apart so that a heavy document never delays a session's commit,
// and large documents have readers of their own so that they never delay a small one.
#pragma once

#include "core/render/render.h"
#include "core/sim/engine.h"
#include "server/config.h"
#include "server/base/loop.h"

// The pointers do not change while it runs, and any thread may read them.
typedef struct Server {
    const Config *config;
    Engine *engine;
    Loop *loop;
    Pool *pool, *readers, *large_readers, *chores;
    Pool *heavy; // For sessions whose ticks are too long for the pool.
    Renderer *renderer;
    struct Store *store;
    struct Library *library;
    struct Rack *rack;
    struct Sessions *sessions;

    // The rest belongs to the I/O thread.
    struct Listener *listener;
    struct FrameCache *frames;
    struct Metrics *metrics;
    struct Turnstile *turnstile;
    struct Premieres *premieres;
    struct Feed *feeds; // All that are under way.
    int64_t holds;
    int64_t streams;
    bool is_draining;
    Watch signals;
    Timer drain_deadline;
} Server;

Server *server_create(const Config *config, Error *err); // Borrows `config`, and starts to listen.
void server_run(Server *server);     // Until SIGTERM or SIGINT, and the drain that follows.
void server_destroy(Server *server); // Accepts NULL.

enum { SMALL_DOCUMENT_BYTES = 128 << 10 }; // Reading this much takes about 10 ms.

static inline Pool *server_readers(const Server *server, size_t document_bytes) {
    return document_bytes <= SMALL_DOCUMENT_BYTES ? server->readers : server->large_readers;
}

// For the I/O thread. The drain waits until every hold is released.
static inline void server_hold(Server *server) {
    server->holds++;
}

static inline void server_release(Server *server) {
    server->holds--;
}

// For the I/O thread: whether there is memory to start more work. Empties the caches if need be.
bool server_has_memory(Server *server);

// For the I/O thread: counts a stream or a socket against --max-streams, or gives ERROR_BUSY.
bool server_open_stream(Server *server, Error *err);
void server_close_stream(Server *server);
