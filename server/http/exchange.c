// A request's life, from its head to its line in the log.
#include "server/http/exchange.h"

#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/base/log.h"
#include "server/http/compression/gzip.h"
#include "server/http/router.h"

#include <inttypes.h>

// As in nginx's log: the client left before there was an answer.
enum { STATUS_CLIENT_LEFT = 499 };

// A proxy's id is kept, so that its log and ours can be joined.
static void choose_id(Exchange *exchange) {
    const char *given = request_header(&exchange->request, "X-Request-Id");
    if (given && router_is_id(given, strlen(given)) && strlen(given) < sizeof exchange->id) {
        snprintf(exchange->id, sizeof exchange->id, "%s", given);
    } else {
        HttpServer *http = exchange->request.http;
        snprintf(exchange->id, sizeof exchange->id, "%016" PRIx64, http->next_request_id++);
    }
}

Exchange *exchange_create(Connection *connection, const char *method, const char *path) {
    Exchange *exchange = MEM_NEW(Exchange);
    if (!exchange) {
        return NULL;
    }
    exchange->method = arena_string(&exchange->arena, method, strlen(method));
    exchange->path = arena_string(&exchange->arena, path, strlen(path));
    if (!exchange->method || !exchange->path) {
        arena_free(&exchange->arena);
        mem_free(exchange);
        return NULL;
    }
    const HttpDesc *uses = &connection->http->uses;
    exchange->request.http = connection->http;
    exchange->request.config = uses->config;
    exchange->request.loop = uses->loop;
    exchange->request.is_head = strcmp(method, "HEAD") == 0;
    exchange->is_event_source = strcmp(method, "GET") == 0 && is_from_event_source(connection->mhd);
    exchange->connection = connection;
    exchange->began_ns = clock_ns();
    connection->exchange = exchange;
    choose_id(exchange);
    loop_hold(uses->loop);
    return exchange;
}

// The query is left out: it holds signatures, and users' text.
static void log_request(const Exchange *exchange, int status, int64_t ns) {
    Buffer line = {0};
    log_begin(&line, exchange->error == ERROR_INTERNAL ? "error" : "info");
    json_member_string(&line, "id", exchange->id);
    json_member_string(&line, "method", exchange->method);
    json_member_string(&line, "path", exchange->path);
    json_member_number(&line, "status", status);
    json_member_number(&line, "bytes", (double)(exchange->content.size + exchange->outbox.sent));
    int64_t microseconds = ns / 1000;
    json_member_number(&line, "ms", (double)microseconds / 1000);
    if (exchange->error) {
        json_member_string(&line, "code", error_code_name(exchange->error));
    }
    if (!exchange->was_sent) {
        json_member_bool(&line, "aborted", true);
    }
    log_end(&line);
}

static void report(const Exchange *exchange) {
    HttpServer *http = exchange->request.http;
    bool has_left =
        !exchange->is_answered || (exchange->error == ERROR_CANCELLED && !exchange->is_stream);
    int status = has_left ? STATUS_CLIENT_LEFT : exchange->status;
    int64_t ns = clock_ns() - exchange->began_ns;
    // How long a stream or a socket lasts says nothing about latency.
    bool is_lasting = exchange->is_stream || status == MHD_HTTP_SWITCHING_PROTOCOLS;
    http_count_request(http, exchange->request.route, status, is_lasting ? -1 : ns);
    http_count_timing(http, &exchange->timing);
    if (!http->uses.config->is_quiet) {
        log_request(exchange, status, ns);
    }
}

static void destroy_if_unused(Exchange *exchange) {
    if (exchange->connection || exchange->is_held) {
        return;
    }
    mem_reserve_begin();
    report(exchange);
    mem_reserve_end();
    loop_release(exchange->request.loop);
    params_free(&exchange->request.params);
    blob_release(exchange->body);
    buffer_free(&exchange->headers);
    rope_free(&exchange->content);
    rope_free(&exchange->outbox.rope);
    arena_free(&exchange->arena);
    mem_free(exchange);
}

void exchange_detach(Exchange *exchange, bool was_sent) {
    if (exchange->upgrade) {
        exchange->upgrade(exchange->upgrade_user, NULL, NULL, 0);
    }
    upload_discard(exchange);
    exchange_abandon(exchange);
    exchange->was_sent = was_sent;
    exchange->connection->exchange = NULL;
    exchange->connection = NULL;
    destroy_if_unused(exchange);
}

void exchange_let_go(Exchange *exchange) {
    exchange->is_held = false;
    destroy_if_unused(exchange);
}

void exchange_abandon(Exchange *exchange) {
    Request *request = &exchange->request;
    if (exchange->is_held && !exchange->is_abandoned) {
        exchange->is_abandoned = true;
        halt_cancel(&request->halt);
        if (request->on_gone) {
            request->on_gone(request->user);
        }
    }
}

void exchange_suspend(Exchange *exchange) {
    exchange->is_suspended = true;
    MHD_suspend_connection(exchange->connection->mhd);
}

// libmicrohttpd takes a surplus resume as cancelling the connection's next suspend.
void exchange_resume(Exchange *exchange) {
    if (exchange->is_suspended) {
        exchange->is_suspended = false;
        exchange->request.http->has_work = true;
        MHD_resume_connection(exchange->connection->mhd);
    }
}

// Until it is answered a request's connection is suspended, so its headers stay as they are.
const char *request_header(const Request *request, const char *name) {
    struct MHD_Connection *mhd = exchange_of(request)->connection->mhd;
    return MHD_lookup_connection_value(mhd, MHD_HEADER_KIND, name);
}

Blob *request_body(Request *request, Error *err) {
    Exchange *exchange = exchange_of(request);
    if (request_body_is_gzipped(request)) {
        Blob *plain = gzip_inflate(exchange->body, &request->config->limits, &request->halt, err);
        if (!plain) {
            return NULL;
        }
        blob_release(exchange->body);
        exchange->body = plain;
        exchange->is_gzipped = false;
    }
    return exchange->body;
}

Blob *request_take_body(Request *request) {
    Blob *body = exchange_of(request)->body;
    exchange_of(request)->body = NULL;
    return body;
}

bool request_body_is_gzipped(const Request *request) {
    return exchange_of(request)->is_gzipped;
}

bool request_admit(Request *request, Queue queue) {
    Exchange *exchange = exchange_of(request);
    if (!exchange->queue && gate_has_room(exchange, queue)) {
        exchange->queue = queue;
        admission_enter(&request->http->queues[queue], request->config, clock_ns());
    }
    return exchange->queue;
}
