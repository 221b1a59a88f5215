// A request, from its handler's side.
//
// The handler owns it until it answers, which it does exactly once, now or later, and also when
// the client has gone. It may pass the request from thread to thread, and answer on any. After
// that the request, and all that it points to, is no longer the handler's to touch.
#pragma once

#include "api/params/params.h"
#include "api/run/timing.h"
#include "server/http/server.h"

struct Request {
    HttpServer *http;
    const Config *config;
    Loop *loop;
    const Route *route;
    void *context;  // All that the handler may use of the daemon. routes/table.h has its type.
    const char *id; // The path's "{id}": up to 128 letters, digits and `-_.:`. Else NULL.
    Params params;
    const Argument *arguments; // The query that `params` was read from.
    size_t argument_count;
    bool is_head;
    bool is_signed; // It came by a signed link.
    Halt halt;      // Cancelled when the client hangs up, or the drain runs out of time.

    // Called on the I/O thread after `halt` is cancelled. Only for a handler that answers there.
    void (*on_gone)(void *user);
    void *user;
};

const char *request_header(const Request *request, const char *name); // Or NULL.
// The body, which is borrowed and may be empty. Inflates a gzipped one: not for the I/O thread.
Blob *request_body(Request *request, Error *err);
bool request_body_is_gzipped(const Request *request); // If not, request_body is cheap.
Blob *request_take_body(Request *request); // One reference to it as it is, in place of borrowing.
// Takes a place in a queue, unless it has one. If that is full, answers and returns false. For the
// I/O thread.
bool request_admit(Request *request, Queue queue);

// These come before the answer. A header's value is ours, never a user's text. Without a
// Cache-Control, an answer is `no-store`.
void reply_header(Request *request, const char *name, const char *format, ...) PRINTF_LIKE(3);
void reply_timing(Request *request, const Timing *timing); // Server-Timing, and the metrics.

// The answers. Each takes what is in `body` and leaves it empty; none copies it.
void reply_rope(Request *request, int status, const char *media_type, Rope *body);
void reply_buffer(Request *request, int status, const char *media_type, Buffer *body);
void reply_json(Request *request, int status, Buffer *body);
void reply_empty(Request *request, int status);
// A 304. `size` is that of the body that the client has, or 0 if that is not known.
void reply_not_modified(Request *request, size_t size);
void reply_errors(Request *request, const Errors *errors);
void reply_error(Request *request, const Error *error);
void reply_problem(Request *request, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);
void reply_no_memory(Request *request);

// A connection that has left HTTP. It belongs to the I/O thread, and the drain waits for it.
typedef struct Upgraded {
    int fd; // Non-blocking, with TCP_NODELAY. Never close it.
    HttpServer *http;
    void *handle;
} Upgraded;

// Called once, on the I/O thread. `socket` is to be copied, and is NULL if the client has gone.
// `extra` is what arrived behind the request, and is valid for the call alone.
typedef void UpgradeDone(void *user, const Upgraded *socket, const char *extra, size_t size);

// Answers 101 with `Connection: Upgrade`. The handler has added `Upgrade` and the other headers.
void reply_upgrade(Request *request, UpgradeDone *done, void *user);
void upgraded_close(const Upgraded *socket); // After its watch has ended.
