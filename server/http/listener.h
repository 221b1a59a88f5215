// The listening socket and its connections. For the I/O thread.
#pragma once

#include "server/daemon.h"
#include "server/http/route.h"

// Sets `server->listener`, which is to be destroyed even on failure.
bool listener_open(Server *server, Error *err);
void listener_destroy(Server *server);          // Once no request is left.
const char *listener_url(const Server *server); // "http://127.0.0.1:8080"

// One turn of the event loop, and all the HTTP that is due after it.
void listener_turn(Server *server);
void listener_stop_accepting(Server *server);
void listener_hang_up(Server *server); // On every client.

int64_t listener_connections(const Server *server);
int64_t listener_queued(const Server *server, Queue queue);
