// Takes a request from libmicrohttpd: its head, its body, and then over to the handler.
#include "core/base/memory.h"
#include "server/http/compression/gzip.h"
#include "server/http/exchange.h"

#include <stdlib.h>

enum {
    // A client that is still sending would miss a refusal, so a refused body is read and thrown
    // away, as long as it is not this much over the limit.
    DISCARD_BYTES = 16 << 20,
    // An upload that stays below this rate has stalled.
    SLOWEST_BYTES_PER_SECOND = 1024,
    // Enough for any DELETE. A longer target gets nothing more of the memory's reserve.
    RESERVED_TARGET_BYTES = 256,
};

static Connection *connection_of(struct MHD_Connection *mhd) {
    return MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

// We read the query from our own copy. libmicrohttpd would list it too, and version 0.9.75 never
// answers if some 500 parameters fill the connection's memory; so it is shown none.
static void hide_query(const char *target) {
    char *mark = strchr(target, '?');
    if (mark) {
        mark[1] = '\0';
    }
}

void *intake_target(void *http, const char *target, struct MHD_Connection *mhd) {
    (void)http;
    Connection *connection = connection_of(mhd);
    if (connection) {
        buffer_free(&connection->target);
        mem_reserve_begin();
        buffer_room(&connection->target, RESERVED_TARGET_BYTES);
        mem_reserve_end();
        buffer_add_string(&connection->target, target ? target : "");
    }
    if (target) {
        hide_query(target);
    }
    return NULL;
}

// A proxy may send a whole URL as the target. If that names the Host, this cuts its scheme and
// authority off, and returns the rest of the decoded `path`. Any other URL matches no route.
static const char *drop_origin(Connection *connection, const char *path) {
    const char *url = buffer_string(&connection->target);
    size_t scheme = strncasecmp(url, "http://", 7) == 0    ? 7
                    : strncasecmp(url, "https://", 8) == 0 ? 8
                                                           : 0;
    if (!scheme) {
        return path;
    }
    const char *host = MHD_lookup_connection_value(connection->mhd, MHD_HEADER_KIND, "Host");
    // An authority with an escape would be shorter in `path`.
    size_t end = scheme + strcspn(url + scheme, "/?%");
    if (!host || url[end] != '/' || strlen(host) != end - scheme ||
        strncasecmp(url + scheme, host, end - scheme) != 0) {
        return path;
    }
    connection->target.size -= end;
    memmove(connection->target.bytes, url + end, connection->target.size);
    return path + end;
}

static bool is_too_much_to_discard(const Exchange *exchange, double bytes) {
    return bytes > (double)(exchange->request.config->limits.body_bytes + DISCARD_BYTES);
}

// Answering now closes the connection, so it is done only to spare the upload of a body.
static enum MHD_Result take_head(Exchange *exchange, const char *version) {
    gate_check(exchange, version);
    const char *length = request_header(&exchange->request, "Content-Length");
    if (exchange->is_answered &&
        (exchange->must_close || request_header(&exchange->request, "Expect") ||
         (length && is_too_much_to_discard(exchange, strtod(length, NULL))))) {
        return reply_queue(exchange);
    }
    if (length || request_header(&exchange->request, "Transfer-Encoding")) {
        connection_wait(exchange->connection);
    }
    return MHD_YES;
}

// Each byte earns time, and no more than --max-wait-ms can be saved up.
static void extend_deadline(Connection *connection, size_t bytes) {
    HttpServer *http = connection->http;
    int64_t earned =
        connection->deadline.due_ns + (int64_t)bytes * (1000000000 / SLOWEST_BYTES_PER_SECOND);
    int64_t most = clock_ns() + http->uses.config->limits.wait_ms * MS_NS;
    loop_start_timer(http->uses.loop, &connection->deadline, earned < most ? earned : most);
}

static enum MHD_Result take_piece(Exchange *exchange, const char *data, size_t size) {
    extend_deadline(exchange->connection, size);
    exchange->received_bytes += size;
    if (!exchange->is_answered && gate_check_size(exchange, (double)exchange->received_bytes) &&
        exchange->request.route->takes_body) {
        upload_add(exchange, data, size);
    }
    if (exchange->is_answered) {
        upload_discard(exchange);
    }
    return is_too_much_to_discard(exchange, (double)exchange->received_bytes) ? MHD_NO : MHD_YES;
}

static void run_handler(Task *task) {
    Request *request = &CONTAINER_OF(task, Exchange, task)->request;
    const Route *route = request->route;
    if (route->is_vital) {
        mem_reserve_begin();
    }
    route->handle(request);
    if (route->is_vital) {
        mem_reserve_end();
    }
}

static void dispatch(Exchange *exchange) {
    Request *request = &exchange->request;
    const Route *route = request->route;
    if (route->takes_body) {
        exchange->body = upload_finish(exchange);
        if (!exchange->body) {
            reply_no_memory(request);
            return;
        }
        exchange->is_gzipped |= gzip_is_marked(exchange->body);
    }
    if (route->queue && !request_admit(request, route->queue)) {
        return;
    }
    exchange->is_held = true;
    if (route->thread != ON_IO_THREAD) {
        const Pools *pools = request->http->uses.pools;
        exchange->task.run = run_handler;
        size_t size = exchange->body ? gzip_plain_size(exchange->body) : 0;
        pool_submit(route->thread == ON_READER_POOL ? pools_readers(pools, size) : pools->blocking,
                    &exchange->task,
                    route->is_vital || route->queue == QUEUE_STEPS ? LANE_STEP : LANE_FRAME);
    } else {
        run_handler(&exchange->task);
    }
    if (exchange->connection->is_gone) {
        exchange_abandon(exchange);
    }
}

static enum MHD_Result take_end(Exchange *exchange) {
    if (!exchange->is_dispatched) {
        exchange->is_dispatched = true;
        loop_stop_timer(exchange->request.loop, &exchange->connection->deadline);
        if (!exchange->is_answered) {
            dispatch(exchange);
        }
    }
    if (exchange->is_answered) {
        return reply_queue(exchange);
    }
    // An answer from another thread comes through the loop, so it cannot get here first.
    exchange_suspend(exchange);
    return MHD_YES;
}

enum MHD_Result intake_request(void *http, struct MHD_Connection *mhd, const char *path,
                               const char *method, const char *version, const char *data,
                               size_t *size, void **context) {
    Exchange *exchange = *context;
    if (exchange && *size) {
        size_t taken = *size;
        *size = 0;
        return take_piece(exchange, data, taken);
    }
    if (exchange) {
        return take_end(exchange);
    }
    // Only its head tells whether a request is one that would free memory.
    mem_reserve_begin();
    Connection *connection = connection_of(mhd);
    if (connection && !connection->target.failed) {
        exchange = *context = exchange_create(connection, method, drop_origin(connection, path));
    }
    enum MHD_Result result =
        exchange ? take_head(exchange, version) : reply_queue_memory_full(http, mhd);
    mem_reserve_end();
    return result;
}

void intake_completed(void *http, struct MHD_Connection *mhd, void **context,
                      enum MHD_RequestTerminationCode reason) {
    (void)http;
    (void)mhd;
    Exchange *exchange = *context;
    if (exchange) {
        if (exchange->is_corked) {
            connection_set_option(exchange->connection, TCP_CORK, 0);
        }
        connection_wait(exchange->connection);
        exchange_detach(exchange, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
        *context = NULL;
    }
}
