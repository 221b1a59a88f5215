// The daemon: its parts, and their life from start to drain. No part includes this header: each is
// handed what it needs of the others.
#pragma once

#include "server/outputs/outputs.h"
#include "server/routes/table.h"
#include "server/sources/source.h"

typedef struct Server {
    const Config *config;
    Loop *loop;
    HttpServer *http;
    Engine *engine;
    Pools pools;
    struct Store *store;
    struct Library *library;
    Outputs outputs;
    struct Sessions *sessions;

    SourceEnv sources;
    SessionsContext sessions_context;
    MetricsContext metrics_context;
    void *contexts[CONTEXT_COUNT];

    Watch signals;
    Timer drain_deadline;
} Server;

Server *server_create(const Config *config, Error *err); // Borrows `config`, and starts to listen.
void server_run(Server *server); // Until SIGTERM or SIGINT, and the drain that follows.
void server_destroy(Server *server);
