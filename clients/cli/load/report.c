#include "clients/cli/load/report.h"

#include "api/json/write.h"
#include "core/base/array.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *name;
    double percent;
} PERCENTILES[] = {{"p50", 50}, {"p75", 75},     {"p90", 90},
                   {"p99", 99}, {"p99.9", 99.9}, {"max", 100}};

static void text_row(const char *name, const LatencyHistogram *histogram, double seconds,
                     Buffer *out) {
    buffer_printf(out, "%-10s %9" PRIu64 " %9.1f", name, histogram->count,
                  (double)histogram->count / seconds);
    for (size_t i = 0; i < COUNT_OF(PERCENTILES) && histogram->count; i++) {
        buffer_printf(out, " %9.2f", histogram_ms(histogram, PERCENTILES[i].percent));
    }
    buffer_add_char(out, '\n');
}

static void text_table(const Report *report, Buffer *out) {
    const Tally *tally = report->tally;
    buffer_printf(out, "\n%-10s %9s %9s", "", "count", "a second");
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++) {
        buffer_printf(out, " %6s ms", PERCENTILES[i].name);
    }
    buffer_add_char(out, '\n');
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        text_row(OUTCOME_NAMES[outcome], &tally->latency[outcome], tally->seconds, out);
    }
    if (report->plan->mode == LOAD_STREAM) {
        text_row("gaps", &tally->gaps, tally->seconds, out);
        buffer_add_string(out, "(A success's time is that to its stream's first frame.)\n");
    }
    buffer_add_char(out, '\n');
}

static void text_details(const Tally *tally, Buffer *out) {
    for (const Cause *cause = tally->causes; cause < tally->causes + TALLY_CAUSES; cause++) {
        if (cause->count) {
            buffer_printf(out, "%-10s %" PRIu64 " x %s\n", "errors", cause->count, cause->text);
        }
    }
    double megabytes = (double)tally->bytes / 1e6;
    buffer_printf(out, "%-10s %.2f MB, %.2f MB a second; %" PRIu64 " cache hits\n", "received",
                  megabytes, megabytes / tally->seconds, tally->cache_hits);
    if (tally->frames) {
        buffer_printf(out, "%-10s %" PRIu64 "; of %" PRIu64 " decoded, %" PRIu64 " broken\n",
                      "frames", tally->frames, tally->decoded, tally->undecodable);
    }
    if (tally->timed) {
        buffer_printf(out, "%-10s mean ms:", "server");
        for (int stage = 0; stage < TALLY_STAGES; stage++) {
            buffer_printf(out, " %s %.3f%s", TALLY_STAGE_NAMES[stage],
                          tally->stage_ms[stage] / (double)tally->timed,
                          stage + 1 < TALLY_STAGES ? "," : "\n");
        }
    }
    double share = tally->cpu_seconds / tally->seconds;
    buffer_printf(out, "%-10s %.0f%% of a core%s\n", "tester", 100 * share,
                  share > 0.9 ? ": it may be the limit, and not the server" : "");
}

void report_text(Report *report, Buffer *out) {
    const LoadPlan *plan = report->plan;
    const Tally *tally = report->tally;
    buffer_printf(out, "%s, mode %s: %.0f connections, ", plan->file, plan->mode_name,
                  (double)plan->connections);
    if (isnan(tally->rate)) {
        buffer_printf(out, "closed loop, %.1f s\n", tally->seconds);
    } else {
        buffer_printf(out, "%.1f requests a second, %.1f s\n", tally->rate, tally->seconds);
    }
    text_table(report, out);
    text_details(tally, out);
    if (!report->passed) {
        buffer_printf(out, "\nFAILED: %s\n", buffer_string(&report->why));
    } else if (plan->ramp) {
        buffer_printf(out, "\nThe highest rate with p99 within %g ms is %.1f a second.\n",
                      plan->max_p99, tally->rate);
    }
}

static void write_rounded(Buffer *out, const char *key, double number) {
    json_member_number(out, key, round(number * 1000) / 1000);
}

static void write_histogram(Buffer *out, const char *key, const LatencyHistogram *histogram,
                            double seconds) {
    json_member_object(out, key);
    write_rounded(out, "count", (double)histogram->count);
    write_rounded(out, "perSecond", (double)histogram->count / seconds);
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++) {
        write_rounded(out, PERCENTILES[i].name, histogram_ms(histogram, PERCENTILES[i].percent));
    }
    json_end_object(out);
}

static void write_tally(const Tally *tally, Buffer *out) {
    write_rounded(out, "rate", tally->rate);
    write_rounded(out, "seconds", tally->seconds);
    write_rounded(out, "testerCpuSeconds", tally->cpu_seconds);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        write_histogram(out, OUTCOME_NAMES[outcome], &tally->latency[outcome], tally->seconds);
    }
    write_histogram(out, "gaps", &tally->gaps, tally->seconds);
    write_rounded(out, "bytes", (double)tally->bytes);
    write_rounded(out, "cacheHits", (double)tally->cache_hits);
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
    json_member_string(out, "mode", report->plan->mode_name);
    write_rounded(out, "connections", (double)report->plan->connections);
    write_tally(report->tally, out);
    json_member_list(out, "ramp");
    for (size_t i = 0; i < report->run_count; i++) {
        json_item_object(out);
        write_rounded(out, "rate", report->runs[i].rate);
        write_rounded(out, "p99", report->runs[i].p99_ms);
        json_member_bool(out, "passed", report->runs[i].passed);
        json_end_object(out);
    }
    json_end_list(out);
    json_end_line(out);
}
