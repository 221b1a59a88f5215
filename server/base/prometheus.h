// Prometheus's text format. A `name` follows "flipbook_"; a counter's ends in "_total", and a
// histogram's in "_seconds".
#pragma once

#include "core/base/buffer.h"

enum { HISTOGRAM_BUCKETS = 14 };

// Of durations. Zero is empty, and any thread may add to it.
typedef struct DurationHistogram {
    _Atomic uint64_t counts[HISTOGRAM_BUCKETS + 1];
    _Atomic uint64_t sum_ns;
} DurationHistogram;

void duration_histogram_add(DurationHistogram *histogram, int64_t ns);

void metrics_write_gauge(Buffer *out, const char *name, const char *help, double value);
void metrics_write_counter(Buffer *out, const char *name, const char *help, double value);
void metrics_write_histogram(Buffer *out, const char *name, const char *help,
                             const DurationHistogram *histogram);

// For a metric with labels: its head, and then a sample or the buckets for each set of them.
void metrics_write_head(Buffer *out, const char *name, const char *type, const char *help);
void metrics_write_sample(Buffer *out, const char *name, const char *suffix, const char *labels,
                          double value);
void metrics_write_buckets(Buffer *out, const char *name, const char *labels,
                           const DurationHistogram *histogram);
