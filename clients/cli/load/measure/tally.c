#include "clients/cli/load/measure/tally.h"

#include "api/json/fields.h"
#include "api/json/parse.h"
#include "core/base/memory.h"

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

Tally *tally_create(const LoadPlan *plan, double rate) {
    Tally *tally = MEM_NEW(Tally);
    if (tally) {
        tally->plan = plan;
        tally->rate = rate;
        tally->duration =
            fmin(plan->duration, plan->requests ? (double)plan->requests / rate : NAN);
        double reach = isinf(tally->duration) ? 0.1 : fmin(tally->duration, 1e6);
        tally->timeline.slice_ns = llround(reach * 1e9 / TIMELINE_SLICES) + 1;
        tally->timeline.origin_ns = isnan(rate) ? 0 : llround(-1e9 / rate);
    }
    return tally;
}

void tally_add(Tally *tally, Outcome outcome, int64_t at_ns, int64_t latency_ns,
               const char *cause) {
    timeline_add(&tally->timeline, outcome, at_ns, latency_ns);
    histogram_add(&tally->latency[outcome], latency_ns);
    if (outcome == OUTCOME_SUCCESS) {
        tally->slow += (double)latency_ns > tally->plan->max_p99 * 1e6;
    } else {
        add_cause(tally, cause);
    }
}

void tally_note_problem(Tally *tally, const char *json, size_t size) {
    Arena arena = {0};
    Value problem;
    Error ignored;
    if (size && !*tally->first_problem &&
        json_parse(json, size, &LIMITS_DEFAULT, &arena, &problem, &ignored)) {
        const Value *inner = value_get(&problem, "error"); // As a socket wraps it.
        snprintf(tally->first_problem, sizeof tally->first_problem, "%s",
                 field_text(inner ? inner : &problem, "detail"));
    }
    arena_free(&arena);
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

// Too few for a p99 are held to the limit by their slowest.
static bool is_over(const LatencyHistogram *histogram, const char *what, double max_p99,
                    Buffer *why) {
    double p99 = histogram_ms(histogram, 99);
    if (!(p99 > max_p99)) {
        return false;
    }
    if (histogram_supports(histogram, 99)) {
        buffer_printf(why, "%sp99 is %.2f ms, over %g ms", what, p99, max_p99);
    } else {
        buffer_printf(why, "%sthe slowest of %" PRIu64 " took %.2f ms, over %g ms", what,
                      histogram->count, p99, max_p99);
    }
    return true;
}

bool tally_passes(const Tally *tally, Buffer *why) {
    const LoadPlan *plan = tally->plan;
    const LatencyHistogram *successes = &tally->latency[OUTCOME_SUCCESS];
    double requests = (double)tally_requests(tally);
    double errors = 100 * (requests - (double)successes->count) / requests;
    buffer_clear(why);
    if (*tally->players.setup_failure) {
        buffer_add_string(why, tally->players.setup_failure);
    } else if (tally->players.lost_sockets) {
        buffer_printf(why, "%" PRIu64 " of the sockets were closed", tally->players.lost_sockets);
    } else if (!successes->count) {
        buffer_add_string(why, plan->mode == LOAD_PLAYERS ? "no state showed an input"
                                                          : "no request succeeded");
    } else if (tally->undecodable) {
        buffer_printf(why, "%" PRIu64 " of the sampled frames are broken", tally->undecodable);
    } else if (errors > plan->max_errors) {
        buffer_printf(why, "%.3g%% were refused or failed, over %g%%", errors, plan->max_errors);
    } else {
        return !is_over(successes, "", plan->max_p99, why) &&
               !is_over(&tally->players.tick_lag, "in tick lag, ", plan->max_p99, why);
    }
    return false;
}

bool tally_cannot_pass(const Tally *tally) {
    double hundredth = ceil(tally->rate * tally->duration) / 100;
    uint64_t lost = tally_requests(tally) - tally->latency[OUTCOME_SUCCESS].count;
    return (double)tally->slow > hundredth || (double)lost > hundredth * tally->plan->max_errors ||
           tally->players.lost_sockets;
}

bool tally_blames_tester(const Tally *tally) {
    double late_ms = histogram_ms(&tally->lateness, 99);
    return tally->players.lacks_files || tally->cpu_seconds > 0.9 * tally->seconds ||
           (late_ms > 1 && late_ms > histogram_ms(&tally->latency[OUTCOME_SUCCESS], 99) / 4);
}
