// The report for programs. Times are in milliseconds.
#include "api/json/write.h"
#include "clients/cli/load/report/facts.h"

static void write_rounded(Buffer *out, const char *key, double number) {
    json_member_number(out, key, round(number * 1000) / 1000);
}

static void write_histogram(Buffer *out, const char *key, const LatencyHistogram *histogram,
                            const Tally *tally) {
    json_member_object(out, key);
    write_rounded(out, "count", (double)histogram->count);
    write_rounded(out, "perSecond", facts_per_second(tally, histogram->count));
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        write_rounded(out, PERCENTILES[i].name, histogram_ms(histogram, PERCENTILES[i].percent));
    }
    json_end_object(out);
}

static void write_players(const Tally *tally, Buffer *out) {
    const MatchTally *players = &tally->players;
    double clients = (double)players->clients;
    json_member_object(out, "players");
    write_rounded(out, "matches", (double)players->matches);
    write_rounded(out, "clients", clients);
    write_histogram(out, "tickLag", &players->tick_lag, tally);
    write_rounded(out, "rollbacks", (double)players->rollbacks);
    write_rounded(out, "tooLate", (double)players->too_late);
    write_rounded(out, "lostSockets", (double)players->lost_sockets);
    json_member_object(out, "clientPerSecond");
    write_rounded(out, "states", facts_per_second(tally, players->states) / clients);
    write_rounded(out, "rollbacks", facts_per_second(tally, players->rewound_states) / clients);
    write_rounded(out, "bytes", facts_per_second(tally, tally->bytes) / clients);
    write_rounded(out, "mostBytes", facts_per_second(tally, players->most_bytes));
    json_end_objects(out, 2);
}

static void write_tally(const Tally *tally, Buffer *out) {
    write_rounded(out, "rate", tally->rate);
    write_rounded(out, "seconds", tally->seconds);
    write_rounded(out, "testerCpuSeconds", tally->cpu_seconds);
    write_histogram(out, "testerLateness", &tally->lateness, tally);
    json_member_bool(out, "testerLimited", tally_blames_tester(tally));
    write_rounded(out, "waited", (double)tally->waited);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        write_histogram(out, OUTCOME_NAMES[outcome], &tally->latency[outcome], tally);
    }
    write_histogram(out, "gaps", &tally->gaps, tally);
    write_rounded(out, "bytes", (double)tally->bytes);
    write_rounded(out, "cacheHits", (double)tally->cache_hits);
    write_rounded(out, "bands", (double)tally->bands);
    write_rounded(out, "reusedBands", (double)tally->reused_bands);
    write_rounded(out, "frames", (double)tally->frames);
    write_rounded(out, "decoded", (double)tally->decoded);
    write_rounded(out, "broken", (double)tally->undecodable);
    json_member_object(out, "serverTiming");
    for (int stage = 0; stage < TALLY_STAGES && tally->timed; stage++) {
        write_rounded(out, TALLY_STAGE_NAMES[stage], tally->stage_ms[stage] / (double)tally->timed);
    }
    json_end_object(out);
    json_member_object(out, "errors");
    for (int i = 0; i < TALLY_CAUSES && tally->causes[i].count; i++) {
        write_rounded(out, tally->causes[i].text, (double)tally->causes[i].count);
    }
    json_end_object(out);
}

void report_json(Report *report, Buffer *out) {
    json_begin_object(out);
    json_member_bool(out, "passed", report->passed);
    if (!report->passed) {
        json_member_string(out, "reason", buffer_string(&report->why));
    }
    json_member_string(out, "verdict", buffer_string(&report->verdict));
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&report->began, &(struct tm){0}));
    json_member_string(out, "date", date);
    Buffer server = {0};
    facts_write_server(report->plan, &server);
    json_member_string(out, "server", buffer_string(&server));
    out->failed |= server.failed;
    buffer_free(&server);
    json_member_string(out, "mode", LOAD_MODES[report->plan->mode].name);
    bool has_players = report->plan->mode == LOAD_PLAYERS;
    if (has_players) {
        write_players(report->tally, out);
    } else {
        write_rounded(out, "connections", (double)report->plan->connections);
    }
    write_tally(report->tally, out);
    json_member_list(out, "ramp");
    for (size_t i = 0; i < report->run_count; i++) {
        json_item_object(out);
        write_rounded(out, has_players ? "matches" : "rate", report->runs[i].load);
        write_rounded(out, "p99", report->runs[i].p99_ms);
        json_member_bool(out, "passed", report->runs[i].passed);
        json_end_object(out);
    }
    json_end_list(out);
    json_end_line(out);
}
