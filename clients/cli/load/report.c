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

static void text_row(const char *name, const Histogram *histogram, double seconds, Buffer *out) {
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

static void json_number(Buffer *out, const char *key, double number) {
    json_write_key(out, key);
    json_write_number(out, round(number * 1000) / 1000);
}

static void json_open(Buffer *out, const char *key, char bracket) {
    json_write_key(out, key);
    buffer_add_char(out, bracket);
}

static void json_passed(Buffer *out, bool passed) {
    json_write_key(out, "passed");
    buffer_add_string(out, passed ? "true" : "false");
}

static void json_histogram(Buffer *out, const char *key, const Histogram *histogram,
                           double seconds) {
    json_open(out, key, '{');
    json_number(out, "count", (double)histogram->count);
    json_number(out, "perSecond", (double)histogram->count / seconds);
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++) {
        json_number(out, PERCENTILES[i].name, histogram_ms(histogram, PERCENTILES[i].percent));
    }
    buffer_add_char(out, '}');
}

static void json_tally(const Tally *tally, Buffer *out) {
    json_number(out, "rate", tally->rate);
    json_number(out, "seconds", tally->seconds);
    json_number(out, "testerCpuSeconds", tally->cpu_seconds);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        json_histogram(out, OUTCOME_NAMES[outcome], &tally->latency[outcome], tally->seconds);
    }
    json_histogram(out, "gaps", &tally->gaps, tally->seconds);
    json_number(out, "bytes", (double)tally->bytes);
    json_number(out, "cacheHits", (double)tally->cache_hits);
    json_number(out, "frames", (double)tally->frames);
    json_number(out, "decoded", (double)tally->decoded);
    json_number(out, "broken", (double)tally->undecodable);
    json_open(out, "serverTiming", '{');
    for (int stage = 0; stage < TALLY_STAGES && tally->timed; stage++) {
        json_number(out, TALLY_STAGE_NAMES[stage], tally->stage_ms[stage] / (double)tally->timed);
    }
    buffer_add_char(out, '}');
    json_open(out, "errors", '{');
    for (int i = 0; i < TALLY_CAUSES && tally->causes[i].count; i++) {
        json_number(out, tally->causes[i].text, (double)tally->causes[i].count);
    }
    buffer_add_char(out, '}');
}

void report_json(Report *report, Buffer *out) {
    buffer_add_char(out, '{');
    json_passed(out, report->passed);
    if (!report->passed) {
        json_write_key(out, "reason");
        json_write_string(out, buffer_string(&report->why));
    }
    json_write_key(out, "mode");
    json_write_string(out, report->plan->mode_name);
    json_number(out, "connections", (double)report->plan->connections);
    json_tally(report->tally, out);
    json_open(out, "ramp", '[');
    for (size_t i = 0; i < report->trial_count; i++) {
        json_write_comma(out);
        buffer_add_char(out, '{');
        json_number(out, "rate", report->trials[i].rate);
        json_number(out, "p99", report->trials[i].p99_ms);
        json_passed(out, report->trials[i].passed);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}\n");
}
