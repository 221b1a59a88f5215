// Live sessions, as the rest of the server sees them.
//
// Inside, each layer knows only those above it in this list:
//   history, step, keys, snapshot   the logic: a document, its commands, and checkpoints
//   journal, cursor                 the log: written in groups, and read back for any tick
//   session, owner, mirror          one session on this node, which owns it or stands in for it
//   table, node, relay              all of them and their beat; this node's lease; the other nodes
//   routes, create, source, socket  HTTP
#pragma once

#include "server/sources/source.h"

typedef struct Sessions Sessions;

// Needs the server's engine, pools, renderer, store and library, until sessions_destroy returns.
Sessions *sessions_create(Server *server, Error *err);
void sessions_drain(Sessions *sessions); // Stops taking over other nodes' sessions.
// Once no request is under way: saves every session and lets go of it. Accepts NULL.
void sessions_destroy(Sessions *sessions);

void sessions_write_metrics(Sessions *sessions, Buffer *out);

extern const SourceType SOURCE_SESSION;

// The routes' handlers. The first two are chores.
void session_create_route(Request *request);
void session_list_route(Request *request);
void session_about_route(Request *request);
void session_delete_route(Request *request);
void session_step_route(Request *request);
void session_replay_route(Request *request);
void session_socket_route(Request *request);
