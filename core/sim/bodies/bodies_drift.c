#include "core/sim/bodies/bodies_drift.h"

#include "core/model/motion.h"

static bool can_drift(const Scene *scene) {
    if (scene->spec->physics.colliders.count &&
        (scene->tweens.count || scene->rates.count || scene->binds.count)) {
        ARRAY_EACH(state, &scene->bodies) {
            if (body_is_immovable(&state->body) && !state->body.is_static) {
                return true;
            }
        }
    }
    return false;
}

static double progress_at(const Motion *motion, double begin, double time) {
    double slack = motion_slack(time);
    bool is_over = time + slack >= begin + motion_length(motion);
    return motion_progress(motion, is_over ? motion_last_pose(motion)
                                           : motion_pose(motion, time - begin, slack));
}

// Whether the track begins or repeats in this tick, and so jumps to its start value.
static bool track_will_leap(const Scene *scene, const Track *track) {
    const Tween *tween = &scene->tweens.items[track->tween];
    const Motion *motion = &track->motion;
    int64_t ticks = scene->clock - tween->started;
    double now = document_time(scene->world->document, ticks);
    double before = document_time(scene->world->document, ticks - 1);
    bool starts_elsewhere =
        !isnan(motion->from) || motion->path || motion->guide || motion->duration == 0;
    if (now - motion_slack(now) > tween->end && (tween->to < tween->last || tween->loop != 0)) {
        const Track *next =
            &scene->tracks.items[tween->to < tween->last ? tween->to : tween->first];
        if (track->link == next->link && starts_elsewhere) {
            return true;
        }
    }
    double begin = tween->begin + motion->delay;
    if (track->link != tween->link || track->done || now + motion_slack(now) < begin) {
        return false;
    }
    if (!track->running) {
        return starts_elsewhere;
    }
    return !motion->yoyo && progress_at(motion, begin, now) < progress_at(motion, begin, before);
}

static bool find_leaps(Drift *drift, Scene *scene) {
    if (!array_splice(&drift->leaps.any, sizeof(bool), 0, drift->leaps.count,
                      scene->objects.count)) {
        return false;
    }
    ARRAY_EACH(track, &scene->tracks) {
        if (track->property && track->object != NO_INDEX) {
            Object *object = &scene->objects.items[track->object];
            const double *slot = property_slot(track->property, object);
            if ((slot == &object->x || slot == &object->y) && track_will_leap(scene, track)) {
                drift->leaps.items[track->object] = true;
            }
        }
    }
    return true;
}

void drift_suspend(Drift *drift, Scene *scene) {
    for (uint32_t i = 0; i < drift->starts.count; i++) {
        Point now = object_world_position(scene_self(scene, scene->bodies.items[i].object));
        drift->starts.items[i].x -= now.x;
        drift->starts.items[i].y -= now.y;
    }
}

bool drift_begin(Drift *drift, Scene *scene) {
    uint32_t offsets = drift->starts.count;
    drift->starts.count = 0;
    if (!can_drift(scene)) {
        return true;
    }
    if (!find_leaps(drift, scene) || !ARRAY_RESERVE(&drift->starts, scene->bodies.count)) {
        return false;
    }
    ARRAY_EACH(state, &scene->bodies) {
        Point now = object_world_position(scene_self(scene, state->object));
        Point *start = &drift->starts.items[drift->starts.count++];
        *start = drift->starts.count <= offsets ? (Point){now.x + start->x, now.y + start->y} : now;
    }
    return true;
}

static Shift drift_of(const Drift *drift, Scene *scene, uint32_t body) {
    uint32_t object = scene->bodies.items[body].object;
    Shift shift = {0};
    for (uint32_t i = object; i != NO_INDEX; i = scene->objects.items[i].parent) {
        if (drift->leaps.items[i]) {
            return shift;
        }
    }
    Point start = drift->starts.items[body], now = object_world_position(scene_self(scene, object));
    store_finite(&shift.by[AXIS_X], now.x - start.x);
    store_finite(&shift.by[AXIS_Y], now.y - start.y);
    return shift;
}

bool drift_measure(Drift *drift, Scene *scene, Space *space) {
    space->drifts.count = 0;
    if (!drift->starts.count) {
        return true;
    }
    if (!ARRAY_RESERVE(&space->drifts, space->pair_table.bodies.count)) {
        return false;
    }
    ARRAY_EACH(body, &space->pair_table.bodies) {
        space->drifts.items[space->drifts.count++] = drift_of(drift, scene, *body);
    }
    return true;
}

void drift_free(Drift *drift) {
    ARRAY_FREE(&drift->starts);
    ARRAY_FREE(&drift->leaps);
}
