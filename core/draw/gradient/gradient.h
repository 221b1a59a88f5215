// CSS's gradients, as they are written: not yet laid over a box.
#pragma once

#include "core/base/error.h"
#include "core/draw/color.h"

enum { GRADIENT_STOPS_MAX = 256 };

typedef enum GradientShape { GRADIENT_LINEAR, GRADIENT_RADIAL, GRADIENT_CONIC } GradientShape;

// A share of some whole, plus pixels.
typedef struct CssLength {
    double share, pixels;
} CssLength;

typedef struct ColorStop {
    CssLength place;
    Color color;
    bool is_placed; // Else it is spread evenly between its neighbours.
    bool is_hint;   // It has no colour, and marks where those on either side are mixed half way.
} ColorStop;

typedef enum RadialExtent {
    EXTENT_FARTHEST_CORNER,
    EXTENT_FARTHEST_SIDE,
    EXTENT_CLOSEST_CORNER,
    EXTENT_CLOSEST_SIDE,
    EXTENT_GIVEN, // By `radii`.
} RadialExtent;

typedef struct CssGradient {
    GradientShape shape;
    bool repeats;
    double angle;   // In degrees, clockwise from up: where a line points, or a cone starts.
    int to_x, to_y; // If not both 0, the side or corner that a line points to: -1, 0 or 1.
    CssLength centre[2];
    bool is_circle;
    RadialExtent extent;
    CssLength radii[2];
    int stop_count;
    ColorStop stops[GRADIENT_STOPS_MAX]; // Neither the first nor the last is a hint.
} CssGradient;

// Whether `text` is meant as a gradient, rightly written or not.
bool gradient_is_meant(const char *text);
// A failure says what was expected, and where.
bool gradient_parse(const char *text, CssGradient *gradient, Error *err);
bool gradient_is_opaque(const CssGradient *gradient);
