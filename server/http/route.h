// Routes are data. Before a handler is called the request has passed access control and the size
// limits, and its whole body is there. HEAD is served by the route for GET.
#pragma once

#include <stdbool.h>

typedef struct Request Request;

// Each is bounded on its own, so that a flood of frames does not shut out a game's steps.
typedef enum Queue { QUEUE_NONE, QUEUE_WORK, QUEUE_STEPS, QUEUE_COUNT } Queue;

// Where a handler is called: on the I/O thread, where it must not wait, or on a pool of pools.h.
typedef enum HandlerThread { ON_IO_THREAD, ON_BLOCKING_POOL, ON_READER_POOL } HandlerThread;

typedef struct Route {
    const char *method;
    const char *path; // May hold one "{id}".
    void (*handle)(Request *request);
    int context;   // Which of the HTTP server's contexts the handler is given.
    unsigned uses; // ParamUses. The query is read into the request's `params`, or refused.
    const struct SourceType *source; // For the four outputs, whose paths may also have an ending.
    Queue queue;                     // Where it takes a place until it is answered, or gets a 429.
    HandlerThread thread;
    bool takes_body;
    // It shows or frees what fills the server, so it takes no place in a queue, goes ahead of other
    // blocking work, and its handler is called with the memory's reserve open.
    bool is_vital;
    bool is_public; // Needs no token.
} Route;
