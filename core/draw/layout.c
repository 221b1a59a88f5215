#include "core/draw/layout.h"

#include "core/base/maths.h"

enum {
    CANVAS_SIDE_MOST = 32767,
    // A canvas may have this many pixels, or so many for each of the output's if that is more.
    FINE_PIXELS = 1 << 24,
    FINE_SAMPLES = 16,
    COARSE_PIXELS = 1 << 22,
    COARSE_SAMPLES = 4,
};

// One axis of a layout.
typedef struct Fitted {
    int place, placed;
    double canvas, scale, shift;
} Fitted;

static double whole_pixels(double length) {
    return maths_max(floor(length + 0.5), 1);
}

// Centres `view` pixels, scaled by about `scale`, on `output` pixels. Every edge falls on a whole
// pixel, so that padding is sharp and pixel art stays on its grid.
static Fitted fit_axis(int view, int output, double scale, double grain) {
    double scaled = whole_pixels(view * scale), art = view / grain;
    Fitted axis = {.placed = (int)maths_min(scaled, output), .scale = 1 / grain};
    axis.place = (output - axis.placed) / 2;
    if (scaled >= art) {
        axis.canvas = axis.placed;
        axis.scale = scaled / view;
        axis.shift = 0 - floor((scaled - axis.placed) / 2);
    } else {
        axis.canvas = whole_pixels(art * axis.placed / scaled);
        axis.shift = 0 - floor((whole_pixels(art) - axis.canvas) / 2);
    }
    return axis;
}

static bool canvas_fits(Fitted x, Fitted y, double pixels, double samples) {
    return x.canvas <= CANVAS_SIDE_MOST && y.canvas <= CANVAS_SIDE_MOST &&
           x.canvas * y.canvas <= maths_max(pixels, samples * x.placed * y.placed);
}

// With at most `samples` pixels of the canvas to each of the output.
static Fitted coarsened(Fitted axis, double samples) {
    double canvas = maths_min(axis.canvas, axis.placed * samples), share = canvas / axis.canvas;
    return (Fitted){axis.place, axis.placed, canvas, axis.scale * share, axis.shift * share};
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
        bool is_sized = desc->width || desc->height || desc->scale > 0;
        return !is_sized && error_prefix(err, "give a `width` to get a smaller picture: ");
    }
    double scale_x = size.width / view_width, scale_y = size.height / view_height;
    if (desc->width && desc->height && desc->fit != FIT_FILL) {
        scale_x = scale_y =
            desc->fit == FIT_COVER ? maths_max(scale_x, scale_y) : maths_min(scale_x, scale_y);
    }
    // An output that is enlarged enough has a pixel for each of the art's as it is.
    bool is_fine =
        desc->grain > 0 && desc->grain < 1 && desc->grain * maths_min(scale_x, scale_y) < 1;
    double grain = is_fine ? maths_max(desc->grain, 0x1p-30) : 1;
    Fitted x = fit_axis(view_width, (int)size.width, scale_x, grain);
    Fitted y = fit_axis(view_height, (int)size.height, scale_y, grain);
    bool is_coarse = !canvas_fits(x, y, FINE_PIXELS, FINE_SAMPLES);
    if (is_coarse) {
        double samples = 64;
        while (!canvas_fits(coarsened(x, samples), coarsened(y, samples), COARSE_PIXELS,
                            COARSE_SAMPLES)) {
            samples /= 2;
        }
        x = coarsened(x, samples);
        y = coarsened(y, samples);
    }
    *layout = (Layout){
        .view_width = view_width,
        .view_height = view_height,
        .width = (int)size.width,
        .height = (int)size.height,
        .place = {x.place, y.place, x.placed, y.placed},
        .to_canvas = {.a = x.scale, .d = y.scale, .e = x.shift, .f = y.shift},
        .canvas = {0, 0, (int)x.canvas, (int)y.canvas},
        .grain = grain,
        .is_coarse = is_coarse,
    };
    return true;
}
