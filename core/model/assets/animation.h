// Which frame an animation shows, as a pure function of the ticks since it started.
#pragma once

#include "core/base/values/atoms.h"

// Frames of a sheet, with `end` excluded.
typedef struct FrameSpan {
    uint32_t first, end;
} FrameSpan;

typedef struct AnimationStep {
    uint32_t frame;
    double end; // In beats, from the start of the lead-in.
} AnimationStep;

// A yoyo is unrolled: its first frame leads in, and each cycle runs from the second frame out and
// back to the first.
typedef struct Animation {
    Atom texture;
    const AnimationStep *steps;
    uint32_t step_count, lead_in;
    uint32_t unplayed; // Steps that the last cycle leaves off its end.
    double rate;       // Beats a second.
    double repeat;     // Extra cycles; -1 for ever.
    double delay, repeat_delay;
    const struct Animation *namesake; // The next atlas tag with the same name; or NULL.
    FrameSpan sprite; // For a tag: all the frames of its sprite, in a sheet that may hold several.
} Animation;

typedef struct AnimationPose {
    bool started, finished;
    uint32_t frame; // Once it has started.
} AnimationPose;

AnimationPose animation_pose(const Animation *animation, int64_t ticks, double tick_rate);
// No later than the first tick count at which it is finished. INT64_MAX if it never is.
int64_t animation_earliest_end(const Animation *animation, double tick_rate);
