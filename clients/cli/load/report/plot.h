// A line or scatter plot as SVG, under a heading with its legend.
#pragma once

#include "core/base/buffer.h"

enum { PLOT_POINTS = 128, PLOT_SERIES = 3 };

typedef struct PlotSeries {
    const char *name, *color;
    size_t count;
    double x[PLOT_POINTS], y[PLOT_POINTS];
} PlotSeries;

// Its texts are written as they are, so none may be a user's.
typedef struct Plot {
    const char *title;
    const char *x_unit;
    const char *const *x_labels; // For the whole numbers from 0, in place of those; or NULL.
    bool is_scatter;
    double limit; // The height of a dashed line, if it is above 0 and near the points.
    PlotSeries series[PLOT_SERIES];
} Plot;

void plot_add(PlotSeries *series, double x, double y); // Leaves out a `y` that is NAN.
void plot_write(const Plot *plot, Buffer *out);        // Writes nothing if it has no points.
