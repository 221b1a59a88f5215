// Shapes as straight-edged contours, filled by the non-zero rule.
#pragma once

#include "core/base/array.h"
#include "core/draw/geometry.h"

typedef struct Contour {
    uint32_t end; // One past its last point.
    bool closed;  // Matters only to a stroke.
} Contour;

// Zero is empty. Running out of memory is sticky, in `failed`.
typedef struct Outline {
    ARRAY(Point) points;
    ARRAY(Contour) contours;
    double detail; // Canvas pixels per unit, which sets how finely curves are cut. 0 counts as 1.
    bool failed;
} Outline;

void outline_move(Outline *outline, Point to); // Begins a contour.
void outline_line(Outline *outline, Point to);
void outline_quadratic(Outline *outline, Point control, Point to);
void outline_cubic(Outline *outline, Point first, Point second, Point to);
// Goes on from `centre + from`, where the contour stands, round an ellipse whose height is `squash`
// times its width, by `angle` of at most a half turn. `from` and `to` are given before squashing.
void outline_arc(Outline *outline, Point centre, Point from, Point to, double angle, double squash);
void outline_close(Outline *outline);

// `radius` rounds the corners, and is cut to half the shorter side.
void outline_rectangle(Outline *outline, Rect rect, double radius);
void outline_ellipse(Outline *outline, Rect box);

// Cuts an outline of one convex contour to `rect`. Overwrites `scratch`.
void outline_clip(Outline *outline, Rect rect, Outline *scratch);

typedef enum Join { JOIN_MITRE, JOIN_ROUND, JOIN_BEVEL } Join;
typedef enum Cap { CAP_BUTT, CAP_ROUND, CAP_SQUARE } Cap;
// Adds to `out` the area of a stroke centred on `outline`. A mitre that is longer than ten widths
// is bevelled. As in SVG, a contour that goes nowhere is its two caps.
void outline_stroke(const Outline *outline, double width, Join join, Cap cap, Outline *out);

void outline_clear(Outline *outline); // Keeps the storage.
void outline_free(Outline *outline);
