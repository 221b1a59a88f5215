#include "core/draw/layout.h"

#include "core/base/maths.h"

#include <math.h>

// One axis of a layout.
typedef struct Fitted {
    int place, placed, canvas;
    double scale, shift;
} Fitted;

static double whole_pixels(double length) {
    return maths_max(floor(length + 0.5), 1);
}

// Centres `view` pixels, scaled by about `scale`, on `output` pixels. Every edge falls on a whole
// pixel, so that padding is sharp and pixel art stays on its grid.
static Fitted fit_axis(int view, int output, double scale) {
    double scaled = whole_pixels(view * scale);
    Fitted axis = {.placed = (int)maths_min(scaled, output), .scale = 1};
    axis.place = (output - axis.placed) / 2;
    if (scaled >= view) {
        axis.canvas = axis.placed;
        axis.scale = scaled / view;
        axis.shift = 0 - floor((scaled - axis.placed) / 2);
    } else {
        axis.canvas = (int)whole_pixels((double)view * axis.placed / scaled);
        axis.shift = 0 - floor((view - axis.canvas) / 2.0);
    }
    return axis;
}

static Size output_size(const LayoutDesc *desc, int view_width, int view_height) {
    double scale = desc->width       ? (double)desc->width / view_width
                   : desc->height    ? (double)desc->height / view_height
                   : desc->scale > 0 ? desc->scale
                                     : 1;
    return (Size){desc->width ? desc->width : whole_pixels(view_width * scale),
                  desc->height ? desc->height : whole_pixels(view_height * scale)};
}

bool layout_resolve(const LayoutDesc *desc, int view_width, int view_height, const Limits *limits,
                    Layout *layout, Error *err) {
    Size size = output_size(desc, view_width, view_height);
    if (!limit_check_image(limits, size.width, size.height, err)) {
        return false;
    }
    double scale_x = size.width / view_width, scale_y = size.height / view_height;
    if (desc->width && desc->height && desc->fit != FIT_FILL) {
        scale_x = scale_y =
            desc->fit == FIT_COVER ? maths_max(scale_x, scale_y) : maths_min(scale_x, scale_y);
    }
    Fitted x = fit_axis(view_width, (int)size.width, scale_x);
    Fitted y = fit_axis(view_height, (int)size.height, scale_y);
    *layout = (Layout){
        .view_width = view_width,
        .view_height = view_height,
        .width = (int)size.width,
        .height = (int)size.height,
        .place = {x.place, y.place, x.placed, y.placed},
        .to_canvas = {.a = x.scale, .d = y.scale, .e = x.shift, .f = y.shift},
        .canvas = {0, 0, x.canvas, y.canvas},
    };
    return limit_check_image(limits, x.canvas, y.canvas, err);
}
