// A tween's value for one property, as a pure function of time.
#pragma once

#include "core/base/maths.h"
#include "core/sim/script.h"

enum { BEZIER_POINTS_MAX = 1000 }; // Past this its binomials overflow a double.

typedef struct MotionPose {
    double progress; // From 0 at the start value to 1 at the end value, before easing.
    double turns;    // How often it has turned round or begun again, which is when flips toggle.
} MotionPose;

static inline double motion_cycle(const Motion *motion) {
    return motion->duration + motion->hold + (motion->yoyo ? motion->duration : 0);
}

// In ms, without its delay. Infinite if it repeats for ever.
static inline double motion_length(const Motion *motion) {
    double cycle = motion_cycle(motion);
    return motion->repeat < 0 ? INFINITY : motion->repeat * (cycle + motion->repeat_delay) + cycle;
}

// `elapsed` counts from the end of its delay, and is less than its length. An instant on a boundary
// belongs to the part that ends there.
static inline MotionPose motion_pose(const Motion *motion, double elapsed) {
    double cycle = motion_cycle(motion), period = cycle + motion->repeat_delay;
    double cycles = elapsed > period ? ceil(elapsed / period) - 1 : 0;
    double within = elapsed - cycles * period, back = within - motion->duration - motion->hold;
    double turns = motion->yoyo ? 2 * cycles : cycles;
    if (within > cycle) {
        return (MotionPose){0, turns + 1 + motion->yoyo};
    }
    if (motion->yoyo && back > 0) {
        return (MotionPose){1 - back / motion->duration, turns + 1};
    }
    return (MotionPose){within < motion->duration ? within / motion->duration : 1, turns};
}

static inline MotionPose motion_last_pose(const Motion *motion) {
    return motion->yoyo ? (MotionPose){0, 2 * motion->repeat + 1} : (MotionPose){1, motion->repeat};
}

// The value at `share` of the way along a path, which an ease may take a little past either end.
double motion_path_number(const double *points, size_t count, Interpolation kind, double share);
Color motion_path_color(const double *points, size_t count, Interpolation kind, double share);
