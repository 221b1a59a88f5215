// Answers: filled in on any thread, and handed to libmicrohttpd on the I/O thread.
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/http/exchange.h"

#include <inttypes.h>
#include <stdarg.h>

static void add_header(Exchange *exchange, const char *name, const char *value) {
    buffer_add(&exchange->headers, name, strlen(name) + 1);
    buffer_add(&exchange->headers, value, strlen(value) + 1);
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
    exchange_of(request)->has_timing = true;
    reply_header(request, "Server-Timing",
                 "queue;dur=" MS_FORMAT ", simulate;dur=" MS_FORMAT ", render;dur=" MS_FORMAT
                 ", encode;dur=" MS_FORMAT,
                 MS_PARTS(timing->queue_ns), MS_PARTS(timing->simulate_ns),
                 MS_PARTS(timing->render_ns), MS_PARTS(timing->encode_ns));
}

static void arrive(Task *task) {
    Exchange *exchange = CONTAINER_OF(task, Exchange, task);
    exchange->is_answered = true;
    if (exchange->queue) {
        Server *server = exchange->request.server;
        admission_leave(&server->listener->queues[exchange->queue], server->config);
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
    Loop *loop = exchange->request.server->loop;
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
    exchange->headers.failed |= !rope_append(&exchange->content, blob_from_buffer(body));
    reply_deliver(exchange, status, media_type);
}

void reply_json(Request *request, int status, Buffer *body) {
    reply_buffer(request, status, "application/json", body);
}

void reply_empty(Request *request, int status) {
    reply_deliver(exchange_of(request), status, NULL);
}

void reply_errors(Request *request, const Errors *errors) {
    ErrorCode code = exchange_of(request)->error = errors->first.code;
    int status = problem_status(code);
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        reply_header(request, "Retry-After", "1");
    } else if (status == MHD_HTTP_UNAUTHORIZED) {
        reply_header(request, "WWW-Authenticate", "Bearer");
    }
    reply_header(request, "Cache-Control", "no-store");
    Buffer body = {0};
    problem_write(&body, errors);
    buffer_add_char(&body, '\n');
    reply_buffer(request, status, PROBLEM_MEDIA_TYPE, &body);
}

void reply_error(Request *request, const Error *error) {
    reply_errors(request, &(Errors){.count = 1, .reported = 1, .first = *error});
}

void reply_problem(Request *request, ErrorCode code, const char *format, ...) {
    Error error;
    char message[2 * sizeof error.message]; // error_set knows where text may be cut.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(&error, code, "%s", message);
    reply_error(request, &error);
}

void reply_no_memory(Request *request) {
    Error error;
    error_no_memory(&error);
    reply_error(request, &error);
}

struct MHD_Response *reply_create_memory_full(void) {
    Error error;
    error_no_memory(&error);
    Buffer body = {0};
    problem_write_error(&body, &error);
    struct MHD_Response *response =
        body.failed ? NULL
                    : MHD_create_response_from_buffer(body.size, body.bytes, MHD_RESPMEM_MUST_COPY);
    buffer_free(&body);
    if (response) {
        MHD_add_response_header(response, "Content-Type", PROBLEM_MEDIA_TYPE);
        MHD_add_response_header(response, "Retry-After", "1");
    }
    return response;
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
    Server *server = exchange->request.server;
    connection_set_option(exchange->connection, TCP_NODELAY, 1);
    loop_watch(server->loop, &exchange->connection->hang_up, 0); // Its new owner watches it.
    UpgradeDone *done = exchange->upgrade;
    exchange->upgrade = NULL;
    done(exchange->upgrade_user, &(Upgraded){fd, server, handle}, extra, size);
}

void upgraded_close(const Upgraded *socket) {
    socket->server->listener->has_work = true;
    MHD_upgrade_action(socket->handle, MHD_UPGRADE_ACTION_CLOSE);
}

// The kernel reads the pieces where they lie. The exchange keeps them until it is completed.
static struct MHD_Response *create_response(const Rope *content) {
    struct MHD_IoVec *pieces = mem_alloc(content->pieces.count * sizeof *pieces);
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

static bool add_headers(Exchange *exchange, struct MHD_Response *response) {
    add_header(exchange, "X-Request-Id", exchange->id);
    add_header(exchange, "X-Content-Type-Options", "nosniff");
    if (!exchange->upgrade && (exchange->must_close || exchange->request.server->is_draining)) {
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
    struct MHD_Response *response = exchange->upgrade
                                        ? MHD_create_response_for_upgrade(on_upgraded, exchange)
                                    : exchange->is_stream ? stream_create_response(exchange)
                                                          : create_response(&exchange->content);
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
    enum MHD_Result result =
        MHD_queue_response(mhd, (unsigned)exchange->status,
                           is_made ? response : exchange->request.server->listener->memory_full);
    if (response) {
        MHD_destroy_response(response);
    }
    return result;
}
