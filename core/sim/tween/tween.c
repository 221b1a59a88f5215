#include "core/sim/tween/tween.h"

#include "core/model/motion.h"
#include "core/sim/tween/route.h"

__attribute__((cold)) static void read_ends(Track *track, Self self) {
    const Motion *motion = &track->motion;
    double current = property_get(track->property, self);
    if (track->property->kind->storage == STORE_INK && current < 0) {
        current = NO_VALUE; // A gradient is nothing that a colour can be mixed with.
    }
    double start =
        isnan(motion->from) ? current : operator_apply(motion->from_op, current, motion->from);
    double end = operator_apply(motion->to_op, start, motion->to);
    // A property without a value starts at the end. NaNs differ between machines: keep only ours.
    start = isnan(start) ? end : start;
    track->start = isfinite(start) ? start : NO_VALUE;
    track->end = isfinite(end) ? end : NO_VALUE;
}

static double number_between(const Track *track, double share) {
    return share == 1 ? track->end : track->start + (track->end - track->start) * share;
}

__attribute__((noinline)) static bool write_value(const Track *track, Self self, double share,
                                                  Error *err) {
    if (track->motion.guide) {
        route_place(self, track->motion.path, share, track->motion.turns);
        return true;
    }
    size_t count = 0;
    const double *path = NULL;
    if (track->motion.path) {
        path = atoms_bytes(&self.scene->world->atoms, track->motion.path, &count);
        count /= sizeof *path;
    }
    Interpolation kind = track->motion.interpolation;
    if (track->property->kind->mixing == MIX_COLOR) {
        Color color =
            count ? motion_path_color(path, count, kind, share)
                  : color_mix(color_of_value(track->start), color_of_value(track->end), share);
        return property_set(track->property, self, color, err);
    }
    double value =
        count ? motion_path_number(path, count, kind, share) : number_between(track, share);
    return property_set_number(track->property, self, value, err);
}

static inline bool track_update(Track *track, Self self, double link_begin, double time,
                                Error *err) {
    const Motion *motion = &track->motion;
    double begin = link_begin + motion->delay, slack = motion_slack(time);
    if (track->done || time + slack < begin) {
        return true;
    }
    track->done = time + slack >= begin + motion_length(motion);
    MotionPose pose =
        track->done ? motion_last_pose(motion) : motion_pose(motion, time - begin, slack);
    if ((motion->flip_x || motion->flip_y) && motion_is_flipped(motion, pose) != track->flipped) {
        track->flipped = !track->flipped;
        self.object->flip_x ^= motion->flip_x;
        self.object->flip_y ^= motion->flip_y;
    }
    if (!track->property) {
        return true;
    }
    if (!track->running) {
        track->running = true;
        read_ends(track, self);
        if (motion->guide && !route_make(self, motion->guide, &track->motion.path, err)) {
            return false;
        }
    }
    double share = ease_apply(&motion->ease, motion_progress(motion, pose));
    double *slot =
        motion->path | motion->guide ? NULL : property_slot(track->property, self.object);
    if (!slot) {
        return write_value(track, self, share, err);
    }
    double value = number_between(track, share);
    *slot = isfinite(value) ? value : *slot;
    return true;
}

void tween_begin_link(Scene *scene, Tween *tween, uint32_t index, double at) {
    Track *tracks = scene->tracks.items;
    tween->link = tracks[index].link;
    tween->begin = tween->end = at;
    for (tween->from = index; index < tween->last && tracks[index].link == tween->link; index++) {
        Track *track = &tracks[index];
        track->running = track->done = track->flipped = false;
        tween->end =
            maths_max(tween->end, at + track->motion.delay + motion_length(&track->motion));
    }
    tween->to = index;
}

// Links so short that a tick holds millions of them would take for ever.
static bool count_link(World *world, Error *err) {
    if (++world->work > world_limits(world)->rule_commands) {
        return LIMIT_FAIL(err, rule_commands, "chains of tweens begin too many links in one tick");
    }
    return world->work % 4096 || halt_check(world->halt, err);
}

static inline bool play_link(Scene *scene, const Tween *tween, double time, Error *err) {
    for (uint32_t i = tween->from; i < tween->to; i++) {
        Track *track = &scene->tracks.items[i];
        if (!track_update(track, scene_self(scene, track->object), tween->begin, time, err)) {
            return false;
        }
    }
    return true;
}

bool tween_update(World *world, Scene *scene, Tween *tween, bool *ended, Error *err) {
    double time = document_time(world->document, scene->clock - tween->started);
    double slack = motion_slack(time);
    for (double pass_began = NO_VALUE;;) {
        if (!play_link(scene, tween, time, err)) {
            return false;
        }
        bool wraps = tween->to == tween->last;
        // What is left of a loop may take no time, once its other targets are gone.
        if (wraps && time + slack >= tween->end && (tween->loop == 0 || tween->end == pass_began)) {
            break;
        }
        if (time - slack <= tween->end) {
            return true;
        }
        if (!count_link(world, err)) {
            return false;
        }
        if (wraps) {
            tween->loop -= tween->loop > 0;
            pass_began = tween->end;
        }
        tween_begin_link(scene, tween, wraps ? tween->first : tween->to, tween->end);
    }
    if (!ended) {
        return true;
    }
    *ended = true;
    for (uint32_t i = tween->first; i < tween->last; i++) {
        scene->tracks.items[i].object = NO_INDEX;
    }
    return world_raise(world, (Event){.type = EVENT_TWEEN_COMPLETE, .name = tween->id}, err);
}

bool tweens_step(World *world, Scene *scene, Error *err) {
    bool any_ended = false;
    int64_t started = scene->clock; // Neighbours mostly started together, and share their time.
    double time = 0;
    ARRAY_EACH(tween, &scene->tweens) {
        if (tween->started != started) {
            started = tween->started;
            time = document_time(world->document, scene->clock - started);
        }
        bool is_midway = time + motion_slack(time) < tween->end;
        if (is_midway ? !play_link(scene, tween, time, err)
                      : !tween_update(world, scene, tween, &any_ended, err)) {
            return false;
        }
    }
    if (any_ended) {
        tweens_tidy(world, scene);
    }
    return true;
}

int64_t tweens_next_event(const World *world, const Scene *scene) {
    double soonest = INFINITY, ms_per_tick = 1000 / world->document->tick_rate;
    ARRAY_EACH(tween, &scene->tweens) {
        double next = tween->end;
        for (uint32_t i = tween->from; i < tween->to; i++) {
            const Track *track = &scene->tracks.items[i];
            if (track->done || !track->property) {
                continue;
            }
            // A size is set through the scale, by the frame that the tick before left.
            if (track->property->phase != PHASE_PLAIN) {
                return 0;
            }
            double begin = tween->begin + track->motion.delay;
            next = maths_min(next, track->running ? begin + motion_length(&track->motion) : begin);
        }
        soonest = maths_min(soonest, (double)tween->started * ms_per_tick + next);
    }
    return (int64_t)maths_clamp(soonest / ms_per_tick * (1 - 0x1p-40), 0, TICK_NEVER);
}
