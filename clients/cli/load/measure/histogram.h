// Durations from a microsecond to hours, each kept to within 0.4%, in constant memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HISTOGRAM_STEP_BITS = 7, HISTOGRAM_BUCKETS = 30 << HISTOGRAM_STEP_BITS };

// Zero is empty.
typedef struct LatencyHistogram {
    uint64_t count;
    int64_t max_ns;
    uint64_t buckets[HISTOGRAM_BUCKETS];
} LatencyHistogram;

void histogram_add(LatencyHistogram *histogram, int64_t ns);
void histogram_merge(LatencyHistogram *into, const LatencyHistogram *other);
// Whether there are enough durations for one to lie beyond that percentile: p99 takes 100.
bool histogram_supports(const LatencyHistogram *histogram, double percent);
// The least duration that `percent` of all do not exceed; NAN if there are none.
double histogram_ms(const LatencyHistogram *histogram, double percent);
