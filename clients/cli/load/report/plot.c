#include "clients/cli/load/report/plot.h"

#include <math.h>

enum { LEFT = 52, TOP = 10, WIDTH = 680, HEIGHT = 140 };

// It runs from 0 to `end`, with a mark at each `step`.
typedef struct PlotAxis {
    double step, end;
} PlotAxis;

void plot_add(PlotSeries *series, double x, double y) {
    if (!isnan(y) && series->count < PLOT_POINTS) {
        series->x[series->count] = x;
        series->y[series->count++] = y;
    }
}

// A round step, of which at most five reach `most`.
static double step_for(double most) {
    double least = fmax(most, 1e-3) / 5, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double x_of(PlotAxis axis, double x) {
    return LEFT + WIDTH * x / axis.end;
}

static double y_of(PlotAxis axis, double y) {
    return TOP + HEIGHT * (1 - y / axis.end);
}

static void write_axes(const Plot *plot, PlotAxis x, PlotAxis y, Buffer *out) {
    for (int i = 0; i * y.step <= y.end * 1.001; i++) {
        double at = y_of(y, i * y.step);
        buffer_printf(
            out,
            "<line x1=%d x2=%d y1=%.1f y2=%.1f /><text x=%d y=%.1f text-anchor=end>%g</text>\n",
            LEFT, LEFT + WIDTH, at, at, LEFT - 8, at + 4, i * y.step);
    }
    for (int i = 0; i * x.step <= x.end * 1.001; i++) {
        buffer_printf(out, "<text x=%.1f y=%d text-anchor=middle>", x_of(x, i * x.step),
                      TOP + HEIGHT + 20);
        if (plot->x_labels) {
            buffer_printf(out, "%s</text>\n", plot->x_labels[i]);
        } else {
            buffer_printf(out, "%g%s</text>\n", i * x.step, plot->x_unit);
        }
    }
    if (plot->limit > 0 && plot->limit <= y.end) {
        double at = y_of(y, plot->limit);
        buffer_printf(out, "<line class=limit x1=%d x2=%d y1=%.1f y2=%.1f />\n", LEFT, LEFT + WIDTH,
                      at, at);
    }
}

static void write_series(const Plot *plot, const PlotSeries *series, PlotAxis x, PlotAxis y,
                         Buffer *out) {
    // A scatter's points are round caps on lines of no length.
    buffer_printf(out, "<path stroke='%s' %sd='", series->color,
                  plot->is_scatter ? "class=dots " : "");
    for (size_t i = 0; i < series->count; i++) {
        buffer_printf(out, "%c%.1f %.1fh0", i && !plot->is_scatter ? 'L' : 'M',
                      x_of(x, series->x[i]), y_of(y, series->y[i]));
    }
    buffer_add_string(out, "'/>\n");
}

void plot_write(const Plot *plot, Buffer *out) {
    const PlotSeries *end = plot->series + PLOT_SERIES;
    double x_most = 0, y_most = 0;
    for (const PlotSeries *series = plot->series; series < end; series++) {
        for (size_t i = 0; i < series->count; i++) {
            x_most = fmax(x_most, series->x[i]);
            y_most = fmax(y_most, series->y[i]);
        }
    }
    if (x_most == 0) {
        return;
    }
    y_most = 1.05 * fmax(y_most, plot->limit < 3 * y_most ? plot->limit : 1e-3);
    PlotAxis x = {plot->x_labels ? 1 : step_for(x_most), x_most}, y = {step_for(y_most), 0};
    y.end = ceil(y_most / y.step) * y.step;
    x.end = plot->x_labels ? x.end : fmin(ceil(x_most / x.step) * x.step, 1.05 * x_most);
    buffer_printf(out, "<h2>%s", plot->title);
    for (const PlotSeries *series = plot->series; series < end; series++) {
        if (series->count) {
            buffer_printf(out, "<span style=color:%s>&#9679; %s</span>", series->color,
                          series->name);
        }
    }
    buffer_printf(out, "</h2><svg viewBox='0 0 %d %d' role=img aria-label='%s'>\n",
                  LEFT + WIDTH + 28, TOP + HEIGHT + 28, plot->title);
    write_axes(plot, x, y, out);
    for (const PlotSeries *series = plot->series; series < end; series++) {
        if (series->count) {
            write_series(plot, series, x, y, out);
        }
    }
    buffer_add_string(out, "</svg>\n");
}
