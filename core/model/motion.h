// A tween's value for one property, as a pure function of time.
#pragma once

#include "core/base/maths.h"
#include "core/model/specs.h"

enum { BEZIER_POINTS_MAX = 1000 }; // Past this its binomials overflow a double.

// An instant of a motion. One on a boundary belongs to the part that ends there.
typedef struct MotionPose {
    double cycles; // Completed cycles, each with the wait after it.
    double within; // Ms into the next.
} MotionPose;

static inline double motion_cycle(const Motion *motion) {
    return motion->duration + motion->hold + (motion->yoyo ? motion->duration : 0);
}

// In ms, without its delay. Infinite if it repeats for ever.
static inline double motion_length(const Motion *motion) {
    double cycle = motion_cycle(motion);
    return motion->repeat < 0 ? INFINITY : motion->repeat * (cycle + motion->repeat_delay) + cycle;
}

// Instants this close to `time` count as equal, so that three cycles of 1000 / 3 ms end at 1000.
static inline double motion_slack(double time) {
    return time * 0x1p-42;
}

// Snaps `within` to a boundary of the cycle that is within `slack` of it. Few instants are near
// one, so branches cost less here than selects would.
static inline double motion_snap(const Motion *motion, double within, double slack) {
    const double boundaries[] = {motion_cycle(motion), motion->duration + motion->hold,
                                 motion->duration, 0};
    for (size_t i = 0; i < COUNT_OF(boundaries); i++) {
        if (__builtin_expect(fabs(within - boundaries[i]) <= slack, false)) {
            return boundaries[i];
        }
    }
    return within;
}

// `elapsed` counts from the end of its delay, and is less than its length.
static inline MotionPose motion_pose(const Motion *motion, double elapsed, double slack) {
    double period = motion_cycle(motion) + motion->repeat_delay;
    double share = maths_clamp((elapsed - slack) / period, 0, 0x1p52);
    double cycles = (double)(int64_t)share;
    if (cycles == share && cycles > 0) {
        cycles--;
    }
    return (MotionPose){cycles, motion_snap(motion, elapsed - cycles * period, slack)};
}

static inline MotionPose motion_last_pose(const Motion *motion) {
    return (MotionPose){motion->repeat, motion_cycle(motion)};
}

// From 0 at the start value to 1 at the end value, before easing. Whether a yoyo is on its way out
// or back takes no branch, since in a crowd of tweens that cannot be predicted.
static inline double motion_progress(const Motion *motion, MotionPose pose) {
    double cycle = motion_cycle(motion);
    if (pose.within >= cycle || motion->duration == 0) {
        return pose.within < cycle || (pose.within == cycle && !motion->yoyo);
    }
    double left = motion->yoyo ? cycle - pose.within : motion->duration;
    return maths_min(maths_min(pose.within, left), motion->duration) / motion->duration;
}

// Whether the motion has turned round or begun again an odd number of times.
static inline bool motion_is_flipped(const Motion *motion, MotionPose pose) {
    bool is_between = pose.within > motion_cycle(motion);
    if (motion->yoyo) {
        bool is_back =
            pose.within > motion->duration + motion->hold || pose.within == motion_cycle(motion);
        return is_back && !is_between;
    }
    return fmod(pose.cycles + is_between, 2) == 1;
}

// The value at `share` of the way along a path, which an ease may take a little past either end.
double motion_path_number(const double *points, size_t count, Interpolation kind, double share);
Color motion_path_color(const double *points, size_t count, Interpolation kind, double share);

// The Color that a property's value stands for. Any double is safe.
static inline Color color_of_value(double value) {
    return (Color)maths_clamp(value, 0, UINT32_MAX);
}
