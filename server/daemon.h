// The daemon: its parts, and their life from start to drain.
#pragma once

#include "core/model/engine.h"
#include "server/base/config.h"
#include "server/base/loop.h"
#include "server/base/pools.h"

// The pointers do not change while it runs, and any thread may read them.
typedef struct Server {
    const Config *config;
    Engine *engine;
    Loop *loop;
    Pools pools;
    struct Store *store;
    struct Library *library;
    struct Outputs *outputs;
    struct Sessions *sessions;

    // The rest belongs to the I/O thread.
    struct Listener *listener;
    struct Metrics *metrics;
    int64_t holds;
    int64_t streams, spectators;
    bool is_draining;
    Watch signals;
    Timer drain_deadline;
} Server;

Server *server_create(const Config *config, Error *err); // Borrows `config`, and starts to listen.
void server_run(Server *server);     // Until SIGTERM or SIGINT, and the drain that follows.
void server_destroy(Server *server); // Accepts NULL.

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
// A spectator has a signed link that is no player's socket. Anyone may pass such a link on, so
// spectators leave a quarter of the streams to the others.
bool server_open_stream(Server *server, bool is_spectator, Error *err);
void server_close_stream(Server *server, bool is_spectator);
