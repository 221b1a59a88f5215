// Counts what the daemon does, and writes it in Prometheus's text format. For the I/O thread.
#pragma once

#include "server/http/request.h"

typedef struct Metrics Metrics;

enum { HISTOGRAM_BUCKETS = 14 };

// Of durations. Zero is empty, and any thread may add to it.
typedef struct Histogram {
    _Atomic uint64_t counts[HISTOGRAM_BUCKETS + 1];
    _Atomic uint64_t sum_ns;
} Histogram;

void histogram_add(Histogram *histogram, int64_t ns);

Metrics *metrics_create(void); // NULL when memory runs out.
void metrics_destroy(Metrics *metrics);
// `route` is NULL for a request that matched none, and `ns` negative for a stream or a socket.
void metrics_count_request(Metrics *metrics, const Route *route, int status, int64_t ns);
void metrics_count_timing(Metrics *metrics, const Timing *timing);
void metrics_write(const Server *server, Buffer *out);

// For the parts that keep figures of their own. `name` follows "flipbook_"; a counter's ends in
// "_total" and a histogram's in "_seconds".
void metrics_write_gauge(Buffer *out, const char *name, const char *help, double value);
void metrics_write_counter(Buffer *out, const char *name, const char *help, double value);
void metrics_write_histogram(Buffer *out, const char *name, const char *help,
                             const Histogram *histogram);
