// Bodies that are still arriving share a part of the memory budget. When that part or the budget is
// full, the largest is refused, so that slow senders cannot shut out a small request.
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "server/http/exchange.h"

// A quarter of the budget, or up to a half where the largest body needs that.
static double share_bytes(const HttpServer *http) {
    double budget = (double)mem_budget();
    return maths_clamp((double)http->uses.config->limits.body_bytes, budget / 4, budget / 2);
}

static bool is_step(const Exchange *exchange) {
    return exchange->request.route->queue == QUEUE_STEPS;
}

// Among equals the newest comes first, so that the oldest can finish.
static Exchange *find_largest(const HttpServer *http, bool spares_steps) {
    Exchange *each, *largest = NULL;
    LIST_FOREACH(each, &http->uploads, among_uploads) {
        if (!(spares_steps && is_step(each)) &&
            (!largest || each->body_size > largest->body_size)) {
            largest = each;
        }
    }
    return largest;
}

void uploads_make_room(HttpServer *http, bool is_for_step) {
    while (!LIST_EMPTY(&http->uploads) &&
           ((double)http->upload_bytes > share_bytes(http) || !http_has_memory(http))) {
        Exchange *largest = find_largest(http, is_for_step);
        largest = largest ? largest : find_largest(http, false);
        upload_discard(largest);
        reply_problem(&largest->request, ERROR_MEMORY,
                      "there is no memory left for unfinished uploads within --memory-mb");
    }
}

bool upload_expect(Exchange *exchange, double bytes) {
    if (bytes > share_bytes(exchange->request.http)) {
        reply_problem(&exchange->request, ERROR_MEMORY,
                      "a body may take up to half of the server's memory (--memory-mb)");
        return false;
    }
    exchange->body_size = (size_t)maths_max((double)exchange->body_size, bytes);
    return true;
}

void upload_add(Exchange *exchange, const char *data, size_t size) {
    HttpServer *http = exchange->request.http;
    Buffer *received = &exchange->received;
    size_t before = received->size;
    buffer_add(received, data, size);
    if (received->failed) {
        upload_discard(exchange);
        reply_no_memory(&exchange->request);
        return;
    }
    if (!before) {
        LIST_INSERT_HEAD(&http->uploads, exchange, among_uploads);
    }
    http->upload_bytes += size;
    uploads_make_room(http, is_step(exchange));
}

static void unlist(Exchange *exchange) {
    if (exchange->received.size) {
        LIST_REMOVE(exchange, among_uploads);
        exchange->request.http->upload_bytes -= exchange->received.size;
    }
}

Blob *upload_finish(Exchange *exchange) {
    unlist(exchange);
    return blob_from_buffer(&exchange->received);
}

void upload_discard(Exchange *exchange) {
    unlist(exchange);
    buffer_free(&exchange->received);
}
