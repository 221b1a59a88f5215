// Answers: filled in on any thread, and handed to libmicrohttpd on the I/O thread. An answer's
// own few bytes come out of the memory's reserve, so that it can be given when the budget is spent.
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/http/exchange.h"

#include <inttypes.h>
#include <stdarg.h>

// An event stream with no event, after which an EventSource asks again in a second. It has no empty
// line, at which some clients would forget their Last-Event-ID.
#define RETRY_STREAM "retry: 1000\n"

static void add_header(Exchange *exchange, const char *name, const char *value) {
    exchange->has_cache_control |= strcmp(name, "Cache-Control") == 0;
    mem_reserve_begin();
    buffer_add(&exchange->headers, name, strlen(name) + 1);
    buffer_add(&exchange->headers, value, strlen(value) + 1);
    mem_reserve_end();
}

void reply_header(Request *request, const char *name, const char *format, ...) {
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    add_header(exchange_of(request), name, value);
}

// Whole numbers print several times faster than fractions.
#define MS_FORMAT "%" PRId64 ".%03" PRId64
#define MS_PARTS(ns) (ns) / 1000000, (ns) / 1000 % 1000

void reply_timing(Request *request, const Timing *timing) {
    exchange_of(request)->timing = *timing;
    reply_header(request, "Server-Timing",
                 "queue;dur=" MS_FORMAT ", simulate;dur=" MS_FORMAT ", render;dur=" MS_FORMAT
                 ", encode;dur=" MS_FORMAT,
                 MS_PARTS(timing->queue_ns), MS_PARTS(timing->simulate_ns),
                 MS_PARTS(timing->render_ns), MS_PARTS(timing->encode_ns));
    if (timing->bands) {
        reply_header(request, "Flipbook-Reused", "%" PRId64 "/%" PRId64, timing->reused_bands,
                     timing->bands);
    }
}

static void arrive(Task *task) {
    Exchange *exchange = CONTAINER_OF(task, Exchange, task);
    exchange->is_answered = true;
    if (exchange->queue) {
        HttpServer *http = exchange->request.http;
        admission_leave(&http->queues[exchange->queue], http->uses.config);
    }
    exchange_resume(exchange);
    if (!exchange->outbox.is_open) {
        exchange_let_go(exchange);
    }
}

void reply_deliver(Exchange *exchange, int status, const char *media_type) {
    exchange->status = status;
    if (media_type) {
        add_header(exchange, "Content-Type", media_type);
    }
    Loop *loop = exchange->request.loop;
    exchange->task.run = arrive;
    if (loop_is_here(loop)) {
        arrive(&exchange->task);
    } else {
        loop_post(loop, &exchange->task);
    }
}

void reply_rope(Request *request, int status, const char *media_type, Rope *body) {
    exchange_of(request)->content = *body;
    *body = (Rope){0};
    reply_deliver(exchange_of(request), status, media_type);
}

void reply_buffer(Request *request, int status, const char *media_type, Buffer *body) {
    Exchange *exchange = exchange_of(request);
    mem_reserve_begin();
    exchange->headers.failed |= !rope_append(&exchange->content, blob_from_buffer(body));
    mem_reserve_end();
    reply_deliver(exchange, status, media_type);
}

void reply_json(Request *request, int status, Buffer *body) {
    reply_buffer(request, status, "application/json", body);
}

void reply_empty(Request *request, int status) {
    reply_deliver(exchange_of(request), status, NULL);
}

void reply_not_modified(Request *request, size_t size) {
    exchange_of(request)->unsent_size = size;
    reply_empty(request, MHD_HTTP_NOT_MODIFIED);
}

static bool is_passing(int status) {
    return status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE;
}

// The log and the metrics keep the true status, but the client is sent a 200.
static bool asks_event_source_to_retry(const Exchange *exchange, int status) {
    return exchange->is_event_source && is_passing(status);
}

void reply_errors(Request *request, const Errors *errors) {
    ErrorCode code = exchange_of(request)->error = errors->first.code;
    int status = problem_status(code);
    if (is_passing(status)) {
        reply_header(request, "Retry-After", "1");
    } else if (status == MHD_HTTP_UNAUTHORIZED) {
        reply_header(request, "WWW-Authenticate", "Bearer");
    }
    bool is_retry = asks_event_source_to_retry(exchange_of(request), status);
    Buffer body = {0};
    mem_reserve_begin();
    buffer_add_string(&body, is_retry ? RETRY_STREAM ": " : "");
    problem_write_for(&body, errors, request->is_signed);
    buffer_add_char(&body, '\n');
    mem_reserve_end();
    reply_buffer(request, status,
                 is_retry ? FORMAT_INFO[FORMAT_SSE].media_type : PROBLEM_MEDIA_TYPE, &body);
}

void reply_error(Request *request, const Error *error) {
    reply_errors(request, &(Errors){.count = 1, .reported = 1, .first = *error});
}

void reply_problem(Request *request, ErrorCode code, const char *format, ...) {
    Error error;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&error, code, format, arguments);
    va_end(arguments);
    reply_error(request, &error);
}

void reply_no_memory(Request *request) {
    Error error;
    error_no_memory(&error);
    reply_error(request, &error);
}

// `headers` are names and values, up to a NULL.
static struct MHD_Response *create_fixed(const char *body, const char *const *headers) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), (char *)body, MHD_RESPMEM_MUST_COPY);
    for (; response && *headers; headers += 2) {
        MHD_add_response_header(response, headers[0], headers[1]);
    }
    return response;
}

bool reply_prepare_memory_full(HttpServer *http) {
    Error error;
    error_no_memory(&error);
    Buffer body = {0};
    problem_write_error(&body, &error);
    http->memory_full =
        create_fixed(buffer_string(&body), (const char *[]){"Content-Type", PROBLEM_MEDIA_TYPE,
                                                            "Retry-After", "1", NULL});
    http->event_source_retry = create_fixed(
        RETRY_STREAM,
        (const char *[]){"Content-Type", FORMAT_INFO[FORMAT_SSE].media_type, "Cache-Control",
                         "no-store", "Access-Control-Allow-Origin", "*", NULL});
    bool is_made = !body.failed && http->memory_full && http->event_source_retry;
    buffer_free(&body);
    return is_made;
}

bool is_from_event_source(struct MHD_Connection *mhd) {
    const char *accept = MHD_lookup_connection_value(mhd, MHD_HEADER_KIND, "Accept");
    return accept && strcasecmp(accept, FORMAT_INFO[FORMAT_SSE].media_type) == 0;
}

enum MHD_Result reply_queue_memory_full(const HttpServer *http, struct MHD_Connection *mhd) {
    return is_from_event_source(mhd)
               ? MHD_queue_response(mhd, MHD_HTTP_OK, http->event_source_retry)
               : MHD_queue_response(mhd, MHD_HTTP_TOO_MANY_REQUESTS, http->memory_full);
}

void reply_upgrade(Request *request, UpgradeDone *done, void *user) {
    exchange_of(request)->upgrade = done;
    exchange_of(request)->upgrade_user = user;
    reply_empty(request, MHD_HTTP_SWITCHING_PROTOCOLS);
}

static void on_upgraded(void *user, struct MHD_Connection *mhd, void *context, const char *extra,
                        size_t size, MHD_socket fd, struct MHD_UpgradeResponseHandle *handle) {
    (void)mhd;
    (void)context;
    Exchange *exchange = user;
    HttpServer *http = exchange->request.http;
    connection_set_option(exchange->connection, TCP_NODELAY, 1);
    loop_watch(http->uses.loop, &exchange->connection->hang_up, 0); // Its new owner watches it.
    UpgradeDone *done = exchange->upgrade;
    exchange->upgrade = NULL;
    done(exchange->upgrade_user, &(Upgraded){fd, http, handle}, extra, size);
}

void upgraded_close(const Upgraded *socket) {
    socket->http->has_work = true;
    MHD_upgrade_action(socket->handle, MHD_UPGRADE_ACTION_CLOSE);
}

// The kernel reads the pieces where they lie. The exchange keeps them until it is completed.
static struct MHD_Response *create_whole(const Rope *content) {
    mem_reserve_begin();
    struct MHD_IoVec *pieces = mem_alloc(content->pieces.count * sizeof *pieces);
    mem_reserve_end();
    if (!pieces) {
        return NULL;
    }
    for (size_t i = 0; i < content->pieces.count; i++) {
        const Blob *piece = content->pieces.items[i];
        pieces[i] = (struct MHD_IoVec){piece->bytes, piece->size};
    }
    struct MHD_Response *response =
        MHD_create_response_from_iovec(pieces, content->pieces.count, NULL, NULL);
    mem_free(pieces);
    return response;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is libmicrohttpd's.
static ssize_t read_nothing(void *user, uint64_t position, char *out, size_t most) {
    (void)user, (void)position, (void)out, (void)most;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

// A cache may copy a 304's Content-Length onto the body that it holds, so that must be true or
// absent. libmicrohttpd 0.9.75 leaves it out only if it may close the connection.
static struct MHD_Response *create_not_modified(size_t size) {
    struct MHD_Response *response = MHD_create_response_from_callback(
        size ? size : MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (response && !size) {
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    }
    return response;
}

static struct MHD_Response *create_response(Exchange *exchange) {
    if (exchange->upgrade) {
        return MHD_create_response_for_upgrade(on_upgraded, exchange);
    }
    if (exchange->status == MHD_HTTP_NOT_MODIFIED) {
        return create_not_modified(exchange->unsent_size);
    }
    return exchange->is_stream ? stream_create_response(exchange)
                               : create_whole(&exchange->content);
}

static bool add_headers(Exchange *exchange, struct MHD_Response *response) {
    if (!exchange->has_cache_control) {
        add_header(exchange, "Cache-Control", "no-store");
    }
    add_header(exchange, "X-Request-Id", exchange->id);
    add_header(exchange, "X-Content-Type-Options", "nosniff");
    if (!exchange->upgrade && (exchange->must_close || exchange->request.http->is_draining)) {
        add_header(exchange, "Connection", "close");
    }
    const Buffer *headers = &exchange->headers;
    for (size_t at = 0; !headers->failed && at < headers->size;) {
        const char *name = headers->bytes + at, *value = name + strlen(name) + 1;
        if (MHD_add_response_header(response, name, value) != MHD_YES) {
            return false;
        }
        at = (size_t)(value - headers->bytes) + strlen(value) + 1;
    }
    return !headers->failed;
}

enum MHD_Result reply_queue(Exchange *exchange) {
    struct MHD_Connection *mhd = exchange->connection->mhd;
    if (exchange->is_abandoned && exchange->error == ERROR_CANCELLED) {
        return MHD_NO;
    }
    struct MHD_Response *response = create_response(exchange);
    bool is_made = response && add_headers(exchange, response);
    if (!is_made) {
        exchange->status = MHD_HTTP_TOO_MANY_REQUESTS;
        exchange->error = ERROR_MEMORY;
    }
    // Before several pieces libmicrohttpd sends the head by itself, which would cost a packet.
    exchange->is_corked = exchange->content.pieces.count > 1;
    if (exchange->is_corked) {
        connection_set_option(exchange->connection, TCP_CORK, 1);
    }
    int status =
        asks_event_source_to_retry(exchange, exchange->status) ? MHD_HTTP_OK : exchange->status;
    enum MHD_Result result = is_made ? MHD_queue_response(mhd, (unsigned)status, response)
                                     : reply_queue_memory_full(exchange->request.http, mhd);
    MHD_destroy_response(response);
    return result;
}
