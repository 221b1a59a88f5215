#include "server/routes/metrics.h"

#include "core/base/memory.h"
#include "core/base/system/cpu.h"
#include "core/base/system/version.h"
#include "server/base/log.h"
#include "server/documents/library.h"
#include "server/http/listener.h"
#include "server/outputs/frame_cache.h"
#include "server/outputs/outputs.h"
#include "server/sessions/sessions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STAGE_COUNT = 4, STATUSES_MAX = 24 };

static const char *const STAGES[STAGE_COUNT] = {"queue", "simulate", "render", "encode"};

// Labels come from the route table alone, so no client can make more of them.
typedef struct RouteCounts {
    struct {
        int status;
        uint64_t count;
    } answers[STATUSES_MAX];
    Histogram duration;
} RouteCounts;

struct Metrics {
    Histogram stages[STAGE_COUNT];
    size_t route_count;
    RouteCounts routes[]; // The last is for requests that matched no route.
};

Metrics *metrics_create(void) {
    size_t count = 0;
    while (ROUTES[count].path) {
        count++;
    }
    Metrics *metrics = mem_zeroed(1, sizeof(Metrics) + (count + 1) * sizeof(RouteCounts));
    if (metrics) {
        metrics->route_count = count;
    }
    return metrics;
}

void metrics_destroy(Metrics *metrics) {
    mem_free(metrics);
}

void metrics_count_request(Metrics *metrics, const Route *route, int status, int64_t ns) {
    RouteCounts *counts = &metrics->routes[route ? (size_t)(route - ROUTES) : metrics->route_count];
    for (size_t i = 0; i < STATUSES_MAX; i++) {
        if (counts->answers[i].status == status || !counts->answers[i].count) {
            counts->answers[i].status = status;
            counts->answers[i].count++;
            break;
        }
    }
    // Quick refusals would make an overloaded server look fast.
    if (ns >= 0 && status < 400) {
        histogram_add(&counts->duration, ns);
    }
}

void metrics_count_timing(Metrics *metrics, const Timing *timing) {
    const int64_t spent[STAGE_COUNT] = {timing->queue_ns, timing->simulate_ns, timing->render_ns,
                                        timing->encode_ns};
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (spent[i]) {
            histogram_add(&metrics->stages[i], spent[i]);
        }
    }
}

typedef struct Labels {
    char text[128];
} Labels;

static Labels route_labels(size_t index) {
    const Route *route = &ROUTES[index];
    Labels labels;
    snprintf(labels.text, sizeof labels.text, "method=\"%s\",route=\"%s\"",
             route->path ? route->method : "other", route->path ? route->path : "other");
    return labels;
}

static void write_requests(const Metrics *metrics, Buffer *out) {
    metrics_write_head(out, "requests_total", "counter", "Requests that have ended.");
    for (size_t route = 0; route <= metrics->route_count; route++) {
        const RouteCounts *counts = &metrics->routes[route];
        for (size_t i = 0; i < STATUSES_MAX && counts->answers[i].count; i++) {
            buffer_printf(out, "flipbook_requests_total{%s,status=\"%d\"} %" PRIu64 "\n",
                          route_labels(route).text, counts->answers[i].status,
                          counts->answers[i].count);
        }
    }
    metrics_write_head(out, "request_seconds", "histogram",
                       "From a successful request's head to its last byte, without streams.");
    for (size_t route = 0; route <= metrics->route_count; route++) {
        if (metrics->routes[route].duration.sum_ns) {
            metrics_write_buckets(out, "request_seconds", route_labels(route).text,
                                  &metrics->routes[route].duration);
        }
    }
    metrics_write_head(out, "stage_seconds", "histogram",
                       "Time that a picture or state spent in a stage, summed over threads.");
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        Labels labels;
        snprintf(labels.text, sizeof labels.text, "stage=\"%s\"", STAGES[i]);
        metrics_write_buckets(out, "stage_seconds", labels.text, &metrics->stages[i]);
    }
}

static void write_load(const Server *server, Buffer *out) {
    metrics_write_head(out, "queue_requests", "gauge", "Requests that hold a place in a queue.");
    metrics_write_sample(out, "queue_requests", "", "queue=\"work\"",
                         (double)listener_queued(server, QUEUE_WORK));
    metrics_write_sample(out, "queue_requests", "", "queue=\"steps\"",
                         (double)listener_queued(server, QUEUE_STEPS));
    metrics_write_gauge(out, "queue_limit_requests", "Places in each queue.",
                        (double)server->config->max_queue);
    metrics_write_gauge(out, "pool_waiting_tasks", "Pieces of work that wait for a thread.",
                        (double)pool_waiting(server->pools.compute));
    metrics_write_gauge(out, "pool_threads", "Threads that simulate, draw and encode.",
                        pool_threads(server->pools.compute));
    metrics_write_gauge(out, "outputs", "Frames, states and streams that are being made.",
                        (double)outputs_count_feeds(server->outputs));
    metrics_write_gauge(out, "connections", "Open connections.",
                        (double)listener_connections(server));
    metrics_write_gauge(out, "streams", "Open streams and sockets.", (double)server->streams);
}

static void write_caches(const Server *server, Buffer *out) {
    LruStats frames = server->outputs->frames->finished.stats,
             documents = library_stats(server->library);
    const struct {
        const char *name, *type, *help;
        uint64_t frames, documents;
    } rows[] = {
        {"cache_hits_total", "counter", "Finds in a cache.", frames.hits, documents.hits},
        {"cache_misses_total", "counter", "Misses of a cache.", frames.misses, documents.misses},
        {"cache_entries", "gauge", "Entries in a cache.", frames.count, documents.count},
        {"cache_bytes", "gauge", "Memory that a cache holds.", frames.bytes, documents.bytes},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        metrics_write_head(out, rows[i].name, rows[i].type, rows[i].help);
        metrics_write_sample(out, rows[i].name, "", "cache=\"frames\"", (double)rows[i].frames);
        metrics_write_sample(out, rows[i].name, "", "cache=\"documents\"",
                             (double)rows[i].documents);
    }
}

static double resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const char *second = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file) {
        fclose(file);
    }
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void write_process(Buffer *out) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    metrics_write_counter(out, "cpu_seconds_total", "CPU time of all threads.",
                          seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
    metrics_write_gauge(out, "memory_used_bytes", "Memory that is charged to the budget.",
                        (double)mem_used());
    metrics_write_gauge(out, "memory_budget_bytes", "The budget.", (double)mem_budget());
    metrics_write_gauge(out, "memory_resident_bytes", "Resident memory.", resident_bytes());
    metrics_write_counter(out, "log_dropped_lines_total", "Lines that standard error did not take.",
                          (double)log_dropped());
    metrics_write_head(out, "build_info", "gauge", "Always 1.");
    buffer_printf(out, "flipbook_build_info{version=\"%s\",engine=\"%d\",isa=\"%s\"} 1\n",
                  version_string(), ENGINE_NUMBER, cpu_level_name(cpu_level()));
}

void metrics_write(const Server *server, Buffer *out) {
    write_requests(server->metrics, out);
    write_load(server, out);
    write_caches(server, out);
    metrics_write_gauge(out, "store_reachable", "1 if the store answered when it was last asked.",
                        store_is_reachable(server->store));
    metrics_write_gauge(out, "store_disk_full", "1 while the store's disk has no room for more.",
                        store_is_disk_full(server->store));
    sessions_write_metrics(server->sessions, out);
    write_process(out);
}
