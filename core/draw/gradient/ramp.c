#include "core/draw/gradient/ramp.h"

#include "core/base/maths.h"

#include <math.h>

static const double LEAST_LENGTH = 0x1p-20; // In pixels. CSS takes a length of 0 as a tiny one.
static const double LEAST_PIECE = 0x1p-20;  // Of positions. A shorter piece is a hard stop.
static const double FARTHEST_STOP = 1e6;
// A hint's curve is cut where Chromium cuts it: at so many thirteenths of its longer side, and at
// thirds of the shorter. Here -1 is the longer side's end, 0 the hint, and 1 the shorter side's
// end.
static const double HINT_CUTS[] = {-6 / 13.0, -5 / 13.0, -4 / 13.0, -3 / 13.0, -2 / 13.0,
                                   -1 / 13.0, 0,         1 / 3.0,   2 / 3.0};

static double resolve(CssLength length, double whole) {
    return length.share * whole + length.pixels;
}

// These three set `to_uv`, and return how many pixels lie between positions 0 and 1.

static double lay_linear(const CssGradient *gradient, Size box, Affine *to_uv) {
    Affine turn = affine_place(0, 0, maths_radians(fmod(gradient->angle, 360)), 1, 1);
    Point way = {turn.b, -turn.a};
    double diagonal = sqrt(box.width * box.width + box.height * box.height);
    if (gradient->to_x && gradient->to_y && diagonal > 0) {
        // The two other corners are then both half way.
        way =
            (Point){gradient->to_x * box.height / diagonal, gradient->to_y * box.width / diagonal};
    } else if (gradient->to_x || gradient->to_y) {
        way = (Point){gradient->to_x, gradient->to_y};
    }
    double length = maths_max(fabs(box.width * way.x) + fabs(box.height * way.y), LEAST_LENGTH);
    *to_uv = (Affine){.a = way.x / length, .c = way.y / length, .e = 0.5};
    affine_shift(to_uv, -box.width / 2, -box.height / 2);
    return length;
}

static Point centre_of(const CssGradient *gradient, Size box) {
    return (Point){resolve(gradient->centre[0], box.width),
                   resolve(gradient->centre[1], box.height)};
}

static Size radii_of(const CssGradient *gradient, Size box) {
    RadialExtent extent = gradient->extent;
    if (extent == EXTENT_GIVEN) {
        return (Size){resolve(gradient->radii[0], box.width),
                      resolve(gradient->radii[!gradient->is_circle], box.height)};
    }
    double (*pick)(double, double) =
        extent == EXTENT_CLOSEST_CORNER || extent == EXTENT_CLOSEST_SIDE ? maths_min : maths_max;
    Point centre = centre_of(gradient, box);
    double x = pick(fabs(centre.x), fabs(box.width - centre.x));
    double y = pick(fabs(centre.y), fabs(box.height - centre.y));
    bool to_corner = extent == EXTENT_CLOSEST_CORNER || extent == EXTENT_FARTHEST_CORNER;
    if (gradient->is_circle) {
        double radius = to_corner ? sqrt(x * x + y * y) : pick(x, y);
        return (Size){radius, radius};
    }
    return to_corner ? (Size){x * sqrt(2), y * sqrt(2)} : (Size){x, y};
}

static double lay_radial(const CssGradient *gradient, Size box, Affine *to_uv) {
    Size radii = radii_of(gradient, box);
    Point centre = centre_of(gradient, box);
    double across = maths_max(radii.width, LEAST_LENGTH);
    *to_uv = (Affine){.a = 1 / across, .d = 1 / maths_max(radii.height, LEAST_LENGTH)};
    affine_shift(to_uv, -centre.x, -centre.y);
    return across;
}

static double lay_conic(const CssGradient *gradient, Size box, Affine *to_uv) {
    Point centre = centre_of(gradient, box);
    *to_uv = affine_place(0, 0, maths_radians(90 - fmod(gradient->angle, 360)), 1, 1);
    affine_shift(to_uv, -centre.x, -centre.y);
    return 1;
}

// Gives every stop a position, none below an earlier one: CSS's "color stop fixup".
static void place_stops(const CssGradient *gradient, double length, double *positions) {
    int last = gradient->stop_count - 1, placed = 0;
    for (int i = 0; i <= last; i++) {
        const ColorStop *stop = &gradient->stops[i];
        if (!stop->is_placed && i > 0 && i < last) {
            continue;
        }
        double position = stop->is_placed ? stop->place.share + stop->place.pixels / length : i > 0;
        positions[i] = maths_clamp(position, i ? positions[placed] : -FARTHEST_STOP, FARTHEST_STOP);
        for (int k = placed + 1; k < i; k++) {
            positions[k] = positions[placed] +
                           (positions[i] - positions[placed]) * (k - placed) / (i - placed);
        }
        placed = i;
    }
}

// A premultiplied colour at a position.
typedef struct Knot {
    double position, channels[4];
} Knot;

static Knot knot_of(Color color, double position) {
    Knot knot = {.position = position};
    for (int i = 0; i < 4; i++) {
        knot.channels[i] = color_channel(color, i) * (i < 3 ? color_channel(color, 3) / 255.0 : 1);
    }
    return knot;
}

typedef struct Builder {
    RampPieces *pieces;
    Knot last;
    bool failed;
} Builder;

// Holds the last knot's colour up to `end`.
static void add_flat(Builder *builder, float end) {
    RampPiece piece = {.end = end};
    for (int i = 0; i < 4; i++) {
        piece.base[i] = (float)(builder->last.channels[i] + 0.5);
    }
    builder->failed |= !ARRAY_PUSH(builder->pieces, piece);
}

static void add_knot(Builder *builder, Knot knot) {
    RampPiece piece = {.end = (float)knot.position, .origin = (float)builder->last.position};
    double length = (double)piece.end - piece.origin;
    if (length >= LEAST_PIECE) {
        for (int i = 0; i < 4; i++) {
            piece.base[i] = (float)(builder->last.channels[i] + 0.5);
            piece.slope[i] = (float)((knot.channels[i] - builder->last.channels[i]) / length);
        }
        builder->failed |= !ARRAY_PUSH(builder->pieces, piece);
    } else if (length > 0) {
        add_flat(builder, piece.end);
    }
    builder->last = knot;
}

// Adds the knots that lead up to `to`, on the curve that is half way there at `hint`.
static void add_hinted(Builder *builder, double hint, Knot to) {
    Knot from = builder->last;
    double length = to.position - from.position, middle = (hint - from.position) / length;
    if (!(middle > 0 && middle < 1)) {
        Knot held = middle >= 1 ? from : to;
        held.position = hint;
        add_knot(builder, held);
        return;
    }
    double power = maths_log(0.5) / maths_log(middle);
    for (size_t i = 0; i < COUNT_OF(HINT_CUTS); i++) {
        double cut = middle > 0.5 ? HINT_CUTS[i] : -HINT_CUTS[COUNT_OF(HINT_CUTS) - 1 - i];
        double share = middle + cut * (cut < 0 ? middle : 1 - middle);
        double weight = maths_clamp(maths_pow(share, power), 0, 1);
        Knot knot = {.position = from.position + length * share};
        for (int k = 0; k < 4; k++) {
            knot.channels[k] = from.channels[k] + (to.channels[k] - from.channels[k]) * weight;
        }
        add_knot(builder, knot);
    }
}

bool ramp_make(const CssGradient *gradient, Size box, RampPieces *pieces, Ramp *ramp) {
    static double (*const LAY[])(const CssGradient *, Size,
                                 Affine *) = {[GRADIENT_LINEAR] = lay_linear,
                                              [GRADIENT_RADIAL] = lay_radial,
                                              [GRADIENT_CONIC] = lay_conic};
    *ramp = (Ramp){.shape = gradient->shape,
                   .opaque = gradient_is_opaque(gradient),
                   .first_piece = pieces->count};
    double positions[GRADIENT_STOPS_MAX] = {0};
    place_stops(gradient, LAY[gradient->shape](gradient, box, &ramp->to_uv), positions);

    int last = gradient->stop_count - 1;
    double start = positions[0], period = positions[last] - start;
    ramp->repeats = gradient->repeats && period >= LEAST_PIECE;
    if (ramp->repeats) {
        ramp->scale = (float)(1 / period);
        ramp->shift = (float)fmod(-start / period, 1);
        for (int i = 0; i <= last; i++) {
            positions[i] = (positions[i] - start) / period;
        }
    }
    // What repeats with no length has its last colour, as in Chromium.
    int first = gradient->repeats && !ramp->repeats ? last : 0;
    Builder builder = {pieces, knot_of(gradient->stops[first].color, positions[first]), false};
    add_flat(&builder, (float)positions[first]);
    for (int i = first + 1; i <= last; i++) {
        if (gradient->stops[i].is_hint) {
            add_hinted(&builder, positions[i],
                       knot_of(gradient->stops[i + 1].color, positions[i + 1]));
        } else {
            add_knot(&builder, knot_of(gradient->stops[i].color, positions[i]));
        }
    }
    add_flat(&builder, INFINITY);
    ramp->piece_count = pieces->count - ramp->first_piece;
    return !builder.failed;
}
