#include "clients/cli/load/tally.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"successes", "refusals", "failures"};
const char *const TALLY_STAGE_NAMES[TALLY_STAGES] = {"queue", "simulate", "render", "encode"};

static void add_cause(Tally *tally, const char *text) {
    Cause *cause = tally->causes, *last = &tally->causes[TALLY_CAUSES - 1];
    while (cause < last && cause->count &&
           strncmp(cause->text, text, sizeof cause->text - 1) != 0) {
        cause++;
    }
    if (!cause->count++) {
        snprintf(cause->text, sizeof cause->text, "%s", cause == last ? "others" : text);
    }
}

void tally_add(Tally *tally, Outcome outcome, int64_t due_ns, int64_t latency_ns,
               const char *cause) {
    double part = (double)due_ns / 1e9 / tally->duration;
    Slice *slice = &tally->slices[(int)fmin(part * TALLY_SLICES, TALLY_SLICES - 1)];
    slice->counts[outcome]++;
    histogram_add(&tally->latency[outcome], latency_ns);
    if (outcome == OUTCOME_SUCCESS) {
        histogram_add(&slice->successes, latency_ns);
    } else {
        add_cause(tally, cause);
    }
}

void tally_add_timing(Tally *tally, const char *header) {
    tally->timed++;
    for (int stage = 0; stage < TALLY_STAGES; stage++) {
        const char *entry = strstr(header, TALLY_STAGE_NAMES[stage]);
        const char *duration = entry ? memmem(entry, strcspn(entry, ","), "dur=", 4) : NULL;
        tally->stage_ms[stage] += duration ? strtod(duration + 4, NULL) : 0;
    }
}

uint64_t tally_requests(const Tally *tally) {
    uint64_t requests = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        requests += tally->latency[outcome].count;
    }
    return requests;
}

bool tally_passes(const Tally *tally, double max_p99, double max_errors, Buffer *why) {
    const LatencyHistogram *successes = &tally->latency[OUTCOME_SUCCESS];
    double requests = (double)tally_requests(tally);
    double errors = 100 * (requests - (double)successes->count) / requests;
    double p99 = histogram_ms(successes, 99);
    buffer_clear(why);
    if (!successes->count) {
        buffer_add_string(why, "no request succeeded");
    } else if (tally->undecodable) {
        buffer_printf(why, "%" PRIu64 " of the sampled frames are broken", tally->undecodable);
    } else if (errors > max_errors) {
        buffer_printf(why, "%.3g%% were refused or failed, over %g%%", errors, max_errors);
    } else if (p99 > max_p99) {
        buffer_printf(why, "p99 is %.2f ms, over %g ms", p99, max_p99);
    } else {
        return true;
    }
    return false;
}
