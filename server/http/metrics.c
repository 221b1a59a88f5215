// Counts the requests that have ended, by route and status, and writes that and the load for
// Prometheus.
#include "core/base/memory.h"
#include "server/http/exchange.h"

#include <inttypes.h>

enum { STATUSES_MAX = 24 };

static const char *const STAGES[STAGE_COUNT] = {"queue", "simulate", "render", "encode"};

// Labels come from the route table alone, so no client can make more of them.
typedef struct RouteCounts {
    struct {
        int status;
        uint64_t count;
    } answers[STATUSES_MAX];
    DurationHistogram duration;
} RouteCounts;

bool http_create_metrics(HttpServer *http) {
    while (http->uses.routes[http->route_count].path) {
        http->route_count++;
    }
    http->route_counts = mem_zeroed(http->route_count + 1, sizeof(RouteCounts));
    return http->route_counts;
}

void http_count_request(HttpServer *http, const Route *route, int status, int64_t ns) {
    RouteCounts *counts =
        &http->route_counts[route ? (size_t)(route - http->uses.routes) : http->route_count];
    for (size_t i = 0; i < STATUSES_MAX; i++) {
        if (counts->answers[i].status == status || !counts->answers[i].count) {
            counts->answers[i].status = status;
            counts->answers[i].count++;
            break;
        }
    }
    // Quick refusals would make an overloaded server look fast.
    if (ns >= 0 && status < 400) {
        duration_histogram_add(&counts->duration, ns);
    }
}

void http_count_timing(HttpServer *http, const Timing *timing) {
    const int64_t spent[STAGE_COUNT] = {timing->queue_ns, timing->simulate_ns, timing->render_ns,
                                        timing->encode_ns};
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (spent[i]) {
            duration_histogram_add(&http->stages[i], spent[i]);
        }
    }
}

typedef struct Labels {
    char text[128];
} Labels;

static Labels route_labels(const Route *route) {
    Labels labels;
    snprintf(labels.text, sizeof labels.text, "method=\"%s\",route=\"%s\"",
             route->path ? route->method : "other", route->path ? route->path : "other");
    return labels;
}

void http_write_metrics(const HttpServer *http, Buffer *out) {
    metrics_write_head(out, "requests_total", "counter", "Requests that have ended.");
    for (size_t route = 0; route <= http->route_count; route++) {
        const RouteCounts *counts = &http->route_counts[route];
        for (size_t i = 0; i < STATUSES_MAX && counts->answers[i].count; i++) {
            buffer_printf(out, "flipbook_requests_total{%s,status=\"%d\"} %" PRIu64 "\n",
                          route_labels(&http->uses.routes[route]).text, counts->answers[i].status,
                          counts->answers[i].count);
        }
    }
    metrics_write_head(out, "request_seconds", "histogram",
                       "From a successful request's head to its last byte, without streams.");
    for (size_t route = 0; route <= http->route_count; route++) {
        if (http->route_counts[route].duration.sum_ns) {
            metrics_write_buckets(out, "request_seconds",
                                  route_labels(&http->uses.routes[route]).text,
                                  &http->route_counts[route].duration);
        }
    }
    metrics_write_head(out, "stage_seconds", "histogram",
                       "Time that a picture or state spent in a stage, summed over threads.");
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        Labels labels;
        snprintf(labels.text, sizeof labels.text, "stage=\"%s\"", STAGES[i]);
        metrics_write_buckets(out, "stage_seconds", labels.text, &http->stages[i]);
    }
    metrics_write_head(out, "queue_requests", "gauge", "Requests that hold a place in a queue.");
    metrics_write_sample(out, "queue_requests", "", "queue=\"work\"",
                         (double)http->queues[QUEUE_WORK].count);
    metrics_write_sample(out, "queue_requests", "", "queue=\"steps\"",
                         (double)http->queues[QUEUE_STEPS].count);
    metrics_write_gauge(out, "queue_limit_requests", "Places in each queue.",
                        (double)http->uses.config->max_queue);
    metrics_write_gauge(out, "connections", "Open connections.", (double)http->connection_count);
    metrics_write_gauge(out, "streams", "Open streams and sockets.", (double)http->streams);
}
