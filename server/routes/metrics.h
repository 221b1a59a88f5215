// Counts what the daemon does, and writes it in Prometheus's text format. For the I/O thread.
#pragma once

#include "server/base/prometheus.h"
#include "server/http/request.h"

typedef struct Metrics Metrics;

Metrics *metrics_create(void); // NULL when memory runs out.
void metrics_destroy(Metrics *metrics);
// `route` is NULL for a request that matched none, and `ns` negative for a stream or a socket.
void metrics_count_request(Metrics *metrics, const Route *route, int status, int64_t ns);
void metrics_count_timing(Metrics *metrics, const Timing *timing);
void metrics_write(const Server *server, Buffer *out);
