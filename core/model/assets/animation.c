#include "core/model/assets/animation.h"

#include "core/base/array.h"
#include "core/base/maths.h"

#include <math.h>

typedef struct Beats {
    double lead, cycle, period, total;
} Beats;

static const AnimationStep *last_step(const Animation *animation) {
    return &animation->steps[animation->step_count - 1 - animation->unplayed];
}

static Beats beats_of(const Animation *animation) {
    Beats beats = {.lead = animation->lead_in ? animation->steps[animation->lead_in - 1].end : 0};
    beats.cycle = animation->steps[animation->step_count - 1].end - beats.lead;
    beats.period = beats.cycle + animation->repeat_delay * animation->rate / 1000;
    double last_cycle = last_step(animation)->end - beats.lead;
    beats.total = animation->repeat < 0
                      ? INFINITY
                      : beats.lead + animation->repeat * beats.period + last_cycle;
    return beats;
}

// The first step that ends after `beat`, or the last.
static uint32_t frame_at(const Animation *animation, double beat) {
    uint32_t at = 0;
    LOWER_BOUND(at, animation->step_count - 1, i, !(animation->steps[i].end > beat))
    return animation->steps[at].frame;
}

AnimationPose animation_pose(const Animation *animation, int64_t ticks, double tick_rate) {
    // Raised by a few roundings' worth, so that an exact boundary never falls short.
    double ms = (double)ticks * 1000 / tick_rate * (1 + 0x1p-46) - animation->delay;
    if (ms < 0) {
        return (AnimationPose){0};
    }
    Beats beats = beats_of(animation);
    double beat = ms * animation->rate / 1000;
    if (beat >= beats.total) {
        return (AnimationPose){.started = true, .finished = true, last_step(animation)->frame};
    }
    if (beat > beats.lead) {
        beat -= floor((beat - beats.lead) / beats.period) * beats.period;
    }
    return (AnimationPose){.started = true, .frame = frame_at(animation, beat)};
}

int64_t animation_earliest_end(const Animation *animation, double tick_rate) {
    double ms = animation->delay + beats_of(animation).total * 1000 / animation->rate;
    double ticks = floor(ms * tick_rate / 1000 * (1 - 0x1p-40));
    return ticks < 0x1p52 ? (int64_t)maths_max(ticks, 0) : INT64_MAX;
}
