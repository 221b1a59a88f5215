// GET /metrics: what the daemon does, in Prometheus's text format.
#include "api/files/file_cache.h"
#include "core/base/memory.h"
#include "core/base/system/cpu.h"
#include "core/base/system/version.h"
#include "server/base/log.h"
#include "server/base/prometheus.h"
#include "server/documents/library.h"
#include "server/outputs/outputs.h"
#include "server/routes/table.h"
#include "server/sessions/sessions.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void write_load(const MetricsContext *uses, Buffer *out) {
    metrics_write_gauge(out, "pool_waiting_tasks", "Pieces of work that wait for a thread.",
                        (double)pool_waiting(uses->outputs->pools->compute));
    metrics_write_gauge(out, "pool_threads", "Threads that simulate, draw and encode.",
                        pool_threads(uses->outputs->pools->compute));
    metrics_write_gauge(out, "outputs", "Frames, states and streams that are being made.",
                        (double)uses->outputs->feed_count);
}

static void write_caches(const MetricsContext *uses, Buffer *out) {
    static const char *const LABELS[] = {"cache=\"frames\"", "cache=\"documents\"",
                                         "cache=\"files\""};
    LruStats frames = uses->outputs->frames.finished.stats;
    LruStats documents = document_cache_stats(&uses->library->documents);
    LruStats files = file_cache_stats(uses->library->files);
#define OF_EACH(member) \
    { frames.member, documents.member, files.member }
    const struct {
        const char *name, *type, *help;
        uint64_t values[COUNT_OF(LABELS)];
    } rows[] = {
        {"cache_hits_total", "counter", "Finds in a cache.", OF_EACH(hits)},
        {"cache_misses_total", "counter", "Misses of a cache.", OF_EACH(misses)},
        {"cache_entries", "gauge", "Entries in a cache.", OF_EACH(count)},
        {"cache_bytes", "gauge", "Memory that a cache holds.", OF_EACH(bytes)},
    };
#undef OF_EACH
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        metrics_write_head(out, rows[i].name, rows[i].type, rows[i].help);
        for (size_t k = 0; k < COUNT_OF(LABELS); k++) {
            metrics_write_sample(out, rows[i].name, "", LABELS[k], (double)rows[i].values[k]);
        }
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

void service_metrics(Request *request) {
    const MetricsContext *uses = request->context;
    Buffer body = {0};
    http_write_metrics(request->http, &body);
    write_load(uses, &body);
    write_caches(uses, &body);
    metrics_write_gauge(&body, "store_reachable", "1 if the store answered when it was last asked.",
                        store_is_reachable(uses->store));
    metrics_write_gauge(&body, "store_disk_full", "1 while the store's disk has no room for more.",
                        store_is_disk_full(uses->store));
    sessions_write_metrics(uses->sessions, &body);
    write_process(&body);
    reply_buffer(request, 200, "text/plain; version=0.0.4; charset=utf-8", &body);
}
