// The pace `realtime`: when an item is due, and which are skipped. Plain arithmetic.
#pragma once

#include "api/params/range.h"

typedef struct Pacer {
    double tick_rate;
    // Follows the clock from `start_tick` at `start_ns`. If not, it follows a session.
    bool is_clocked;
    bool has_start; // The next two are set.
    int64_t start_tick, start_ns;
    double slack_ms; // How late an item may be before it is skipped.
} Pacer;

static inline void pacer_start(Pacer *pacer, int64_t tick, int64_t at_ns) {
    pacer->has_start = true;
    pacer->start_tick = tick;
    pacer->start_ns = at_ns;
}

typedef struct Due {
    int64_t first, last; // The items to make now: none if `last` is the lower.
    int64_t at_ns;       // Then, when the first is due.
} Due;

// `item` is the next that has not been made. `latest` is a session's newest tick, or INT64_MAX.
// The range's last item is never skipped.
Due pacer_due(const Pacer *pacer, const Range *range, int64_t item, int64_t latest, int64_t now_ns);
