// The daemon's routes: their handlers, and the context that each finds in `request->context`.
// A context is all that a handler may use of the daemon. daemon.c fills them in.
#pragma once

#include "server/http/request.h"

extern const Route ROUTES[]; // Ends at the row with no path.

typedef enum RouteContext {
    CONTEXT_NONE,
    CONTEXT_ENGINE,   // Engine
    CONTEXT_STORE,    // Store
    CONTEXT_LIBRARY,  // Library
    CONTEXT_OUTPUTS,  // Outputs
    CONTEXT_SESSIONS, // SessionsContext
    CONTEXT_METRICS,  // MetricsContext
    CONTEXT_COUNT,
} RouteContext;

typedef struct SessionsContext {
    struct Sessions *sessions;
    struct Outputs *outputs; // For a socket's feed.
    const Pools *pools;
} SessionsContext;

typedef struct MetricsContext {
    struct Store *store;
    struct Library *library;
    struct Outputs *outputs;
    struct Sessions *sessions;
} MetricsContext;

typedef void Handler(Request *request);

// With CONTEXT_OUTPUTS. Each serves whichever source its route names.
Handler output_one, output_many;
// stored.c, with CONTEXT_STORE,
Handler assets_post, assets_get, assets_delete, documents_get, documents_list, sessions_list;
// and with CONTEXT_LIBRARY.
Handler documents_post, documents_delete, documents_check;
// sessions.c and socket.c, with CONTEXT_SESSIONS.
Handler sessions_post, sessions_get, sessions_delete, sessions_step, sessions_replay;
Handler sessions_steps, sessions_socket;
// openapi.c, with CONTEXT_ENGINE.
Handler openapi_get, schema_get, lua_definitions_get;

Handler service_health, service_info; // service.c
Handler service_readiness;            // service.c, with CONTEXT_STORE.
Handler service_metrics;              // metrics.c, with CONTEXT_METRICS.
Handler playground_get;               // playground.c
