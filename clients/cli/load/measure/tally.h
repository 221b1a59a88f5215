// What one run measured, and whether that is good enough. A bot's input counts as a request, and
// the first state that shows it as its answer.
#pragma once

#include "clients/cli/load/measure/timeline.h"
#include "clients/cli/load/plan.h"

enum { TALLY_STAGES = 4, TALLY_CAUSES = 16 };

extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];
extern const char *const TALLY_STAGE_NAMES[TALLY_STAGES]; // Those of Server-Timing.

// Why requests were refused or failed.
typedef struct Cause {
    char text[80];
    uint64_t count;
} Cause;

typedef struct MatchTally {
    uint64_t matches, clients;
    LatencyHistogram tick_lag; // Of each state: how long after its tick was due it came.
    uint64_t states, rewound_states;
    uint64_t rollbacks;  // Inputs for which the server went back,
    uint64_t too_late;   // and those for which it would have had to go too far.
    uint64_t most_bytes; // That one client received.
    uint64_t lost_sockets;
    bool lacks_files;        // The tester may not open so many sockets.
    char setup_failure[256]; // Why the matches could not all be started, or "".
} MatchTally;

typedef struct Tally {
    const LoadPlan *plan;
    double rate;                 // As offered; NAN in a closed loop.
    double duration;             // As planned, in seconds; INFINITY if that is not known.
    double seconds, cpu_seconds; // As taken, by the tester.
    // From when a request was due; for a stream, to its first frame.
    LatencyHistogram latency[OUTCOME_COUNT];
    LatencyHistogram gaps;     // Between the frames of a stream.
    LatencyHistogram lateness; // The tester's own: from when it could send a request until it did.
    uint64_t waited;           // Requests that found no free connection.
    uint64_t slow;             // Successes over --max-p99.
    uint64_t bytes, frames, cache_hits, bands, reused_bands;
    uint64_t timed; // Successes that had a Server-Timing.
    double stage_ms[TALLY_STAGES];
    uint64_t decoded, undecodable;
    Cause causes[TALLY_CAUSES];
    char first_problem[256]; // What the server said of the first request that it refused, or "".
    MatchTally players;
    LoadTimeline timeline;
} Tally;

// Borrows `plan`. For mem_free; NULL when memory runs out.
Tally *tally_create(const LoadPlan *plan, double rate);
// `at_ns` is its place in the timeline. `cause` is NULL for a success.
void tally_add(Tally *tally, Outcome outcome, int64_t at_ns, int64_t latency_ns, const char *cause);
void tally_add_timing(Tally *tally, const char *header);
void tally_note_problem(Tally *tally, const char *json, size_t size);
uint64_t tally_requests(const Tally *tally);

// Whether the run is good, and within the plan's thresholds. If not, `why` gets the reason.
bool tally_passes(const Tally *tally, Buffer *why);
bool tally_cannot_pass(const Tally *tally); // Whatever the rest of a run at a rate brings.
// Whether the figures may be the tester's own: it was short of CPU time, or late.
bool tally_blames_tester(const Tally *tally);
