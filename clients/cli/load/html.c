// The report as one page, with plots in SVG and nothing to fetch.
#include "clients/cli/load/report.h"

#include "core/base/array.h"

#include <math.h>

enum { POINTS = 64, LEFT = 56, TOP = 12, WIDTH = 640, HEIGHT = 200 };
_Static_assert(POINTS >= (int)TALLY_SLICES && POINTS >= (int)REPORT_RUNS, "room for each plot");

static const char PAGE[] =
    "<!doctype html><html lang=en><meta charset=utf-8><title>Flipbook load test</title>\n"
    "<meta name=viewport content='width=device-width'><style>\n"
    "body{font:15px system-ui,sans-serif;max-width:760px;margin:2em auto;padding:0 1em;color:#223}"
    "pre{background:#f4f5f8;padding:1em;border-radius:8px;overflow:auto;font-size:12px}"
    "h2{font-size:1em;margin:2em 0 .5em}h2 span{font-weight:400;margin-left:1em}"
    "text{font-size:12px;fill:#667}line{stroke:#e2e4ea}path{fill:none;stroke-width:2}\n"
    "</style><h1>Flipbook load test</h1>\n";

typedef struct Series {
    const char *name, *color;
    size_t count;
    double x[POINTS], y[POINTS];
} Series;

typedef struct Plot {
    const char *title;
    double x_max;
    const char *x_unit;
    const char *const *x_labels; // Five of them, in place of numbers; or NULL.
    bool is_scatter;
    Series series[OUTCOME_COUNT]; // Those with a name.
} Plot;

static const char *const OUTCOME_COLORS[OUTCOME_COUNT] = {"#2563eb", "#d97706", "#dc2626"};

static void add_point(Series *series, double x, double y) {
    if (!isnan(y)) {
        series->x[series->count] = x;
        series->y[series->count++] = y;
    }
}

// The least round number, easy to quarter, that is not below `value`.
static double round_up(double value) {
    double top = pow(10, floor(log10(fmax(value, 1e-3))));
    static const double FACTORS[] = {1, 2, 4, 6, 8};
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        if (top * FACTORS[i] >= value) {
            return top * FACTORS[i];
        }
    }
    return top * 10;
}

static void write_axes(const Plot *plot, double y_max, Buffer *out) {
    for (int i = 0; i <= 4; i++) {
        int x = LEFT + WIDTH * i / 4, y = TOP + HEIGHT - HEIGHT * i / 4;
        buffer_printf(out,
                      "<line x1=%d x2=%d y1=%d y2=%d /><text x=%d y=%d text-anchor=end>%g</text>"
                      "<text x=%d y=%d text-anchor=middle>",
                      LEFT, LEFT + WIDTH, y, y, LEFT - 8, y + 4, y_max * i / 4, x,
                      TOP + HEIGHT + 20);
        if (plot->x_labels) {
            buffer_printf(out, "%s</text>\n", plot->x_labels[i]);
        } else {
            buffer_printf(out, "%g %s</text>\n", plot->x_max * i / 4, plot->x_unit);
        }
    }
}

static void write_plot(const Plot *plot, Buffer *out) {
    const Series *end = plot->series;
    double y_max = 0;
    buffer_printf(out, "<h2>%s", plot->title);
    for (; end < plot->series + OUTCOME_COUNT && end->name; end++) {
        buffer_printf(out, "<span style=color:%s>&#9679; %s</span>", end->color, end->name);
        for (size_t i = 0; i < end->count; i++) {
            y_max = fmax(y_max, end->y[i]);
        }
    }
    y_max = round_up(y_max);
    buffer_printf(out, "</h2><svg viewBox='0 0 %d %d' role=img aria-label='%s'>\n",
                  LEFT + WIDTH + 32, TOP + HEIGHT + 28, plot->title);
    write_axes(plot, y_max, out);
    for (const Series *series = plot->series; series < end; series++) {
        // A scatter's points are round caps on lines of no length.
        buffer_printf(out, "<path stroke='%s' stroke-linecap=round %s d='", series->color,
                      plot->is_scatter ? "style=stroke-width:9" : "");
        for (size_t i = 0; i < series->count; i++) {
            buffer_printf(out, "%c%.1f %.1fh0", i && !plot->is_scatter ? 'L' : 'M',
                          LEFT + WIDTH * series->x[i] / plot->x_max,
                          TOP + HEIGHT * (1 - series->y[i] / y_max));
        }
        buffer_add_string(out, "'/>\n");
    }
    buffer_add_string(out, "</svg>\n");
}

static void plot_percentiles(const char *title, const char *name, const LatencyHistogram *histogram,
                             Buffer *out) {
    static const char *const LABELS[] = {"p0", "p90", "p99", "p99.9", "p99.99"};
    Plot plot = {title, 4, .x_labels = LABELS, .series = {{name, OUTCOME_COLORS[0], .count = 0}}};
    for (int i = 0; i < POINTS; i++) {
        double nines = 4.0 * i / (POINTS - 1);
        add_point(&plot.series[0], nines, histogram_ms(histogram, 100 - 100 * pow(10, -nines)));
    }
    write_plot(&plot, out);
}

static void plot_over_time(const Tally *tally, Buffer *out) {
    Plot latency = {"Latency of successes in ms, by when they were due", tally->duration, "s",
                    .series = {{"p50", "#2563eb", .count = 0}, {"p99", "#9333ea", .count = 0}}};
    Plot counts = {"Requests a second", tally->duration, .x_unit = "s"};
    double length = tally->duration / TALLY_SLICES;
    for (int i = 0; i < TALLY_SLICES; i++) {
        const Slice *slice = &tally->slices[i];
        double x = (i + 0.5) * length;
        add_point(&latency.series[0], x, histogram_ms(&slice->successes, 50));
        add_point(&latency.series[1], x, histogram_ms(&slice->successes, 99));
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
            counts.series[outcome].name = OUTCOME_NAMES[outcome];
            counts.series[outcome].color = OUTCOME_COLORS[outcome];
            add_point(&counts.series[outcome], x, (double)slice->counts[outcome] / length);
        }
    }
    write_plot(&latency, out);
    write_plot(&counts, out);
}

static void plot_ramp(const Report *report, Buffer *out) {
    Plot plot = {"p99 in ms at each rate", .x_unit = "/s", .is_scatter = true,
                 .series = {{"passed", "#2563eb", .count = 0}, {"failed", "#dc2626", .count = 0}}};
    for (const RampRun *trial = report->runs; trial < report->runs + report->run_count; trial++) {
        plot.x_max = fmax(plot.x_max, round_up(trial->rate));
        add_point(&plot.series[!trial->passed], trial->rate, trial->p99_ms);
    }
    write_plot(&plot, out);
}

void report_html(Report *report, Buffer *out) {
    const Tally *tally = report->tally;
    Buffer text = {0};
    report_text(report, &text);
    buffer_printf(out, "%s<pre>", PAGE);
    for (const char *c = buffer_string(&text); *c; c++) {
        if (*c == '<' || *c == '&') {
            buffer_printf(out, "&#%d;", *c);
        } else {
            buffer_add_char(out, *c);
        }
    }
    buffer_add_string(out, "</pre>\n");
    out->failed |= text.failed;
    buffer_free(&text);

    if (report->run_count) {
        plot_ramp(report, out);
    }
    plot_percentiles("Latency in ms, by percentile", "successes", &tally->latency[OUTCOME_SUCCESS],
                     out);
    if (tally->gaps.count) {
        plot_percentiles("Time between frames in ms, by percentile", "gaps", &tally->gaps, out);
    }
    plot_over_time(tally, out);
}
