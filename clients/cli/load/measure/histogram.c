#include "clients/cli/load/measure/histogram.h"

#include <math.h>

enum { STEPS = 1 << HISTOGRAM_STEP_BITS };

// Like a small float: each doubling is split into STEPS buckets.
static int bucket_of(uint64_t us) {
    int shift = us < 2 * STEPS ? 0 : 63 - __builtin_clzll(us) - HISTOGRAM_STEP_BITS;
    int bucket = shift * STEPS + (int)(us >> shift);
    return bucket < HISTOGRAM_BUCKETS ? bucket : HISTOGRAM_BUCKETS - 1;
}

static double middle_us(int bucket) {
    int shift = bucket < 2 * STEPS ? 0 : bucket / STEPS - 1;
    return ldexp(bucket - shift * STEPS + 0.5, shift);
}

void histogram_add(LatencyHistogram *histogram, int64_t ns) {
    histogram->buckets[bucket_of(ns > 0 ? (uint64_t)ns / 1000 : 0)]++;
    histogram->count++;
    histogram->max_ns = ns > histogram->max_ns ? ns : histogram->max_ns;
}

void histogram_merge(LatencyHistogram *into, const LatencyHistogram *other) {
    for (int i = 0; other->count && i < HISTOGRAM_BUCKETS; i++) {
        into->buckets[i] += other->buckets[i];
    }
    into->count += other->count;
    into->max_ns = other->max_ns > into->max_ns ? other->max_ns : into->max_ns;
}

bool histogram_supports(const LatencyHistogram *histogram, double percent) {
    return percent == 100 ? histogram->count > 0
                          : (double)histogram->count * (100 - percent) > 100 - 1e-6;
}

double histogram_ms(const LatencyHistogram *histogram, double percent) {
    if (!histogram->count) {
        return NAN;
    }
    // Less a little, or 99.9% of 1,000 would round up to the 1,000th.
    double rank = fmax(1, ceil(percent * (double)histogram->count / 100 - 1e-6));
    double max_ms = (double)histogram->max_ns / 1e6;
    if (rank >= (double)histogram->count) {
        return max_ms;
    }
    int bucket = 0;
    for (uint64_t seen = histogram->buckets[0]; (double)seen < rank;) {
        seen += histogram->buckets[++bucket];
    }
    return fmin(middle_us(bucket) / 1000, max_ms);
}
