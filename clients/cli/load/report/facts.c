#include "clients/cli/load/report/facts.h"

#include <inttypes.h>

const Percentile PERCENTILES[PERCENTILE_COUNT] = {{"p50", 50}, {"p75", 75},     {"p90", 90},
                                                  {"p99", 99}, {"p99.9", 99.9}, {"max", 100}};

typedef struct Facts {
    FactWriter *write;
    Buffer *out;
    Buffer text; // Of the next fact.
} Facts;

static void end_fact(Facts *facts, const char *label) {
    facts->write(label, buffer_string(&facts->text), facts->out);
    facts->out->failed |= facts->text.failed;
    buffer_free(&facts->text);
}

#define ADD_FACT(facts, label, ...) \
    (buffer_printf(&(facts)->text, __VA_ARGS__), end_fact(facts, label))

static const char *plural(uint64_t count, const char *ending) {
    return count == 1 ? "" : ending;
}

void facts_write_server(const LoadPlan *plan, Buffer *out) {
    const char *url = plan->is_url ? plan->subject : plan->server;
    const char *scheme_end = strstr(url, "://"), *rest = scheme_end ? scheme_end + 3 : url;
    const char *user_end = memrchr(rest, '@', strcspn(rest, "/?"));
    buffer_add(out, url, (size_t)(rest - url));
    for (rest = user_end ? user_end + 1 : rest; *rest;) {
        size_t size = 1 + strcspn(rest + 1, "?&");
        bool is_secret = strncmp(rest + 1, "sig=", 4) == 0;
        buffer_printf(out, "%.*s%s", is_secret ? 5 : (int)size, rest, is_secret ? "…" : "");
        rest += size;
    }
}

static void add_load(const Report *report, Facts *facts) {
    const LoadPlan *plan = report->plan;
    const Tally *tally = report->tally;
    if (plan->mode == LOAD_PLAYERS) {
        uint32_t bots = report->cast->players.count;
        ADD_FACT(facts, "load",
                 "%" PRIu64 " match%s of %u bot%s, each with %g inputs a second, for %.1f s",
                 tally->players.matches, plural(tally->players.matches, "es"), bots,
                 plural(bots, "s"), plan->rate, tally->seconds);
        cast_describe(report->cast, &facts->text);
        end_fact(facts, "bots");
        ADD_FACT(facts, "sockets", "a rollback window of %g ms, with %g%% of inputs late%s",
                 plan->rollback, plan->late, plan->compress ? "; compression offered" : "");
        return;
    }
    if (isnan(tally->rate)) {
        buffer_add_string(&facts->text, "a closed loop");
    } else {
        buffer_printf(&facts->text, "%.1f requests a second", tally->rate);
    }
    ADD_FACT(facts, "load", " on %" PRId64 " connection%s, for %.1f s", plan->connections,
             plural((uint64_t)plan->connections, "s"), tally->seconds);
    ADD_FACT(facts, "caching", "%s",
             plan->cache   ? "the server may answer from its cache"
             : plan->reuse ? "no cached answers, but unchanged parts of frames may be reused"
                           : "none: everything is made afresh");
}

static void add_parameters(const LoadPlan *plan, Facts *facts) {
    ARRAY_EACH(param, &plan->params) {
        ADD_FACT(facts, "parameter", "%s=%s", param->name,
                 strcmp(param->name, "sig") == 0 ? "…" : param->value);
    }
    if (plan->span) {
        ADD_FACT(facts, "ticks", "0 to %" PRId64 " in turn", plan->span - 1);
    }
    ARRAY_EACH(flag, &plan->vary) {
        ADD_FACT(facts, "vary", "%s", *flag);
    }
    if (plan->variation.rows.ends.count) {
        ADD_FACT(facts, "rows", "%u", plan->variation.rows.ends.count);
    }
    ARRAY_EACH(flag, &plan->files) {
        ADD_FACT(facts, "file", "%s", *flag);
    }
    ARRAY_EACH(header, &plan->headers) {
        ADD_FACT(facts, "header", "%.*s", (int)strcspn(*header, ":"), *header);
    }
    if (plan->mode == LOAD_SESSION || plan->join) {
        ADD_FACT(facts, plan->join ? "join" : "step", "%s", plan->join ? plan->join : plan->step);
    }
}

void facts_of_test(const Report *report, FactWriter *write, Buffer *out) {
    Facts *facts = &(Facts){write, .out = out};
    const LoadPlan *plan = report->plan;
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", gmtime_r(&report->began, &(struct tm){0}));
    ADD_FACT(facts, "date", "%s", date);
    facts_write_server(plan, &facts->text);
    end_fact(facts, "server");
    if (!plan->is_url) {
        ADD_FACT(facts, "document", "%s, %s", plan->subject,
                 plan->post ? "posted with each request" : "stored");
        ADD_FACT(facts, "mode", "%s", LOAD_MODES[plan->mode].name);
    }
    add_load(report, facts);
    add_parameters(plan, facts);
    if (!isnan(plan->max_p99)) {
        ADD_FACT(facts, "to pass", "p99 within %g ms, and at most %g%% errors", plan->max_p99,
                 plan->max_errors);
    } else if (!isnan(plan->max_errors)) {
        ADD_FACT(facts, "to pass", "at most %g%% errors", plan->max_errors);
    }
}

static void add_players(const Tally *tally, Facts *facts) {
    const MatchTally *players = &tally->players;
    double clients = (double)players->clients;
    ADD_FACT(facts, "a client",
             "%.1f states and %.1f kB a second; the busiest got %.1f kB a second",
             facts_per_second(tally, players->states) / clients,
             facts_per_second(tally, tally->bytes) / clients / 1e3,
             facts_per_second(tally, players->most_bytes) / 1e3);
    ADD_FACT(facts, "rollbacks",
             "%" PRIu64 ", of which a client saw %.1f a second; %" PRIu64
             " inputs were too late for one",
             players->rollbacks, facts_per_second(tally, players->rewound_states) / clients,
             players->too_late);
}

static void add_answers(const Tally *tally, Facts *facts) {
    ADD_FACT(facts, "received", "%.2f MB, %.2f MB a second; %" PRIu64 " cache hits",
             (double)tally->bytes / 1e6, facts_per_second(tally, tally->bytes) / 1e6,
             tally->cache_hits);
    if (tally->frames) {
        ADD_FACT(facts, tally->plan->mode == LOAD_MOVIE ? "movies" : "frames",
                 "%" PRIu64 "; of %" PRIu64 " checked, %" PRIu64 " broken", tally->frames,
                 tally->decoded, tally->undecodable);
    }
    if (tally->bands) {
        ADD_FACT(facts, "reused", "%.1f%% of %" PRIu64 " bands",
                 100 * (double)tally->reused_bands / (double)tally->bands, tally->bands);
    }
    if (tally->timed) {
        for (int stage = 0; stage < TALLY_STAGES; stage++) {
            buffer_printf(&facts->text, "%s %s %.3f",
                          stage ? "," : "mean ms:", TALLY_STAGE_NAMES[stage],
                          tally->stage_ms[stage] / (double)tally->timed);
        }
        end_fact(facts, "stages");
    }
    if (tally->waited) {
        ADD_FACT(facts, "waited", "%" PRIu64 " requests found all --connections busy",
                 tally->waited);
    }
}

void facts_of_run(const Report *report, FactWriter *write, Buffer *out) {
    Facts *facts = &(Facts){write, .out = out};
    const Tally *tally = report->tally;
    for (const Cause *cause = tally->causes; cause < tally->causes + TALLY_CAUSES && cause->count;
         cause++) {
        ADD_FACT(facts, "errors", "%" PRIu64 " x %s", cause->count, cause->text);
    }
    if (*tally->first_problem) {
        ADD_FACT(facts, "the first", "%s", tally->first_problem);
    }
    (report->plan->mode == LOAD_PLAYERS ? add_players : add_answers)(tally, facts);
    buffer_printf(&facts->text, "%.0f%% of a core",
                  tally->seconds > 0 ? 100 * tally->cpu_seconds / tally->seconds : 0);
    if (tally->lateness.count) {
        buffer_printf(&facts->text, ", and at most %.2f ms late",
                      histogram_ms(&tally->lateness, 100));
    }
    ADD_FACT(facts, "tester", "%s",
             tally_blames_tester(tally) ? ": it may be the limit, and not the server" : "");
}

static void write_ramp_verdict(const Report *report, Buffer *out) {
    const LoadPlan *plan = report->plan;
    const RampRun *limit = NULL; // The lowest that failed.
    for (const RampRun *run = report->runs; run < report->runs + report->run_count; run++) {
        limit = !run->passed && (!limit || run->load < limit->load) ? run : limit;
    }
    const char *bound =
        !limit || limit->blames_tester || report->was_interrupted ? "at least " : "";
    uint64_t matches = report->tally->players.matches;
    if (plan->mode == LOAD_PLAYERS) {
        buffer_printf(out,
                      "The server holds %s%" PRIu64 " match%s (%" PRIu64
                      " player%s) with p99 within %g ms.",
                      bound, matches, plural(matches, "es"), report->tally->players.clients,
                      plural(report->tally->players.clients, "s"), plan->max_p99);
    } else {
        buffer_printf(out, "The highest rate with p99 within %g ms is %s%.1f a second.",
                      plan->max_p99, bound, report->tally->rate);
    }
    if (limit) {
        buffer_printf(out, " At %g, %s%s.", round(limit->load * 10) / 10, limit->why,
                      limit->blames_tester ? ", but the tester could not keep up itself" : "");
    }
}

void facts_write_verdict(Report *report) {
    Buffer *out = &report->verdict;
    const Tally *tally = report->tally;
    const LatencyHistogram *successes = &tally->latency[OUTCOME_SUCCESS];
    if (!report->passed) {
        buffer_printf(out, "FAILED: %s.", buffer_string(&report->why));
    } else if (report->plan->ramp) {
        write_ramp_verdict(report, out);
    } else {
        bool has_p99 = histogram_supports(successes, 99);
        bool is_judged = !isnan(report->plan->max_errors);
        buffer_printf(out, "%s%" PRIu64 " of %" PRIu64 " succeeded, and %s %.2f ms.%s",
                      is_judged ? "PASSED: " : "", successes->count, tally_requests(tally),
                      has_p99 ? "p99 is" : "the slowest took", histogram_ms(successes, 99),
                      is_judged ? "" : " No threshold was set.");
    }
    if (report->was_interrupted) {
        buffer_add_string(out, " The test was interrupted.");
    }
    // A slow tester can only make a threshold harder to meet.
    if (tally_blames_tester(tally) && (!report->passed || isnan(report->plan->max_p99))) {
        buffer_add_string(out, " The tester may have been the limit.");
    }
}

size_t facts_latency_rows(const Tally *tally, LatencyRow rows[LATENCY_ROWS_MAX]) {
    size_t count = 0;
    for (; count < OUTCOME_COUNT; count++) {
        rows[count] = (LatencyRow){OUTCOME_NAMES[count], &tally->latency[count]};
    }
    if (tally->plan->mode == LOAD_STREAM) {
        rows[count++] = (LatencyRow){"gaps", &tally->gaps};
    } else if (tally->plan->mode == LOAD_PLAYERS) {
        rows[count++] = (LatencyRow){"tick lag", &tally->players.tick_lag};
    }
    return count;
}

const char *facts_latency_note(const LoadPlan *plan) {
    return plan->mode == LOAD_STREAM ? "Times are in ms, to a stream's first frame."
           : plan->mode == LOAD_PLAYERS
               ? "Times are in ms, from an input to the state that shows it."
               : "Times are in ms.";
}
