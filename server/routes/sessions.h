// The handlers for sessions, but for their outputs.
#pragma once

#include "server/http/request.h"

// The first two are not for the I/O thread.
void sessions_post(Request *request);
void sessions_list(Request *request);
void sessions_get(Request *request);
void sessions_delete(Request *request);
void sessions_step(Request *request);
void sessions_replay(Request *request);
void sessions_socket(Request *request); // socket.c
