// A run's outcomes and latencies over time, in constant memory however long it lasts.
#pragma once

#include "clients/cli/load/measure/histogram.h"

typedef enum Outcome { OUTCOME_SUCCESS, OUTCOME_REFUSAL, OUTCOME_FAILURE, OUTCOME_COUNT } Outcome;

enum { TIMELINE_SLICES = 64 };

typedef struct Slice {
    uint64_t counts[OUTCOME_COUNT];
    int64_t last_ns; // The time of its last request.
    LatencyHistogram successes;
} Slice;

// Times count from the start of the run. The owner sets the first two, and leaves the rest zero.
typedef struct LoadTimeline {
    int64_t slice_ns;  // It doubles whenever the slices no longer reach.
    int64_t origin_ns; // Where a request before the first would have been.
    Slice slices[TIMELINE_SLICES];
} LoadTimeline;

// Some slices together. It reaches from the last request before them to the last of their own, and
// not between round times: so evenly spaced requests have the same rate in every stretch.
typedef struct RunStretch {
    int64_t from_ns;
    Slice sum;
    int next_slice;
} RunStretch;

void timeline_add(LoadTimeline *timeline, Outcome outcome, int64_t at_ns, int64_t latency_ns);
// Moves `stretch`, which starts as zero, on to the next one of at least `least` requests. False at
// the end.
bool timeline_next(const LoadTimeline *timeline, uint64_t least, RunStretch *stretch);
double stretch_rate(const RunStretch *stretch, Outcome outcome); // A second.
