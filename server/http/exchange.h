// A request from the server's side, and the connection that carries it. Private to server/http,
// the only part that knows libmicrohttpd. All of this belongs to the I/O thread, except that a
// handler fills in the answer before it is delivered.
#pragma once

#include "server/base/prometheus.h"
#include "server/http/admission.h"
#include "server/http/request.h"

#include <microhttpd.h>
#include <netinet/tcp.h>
#include <sys/queue.h>

enum { STAGE_COUNT = 4 }; // The parts of a Timing.

typedef struct Exchange Exchange;

typedef struct Connection {
    HttpServer *http;
    struct MHD_Connection *mhd;
    LIST_ENTRY(Connection) among_connections;
    Timer deadline; // For the headers, then for the body.
    Watch hang_up;  // libmicrohttpd does not look at a connection while it is suspended.
    Buffer target;  // The path and query of the latest request, as sent.
    Exchange *exchange;
    bool is_gone;
} Connection;

struct HttpServer {
    HttpDesc uses;
    struct MHD_Daemon *mhd;
    Watch watch;
    bool is_draining;
    bool has_work; // There is traffic, or a connection was resumed or closed.
    int socket;
    char url[96];
    LIST_HEAD(, Connection) connections;
    int64_t connection_count, max_connections;
    Admission queues[QUEUE_COUNT];
    int64_t streams, spectators;
    struct RouteCounts *route_counts; // One for each route, and one for requests that match none.
    size_t route_count;
    DurationHistogram stages[STAGE_COUNT];
    uint64_t next_request_id;
    LIST_HEAD(, Exchange) uploads; // Those whose body is arriving, newest first.
    size_t upload_bytes;
    // Made beforehand, for when no answer can be.
    struct MHD_Response *memory_full, *event_source_retry;
};

// Bytes that wait for the client.
typedef struct Outbox {
    Rope rope;
    size_t offset; // How much of its first piece has gone.
    size_t room;   // With this much waiting, it is full.
    size_t sent;
    bool is_open, is_full, has_failed;
    void (*on_room)(void *user);
} Outbox;

struct Exchange {
    Request request;
    Connection *connection; // NULL once libmicrohttpd has finished with it.
    Task task;              // To its handler's pool, and back with the answer.
    int64_t began_ns;
    char id[65];
    const char *method, *path;
    Arena arena;

    Buffer received;
    size_t received_bytes;              // Also those thrown away.
    size_t body_size;                   // As declared, or so far.
    LIST_ENTRY(Exchange) among_uploads; // While `received` has bytes.
    Blob *body;
    bool is_gzipped;
    Queue queue; // Where it holds a place.

    bool is_dispatched, is_suspended, is_abandoned, is_corked, must_close, was_sent;
    bool is_held;     // By its handler.
    bool is_answered; // The rest is filled in.
    int status;
    ErrorCode error;
    Buffer headers; // Names and values, each ending in a NUL.
    Rope content;
    size_t unsent_size; // Of a 304.
    Timing timing;
    bool has_cache_control, is_stream, is_http_1_0;
    bool is_event_source; // A browser asks, which gives up for good on any status but 200.
    Outbox outbox;
    UpgradeDone *upgrade; // Until it is called.
    void *upgrade_user;
};

static inline Exchange *exchange_of(const Request *request) {
    return CONTAINER_OF(request, Exchange, request);
}

Exchange *exchange_create(Connection *connection, const char *method, const char *path);
// libmicrohttpd has finished with it. It is freed once its handler has too.
void exchange_detach(Exchange *exchange, bool was_sent);
void exchange_let_go(Exchange *exchange);  // The handler has finished with it.
void exchange_abandon(Exchange *exchange); // Nobody waits for the answer any more.
void exchange_suspend(Exchange *exchange);
void exchange_resume(Exchange *exchange); // If it is suspended.

// Looks at the head of a request. Finds its route and reads its parameters, or answers it.
void gate_check(Exchange *exchange, const char *version);
// Whether there is room in a queue, and memory to spare; if not, answers.
bool gate_has_room(Exchange *exchange, Queue queue);
bool gate_check_size(Exchange *exchange, double bytes);

// Whether the budget could hold a body of this size; if not, answers.
bool upload_expect(Exchange *exchange, double bytes);
// Keeps a piece of the body. That may refuse this request, or another one, for lack of memory.
void upload_add(Exchange *exchange, const char *data, size_t size);
Blob *upload_finish(Exchange *exchange); // The whole body; NULL when memory runs out.
void upload_discard(Exchange *exchange);
// Refuses uploads until they are within their share, and the server has memory to start work.
void uploads_make_room(HttpServer *http, bool is_for_step);

// libmicrohttpd's callbacks for a request.
void *intake_target(void *http, const char *target, struct MHD_Connection *mhd);
enum MHD_Result intake_request(void *http, struct MHD_Connection *mhd, const char *path,
                               const char *method, const char *version, const char *data,
                               size_t *size, void **context);
void intake_completed(void *http, struct MHD_Connection *mhd, void **context,
                      enum MHD_RequestTerminationCode reason);

// Whether there is memory to start more work. Has the caches emptied if need be.
bool http_has_memory(const HttpServer *http);

bool http_create_metrics(HttpServer *http); // False when memory runs out.
// `route` is NULL for a request that matched none, and `ns` negative for a stream or a socket.
void http_count_request(HttpServer *http, const Route *route, int status, int64_t ns);
void http_count_timing(HttpServer *http, const Timing *timing);

// Gives the client --max-wait-ms from now.
void connection_wait(Connection *connection);
void connection_set_option(const Connection *connection, int tcp_option, int value);

enum MHD_Result reply_queue(Exchange *exchange); // Hands the answer to libmicrohttpd.
void reply_deliver(Exchange *exchange, int status, const char *media_type);
bool reply_prepare_memory_full(HttpServer *http); // Sets the answers that are made beforehand.
enum MHD_Result reply_queue_memory_full(const HttpServer *http, struct MHD_Connection *mhd);
bool is_from_event_source(struct MHD_Connection *mhd);
struct MHD_Response *stream_create_response(Exchange *exchange);
