// What one run measured.
#pragma once

#include "clients/cli/load/histogram.h"
#include "core/base/buffer.h"

typedef enum Outcome { OUTCOME_SUCCESS, OUTCOME_REFUSAL, OUTCOME_FAILURE, OUTCOME_COUNT } Outcome;

enum { TALLY_STAGES = 4, TALLY_SLICES = 40, TALLY_CAUSES = 16 };

extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];
extern const char *const TALLY_STAGE_NAMES[TALLY_STAGES]; // Those of Server-Timing.

// The requests that were due in one part of the run.
typedef struct Slice {
    uint64_t counts[OUTCOME_COUNT];
    LatencyHistogram successes;
} Slice;

// Why requests were refused or failed.
typedef struct Cause {
    char text[80];
    uint64_t count;
} Cause;

typedef struct Tally {
    double rate;                 // As offered; NAN in a closed loop.
    double duration;             // As planned, in seconds.
    double seconds, cpu_seconds; // As taken, by the tester.
    LatencyHistogram
        latency[OUTCOME_COUNT]; // From when it was due; for a stream, to its first frame.
    LatencyHistogram gaps;      // Between the frames of a stream.
    uint64_t bytes, frames, cache_hits;
    uint64_t timed; // Successes that had a Server-Timing.
    double stage_ms[TALLY_STAGES];
    uint64_t decoded, undecodable;
    Cause causes[TALLY_CAUSES];
    Slice slices[TALLY_SLICES];
} Tally;

// `due_ns` counts from the start of the run. `cause` is NULL for a success.
void tally_add(Tally *tally, Outcome outcome, int64_t due_ns, int64_t latency_ns,
               const char *cause);
void tally_add_timing(Tally *tally, const char *header);
uint64_t tally_requests(const Tally *tally);
// Whether the run is good, and within thresholds that may be NAN. If not, `why` gets the reason.
bool tally_passes(const Tally *tally, double max_p99, double max_errors, Buffer *why);
