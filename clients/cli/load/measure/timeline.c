#include "clients/cli/load/measure/timeline.h"

#include <math.h>
#include <string.h>

static uint64_t requests_in(const Slice *slice) {
    return slice->counts[OUTCOME_SUCCESS] + slice->counts[OUTCOME_REFUSAL] +
           slice->counts[OUTCOME_FAILURE];
}

// `later` follows `into` in time.
static void merge(Slice *into, const Slice *later) {
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        into->counts[outcome] += later->counts[outcome];
    }
    into->last_ns = requests_in(later) ? later->last_ns : into->last_ns;
    histogram_merge(&into->successes, &later->successes);
}

static void widen(LoadTimeline *timeline) {
    Slice *slices = timeline->slices;
    for (size_t i = 0; i < TIMELINE_SLICES / 2; i++) {
        merge(&slices[2 * i], &slices[2 * i + 1]);
        memmove(&slices[i], &slices[2 * i], sizeof(Slice));
    }
    memset(&slices[TIMELINE_SLICES / 2], 0, TIMELINE_SLICES / 2 * sizeof(Slice));
    timeline->slice_ns *= 2;
}

void timeline_add(LoadTimeline *timeline, Outcome outcome, int64_t at_ns, int64_t latency_ns) {
    while (at_ns / timeline->slice_ns >= TIMELINE_SLICES) {
        widen(timeline);
    }
    Slice *slice = &timeline->slices[at_ns / timeline->slice_ns];
    slice->counts[outcome]++;
    slice->last_ns = at_ns > slice->last_ns ? at_ns : slice->last_ns;
    if (outcome == OUTCOME_SUCCESS) {
        histogram_add(&slice->successes, latency_ns);
    }
}

bool timeline_next(const LoadTimeline *timeline, uint64_t least, RunStretch *stretch) {
    uint64_t left = 0;
    for (int i = stretch->next_slice; i < TIMELINE_SLICES; i++) {
        left += requests_in(&timeline->slices[i]);
    }
    stretch->from_ns = stretch->next_slice ? stretch->sum.last_ns : timeline->origin_ns;
    memset(&stretch->sum, 0, sizeof stretch->sum);
    // The last stretch also takes what would be too few for another.
    while (left && (requests_in(&stretch->sum) < least || left < least)) {
        const Slice *slice = &timeline->slices[stretch->next_slice++];
        merge(&stretch->sum, slice);
        left -= requests_in(slice);
    }
    return requests_in(&stretch->sum) > 0;
}

double stretch_rate(const RunStretch *stretch, Outcome outcome) {
    int64_t ns = stretch->sum.last_ns - stretch->from_ns;
    return ns > 0 ? (double)stretch->sum.counts[outcome] * 1e9 / (double)ns : NAN;
}
