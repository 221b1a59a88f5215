#include "server/base/prometheus.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

static const double BUCKET_SECONDS[HISTOGRAM_BUCKETS] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30};

void duration_histogram_add(DurationHistogram *histogram, int64_t ns) {
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS && (double)ns > BUCKET_SECONDS[bucket] * 1e9) {
        bucket++;
    }
    atomic_fetch_add_explicit(&histogram->counts[bucket], 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&histogram->sum_ns, ns > 0 ? (uint64_t)ns : 0, memory_order_relaxed);
}

void metrics_write_head(Buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP flipbook_%s %s\n# TYPE flipbook_%s %s\n", name, help, name, type);
}

void metrics_write_sample(Buffer *out, const char *name, const char *suffix, const char *labels,
                          double value) {
    buffer_printf(out, *labels ? "flipbook_%s%s{%s} %.15g\n" : "flipbook_%s%s%s %.15g\n", name,
                  suffix, labels, value);
}

void metrics_write_gauge(Buffer *out, const char *name, const char *help, double value) {
    metrics_write_head(out, name, "gauge", help);
    metrics_write_sample(out, name, "", "", value);
}

void metrics_write_counter(Buffer *out, const char *name, const char *help, double value) {
    metrics_write_head(out, name, "counter", help);
    metrics_write_sample(out, name, "", "", value);
}

void metrics_write_buckets(Buffer *out, const char *name, const char *labels,
                           const DurationHistogram *histogram) {
    uint64_t count = 0;
    for (size_t i = 0; i <= HISTOGRAM_BUCKETS; i++) {
        char bound[16] = "+Inf";
        if (i < HISTOGRAM_BUCKETS) {
            snprintf(bound, sizeof bound, "%g", BUCKET_SECONDS[i]);
        }
        count += histogram->counts[i];
        buffer_printf(out, "flipbook_%s_bucket{%s%sle=\"%s\"} %" PRIu64 "\n", name, labels,
                      *labels ? "," : "", bound, count);
    }
    metrics_write_sample(out, name, "_sum", labels, (double)histogram->sum_ns / 1e9);
    metrics_write_sample(out, name, "_count", labels, (double)count);
}

void metrics_write_histogram(Buffer *out, const char *name, const char *help,
                             const DurationHistogram *histogram) {
    metrics_write_head(out, name, "histogram", help);
    metrics_write_buckets(out, name, "", histogram);
}
