// The HTTP server: the listening socket, its connections and its limits. It is given its routes,
// and knows none of them. For the I/O thread.
#pragma once

#include "core/base/buffer.h"
#include "server/base/config.h"
#include "server/base/loop.h"
#include "server/base/pools.h"
#include "server/http/route.h"

typedef struct HttpServer HttpServer;

// All is borrowed. What `pools` and `contexts` point to is not read before the first http_turn.
typedef struct HttpDesc {
    const Config *config;
    Loop *loop;
    const Pools *pools;
    const Route *routes;      // Up to the row with no path.
    void *const *contexts;    // Indexed by a route's `context`.
    void (*shed)(void *user); // Memory is short: frees what is kept only for speed.
    void *user;
} HttpDesc;

HttpServer *http_create(const HttpDesc *desc, Error *err); // Starts to listen.
void http_destroy(HttpServer *http);                       // Once no request is left. Accepts NULL.
const char *http_url(const HttpServer *http);              // "http://127.0.0.1:8080"

// One turn of the event loop, and all the HTTP that is due after it.
void http_turn(HttpServer *http);
void http_drain(HttpServer *http); // Takes no more connections, and refuses all but public routes.
bool http_is_draining(const HttpServer *http);
void http_hang_up(HttpServer *http); // On every client.

// Counts a stream or a socket against --max-streams, or gives ERROR_BUSY. A spectator has a signed
// link that is no player's socket. Anyone may pass such a link on, so spectators leave a quarter of
// the streams to the others.
bool http_open_stream(HttpServer *http, bool is_spectator, Error *err);
void http_close_stream(HttpServer *http, bool is_spectator);

void http_write_metrics(const HttpServer *http, Buffer *out); // Of its requests, and its load.
