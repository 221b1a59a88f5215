// Keeps a tick's work within bounds. Failure is sticky: loops stop early once there is one, and the
// caller looks at `failed` in the end.
#pragma once

#include "core/base/halt.h"
#include "core/base/limits.h"

typedef struct Effort {
    const Limits *limits;
    const Halt *halt; // May be NULL.
    Error *err;       // Gets the first failure.
    int64_t unpolled; // Steps since the halt was last polled.
    int64_t pairs;    // Candidate pairs so far.
    bool failed;
} Effort;

// Each of these returns whether the work may go on.

bool effort_poll(Effort *effort);
// Whether `count` more candidate pairs would be within the limit.
bool effort_allows_pairs(Effort *effort, int64_t count);
bool effort_no_memory(Effort *effort);

// A step is a few nanoseconds of work.
static inline bool effort_spend(Effort *effort, int64_t steps) {
    enum { STEPS_PER_POLL = 1 << 15 };
    effort->unpolled += steps;
    return effort->unpolled < STEPS_PER_POLL ? !effort->failed : effort_poll(effort);
}

static inline bool effort_spend_pairs(Effort *effort, int64_t count) {
    effort->pairs += count;
    return effort_allows_pairs(effort, 0);
}
