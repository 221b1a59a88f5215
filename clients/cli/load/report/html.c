// The report as one page, with plots in SVG and nothing to fetch.
#include "clients/cli/load/report/facts.h"
#include "clients/cli/load/report/plot.h"

#include <inttypes.h>

enum {
    STRETCH_REQUESTS = 20, // The fewest that make a point in a plot over time.
    STRETCHES_FOR_P99 = 8, // With requests for fewer stretches of 100, p90 is plotted.
    CURVE_POINTS = 64,
};

static const char PAGE[] =
    "<!doctype html><html lang=en><meta charset=utf-8><title>Flipbook load test</title>\n"
    "<meta name=viewport content='width=device-width'><style>\n"
    "body{font:14px/1.4 system-ui,sans-serif;max-width:760px;margin:2em auto;padding:0 "
    "1em;color:#223}"
    "h1{font-size:1.5em}h2{font-size:1em;margin:1.6em 0 .4em}h2 "
    "span{font-weight:400;margin-left:1em}"
    ".verdict{padding:.8em 1em;border-radius:6px;font-weight:600;background:#e7f6ec;color:#14532d}"
    ".verdict.failed{background:#fdeaea;color:#7f1d1d}"
    "dl{display:grid;grid-template-columns:6.5em 1fr;margin:1em 0}dt,th,small{color:#667}"
    "dd{margin:0;overflow-wrap:anywhere}div{overflow-x:auto}"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}"
    "td,th{text-align:right;font-weight:400;padding:.25em .5em;border-bottom:1px solid #e2e4ea}"
    "tr>:first-child,.words{text-align:left}tr>:first-child{padding-left:0}"
    "text{font-size:12px;fill:#667}line{stroke:#e2e4ea}.limit{stroke:#dc2626;stroke-dasharray:5}"
    "path{fill:none;stroke-width:2;stroke-linecap:round}.dots{stroke-width:9}\n"
    "</style><h1>Flipbook load test</h1>\n";

static const char BLUE[] = "#2563eb", PURPLE[] = "#9333ea", AMBER[] = "#d97706", RED[] = "#dc2626";

static void add_escaped(Buffer *out, const char *text) {
    for (; *text; text++) {
        buffer_printf(out, *text == '<' || *text == '&' ? "&#%d;" : "%c", *text);
    }
}

static void write_fact(const char *label, const char *text, Buffer *out) {
    buffer_printf(out, "\n<dt>%s<dd>", label);
    add_escaped(out, text);
}

static void write_latencies(const Tally *tally, Buffer *out) {
    buffer_add_string(out, "<div><table><tr><th><th>count<th>a second");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        buffer_printf(out, "<th>%s", PERCENTILES[i].name);
    }
    LatencyRow rows[LATENCY_ROWS_MAX];
    for (size_t k = 0, count = facts_latency_rows(tally, rows); k < count; k++) {
        const LatencyHistogram *histogram = rows[k].histogram;
        buffer_printf(out, "\n<tr><th>%s<td>%" PRIu64 "<td>%.1f", rows[k].name, histogram->count,
                      facts_per_second(tally, histogram->count));
        for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
            if (histogram_supports(histogram, PERCENTILES[i].percent)) {
                buffer_printf(out, "<td>%.2f", histogram_ms(histogram, PERCENTILES[i].percent));
            } else {
                buffer_add_string(out, histogram->count ? "<td>&ndash;" : "<td>");
            }
        }
    }
    buffer_printf(out, "\n</table></div><small>%s A dash means too few samples.</small>\n",
                  facts_latency_note(tally->plan));
}

// The x axis counts nines, and ends where one sample is left beyond the percentile.
static void plot_percentiles(const Tally *tally, Buffer *out) {
    static const char *const LABELS[] = {"p0", "p90", "p99", "p99.9", "p99.99"};
    Plot plot = {"Milliseconds by percentile", .x_labels = LABELS};
    LatencyRow rows[LATENCY_ROWS_MAX];
    size_t count = facts_latency_rows(tally, rows);
    for (int k = 0; k < 1 + (count > OUTCOME_COUNT); k++) {
        const LatencyRow *row = &rows[k ? OUTCOME_COUNT : OUTCOME_SUCCESS];
        plot.series[k].name = row->name;
        plot.series[k].color = k ? PURPLE : BLUE;
        double most = fmin(log10((double)row->histogram->count), 4);
        for (int i = 0; most >= 1 && i < CURVE_POINTS; i++) {
            double nines = most * i / (CURVE_POINTS - 1);
            plot_add(&plot.series[k], nines,
                     histogram_ms(row->histogram, 100 - 100 * pow(10, -nines)));
        }
    }
    plot_write(&plot, out);
}

// A level line across the stretch.
static void add_stretch(PlotSeries *series, const RunStretch *stretch, double y) {
    plot_add(series, fmax((double)stretch->from_ns / 1e9, 0), y);
    plot_add(series, (double)stretch->sum.last_ns / 1e9, y);
}

static void plot_latency_over_time(const Tally *tally, Buffer *out) {
    bool has_p99 = tally->latency[OUTCOME_SUCCESS].count >= (uint64_t)100 * STRETCHES_FOR_P99;
    const double percents[] = {50, has_p99 ? 99 : 90};
    Plot plot = {"Milliseconds over time", " s", .limit = has_p99 ? tally->plan->max_p99 : 0,
                 .series = {{.name = "p50", .color = BLUE},
                            {.name = has_p99 ? "p99" : "p90", .color = PURPLE}}};
    for (RunStretch stretch = {0};
         timeline_next(&tally->timeline, has_p99 ? 100 : STRETCH_REQUESTS, &stretch);) {
        for (size_t k = 0; k < COUNT_OF(percents); k++) {
            if (histogram_supports(&stretch.sum.successes, percents[k])) {
                add_stretch(&plot.series[k], &stretch,
                            histogram_ms(&stretch.sum.successes, percents[k]));
            }
        }
    }
    plot_write(&plot, out);
}

static void plot_rate_over_time(const Tally *tally, Buffer *out) {
    static const char *const COLORS[OUTCOME_COUNT] = {BLUE, AMBER, RED};
    Plot plot = {tally->plan->mode == LOAD_PLAYERS ? "Inputs a second"
                 : isnan(tally->rate)              ? "Answers a second"
                                                   : "Requests a second, by when they were due",
                 .x_unit = " s"};
    // A closed loop's answers come in bursts, of up to one for each connection.
    uint64_t least =
        STRETCH_REQUESTS + (isnan(tally->rate) ? 4 * (uint64_t)tally->plan->connections : 0);
    for (RunStretch stretch = {0}; timeline_next(&tally->timeline, least, &stretch);) {
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
            plot.series[outcome].name = OUTCOME_NAMES[outcome];
            plot.series[outcome].color = COLORS[outcome];
            if (tally->latency[outcome].count) {
                add_stretch(&plot.series[outcome], &stretch,
                            stretch_rate(&stretch, (Outcome)outcome));
            }
        }
    }
    plot_write(&plot, out);
}

static void write_ramp(const Report *report, Buffer *out) {
    bool has_players = report->plan->mode == LOAD_PLAYERS;
    Plot plot = {has_players ? "p99 in ms, by matches" : "p99 in ms, by requests a second", "",
                 .is_scatter = true, .limit = report->plan->max_p99,
                 .series = {{.name = "passed", .color = BLUE}, {.name = "failed", .color = RED}}};
    const RampRun *end = report->runs + report->run_count;
    for (const RampRun *run = report->runs; run < end; run++) {
        plot_add(&plot.series[!run->passed], run->load, run->has_p99 ? run->p99_ms : NAN);
    }
    plot_write(&plot, out);
    buffer_printf(out, "<h2>The ramp's runs</h2><table><tr><th>%s<th class=words>result",
                  has_players ? "matches" : "a second");
    for (const RampRun *run = report->runs; run < end; run++) {
        buffer_printf(out, "\n<tr><td>%g<td class=words>%s", round(run->load * 10) / 10,
                      run->passed ? "passed" : "failed: ");
        add_escaped(out, run->why);
        buffer_add_string(out, run->blames_tester ? " (the tester may have been the limit)" : "");
    }
    buffer_add_string(out, "\n</table>\n");
}

void report_html(Report *report, Buffer *out) {
    const Tally *tally = report->tally;
    buffer_printf(out, "%s<p class='verdict%s'>", PAGE, report->passed ? "" : " failed");
    add_escaped(out, buffer_string(&report->verdict));
    buffer_add_string(out, "</p>\n<dl>");
    facts_of_test(report, write_fact, out);
    buffer_add_string(out, "\n</dl>\n");
    write_latencies(tally, out);
    buffer_add_string(out, "<dl>");
    facts_of_run(report, write_fact, out);
    buffer_add_string(out, "\n</dl>\n");
    plot_percentiles(tally, out);
    if (!report->plan->is_endless) { // Endless streams all begin at once.
        plot_latency_over_time(tally, out);
        plot_rate_over_time(tally, out);
    }
    if (report->run_count) {
        write_ramp(report, out);
    }
}
