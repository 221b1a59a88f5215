// Makes the rows of a tween from its spec.
#include "core/sim/tween/tween.h"

#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"

enum { TRACKS_PER_TWEEN = 8 }; // On average: what the limit on tweens allows for.

typedef struct Start {
    World *world;
    const TweenOrigin *origin;
    Handles targets;
    ARRAY(uint32_t) scenes; // The scenes that have a new Tween, as their last.
    Error *err;
} Start;

static bool is_named_by_id(Target target, const Object *object) {
    ARRAY_EACH(name, &target) {
        if (*name == object->id) {
            return true;
        }
    }
    return false;
}

static bool find_targets(Start *start, Target target) {
    World *world = start->world;
    start->targets.count = 0;
    if (target.count == 0) {
        return ARRAY_PUSH(&start->targets, start->origin->owner);
    }
    if (!world_find(world, target, start->origin->event, &start->targets)) {
        return false;
    }
    uint32_t kept = 0;
    ARRAY_EACH(handle, &start->targets) {
        if (!start->origin->is_local || handle->scene == world->current ||
            is_named_by_id(target, world_self(world, *handle).object)) {
            start->targets.items[kept++] = *handle;
        }
    }
    start->targets.count = kept;
    return true;
}

static bool ensure_tween(Start *start, const TweenSpec *spec, uint32_t scene_index) {
    World *world = start->world;
    Scene *scene = &world->scenes[scene_index];
    // Only a tween that is still being made has no link yet.
    if (scene->tweens.count && scene->tweens.items[scene->tweens.count - 1].link == NO_INDEX) {
        return true;
    }
    Tween tween = {.started = scene->clock,
                   .loop = spec->loop,
                   .id = spec->id,
                   .link = NO_INDEX,
                   .first = scene->tracks.count};
    return LIMIT_CHECK(world_limits(world), tweens, ++world->live_tweens, start->err) &&
           ((ARRAY_PUSH(&scene->tweens, tween) && ARRAY_PUSH(&start->scenes, scene_index)) ||
            error_no_memory(start->err));
}

// Stopped tweens must not count against the limits, so near a limit they are dropped at once.
static void make_room(World *world) {
    int64_t most = world_limits(world)->tweens;
    if (world->live_tweens >= most || world->live_tracks >= TRACKS_PER_TWEEN * most) {
        tweens_drop_stopped(world);
    }
}

static bool add_tracks(Start *start, const TweenSpec *spec, uint32_t link, Handle target,
                       double stagger) {
    World *world = start->world;
    Self self = world_self(world, target);
    bool flips_x = false, flips_y = false;
    ARRAY_EACH(each, &spec->links.items[link].tracks) {
        if (!selector_applies(&each->selector, self)) {
            continue;
        }
        make_room(world);
        if (!ensure_tween(start, spec, target.scene)) {
            return false;
        }
        if (++world->live_tracks > TRACKS_PER_TWEEN * world_limits(world)->tweens) {
            return LIMIT_FAIL(start->err, tweens,
                              "the properties being tweened are over %d times the limit of tweens",
                              TRACKS_PER_TWEEN);
        }
        Track track = {.object = target.object,
                       .tween = self.scene->tweens.count - 1,
                       .link = link,
                       .property = each->selector.property,
                       .motion = each->motion};
        track.motion.delay += stagger;
        // The first property that flips the target does so for all of them.
        track.motion.flip_x &= !flips_x;
        track.motion.flip_y &= !flips_y;
        flips_x |= track.motion.flip_x;
        flips_y |= track.motion.flip_y;
        if (!ARRAY_PUSH(&self.scene->tracks, track)) {
            return error_no_memory(start->err);
        }
    }
    return true;
}

static bool add_link(Start *start, const TweenSpec *spec, uint32_t link) {
    if (!find_targets(start, spec->links.items[link].target)) {
        return error_no_memory(start->err);
    }
    for (uint32_t i = 0; i < start->targets.count; i++) {
        if (!add_tracks(start, spec, link, start->targets.items[i],
                        i * spec->links.items[link].stagger)) {
            return false;
        }
    }
    return start->targets.count < 256 || halt_check(start->world->halt, start->err);
}

// Only a scene that is running hears events, so in another a tween ends with its first tick.
static bool launch(World *world, Scene *scene, bool may_end, Error *err) {
    Tween *tween = &scene->tweens.items[scene->tweens.count - 1];
    tween->last = scene->tracks.count;
    tween_begin_link(scene, tween, tween->first, 0);
    for (uint32_t i = tween->first; i < tween->last; i++) {
        dirty_list_note(scene_self(scene, scene->tracks.items[i].object));
    }
    bool ended = false;
    if (!tween_update(world, scene, tween, may_end ? &ended : NULL, err)) {
        return false;
    }
    if (ended) {
        world->live_tracks -= tween->last - tween->first;
        world->live_tweens--;
        scene->tracks.count = tween->first;
        scene->tweens.count--;
    }
    return true;
}

bool tween_start(World *world, const TweenSpec *spec, const TweenOrigin *origin, Error *err) {
    Start start = {.world = world, .origin = origin, .err = err};
    bool ok = true;
    for (uint32_t link = 0; ok && link < spec->links.count; link++) {
        ok = add_link(&start, spec, link);
    }
    ARRAY_EACH(scene, &start.scenes) {
        ok = ok && launch(world, &world->scenes[*scene],
                          *scene == world->current && !origin->is_dormant, err);
    }
    ARRAY_FREE(&start.targets);
    ARRAY_FREE(&start.scenes);
    return ok;
}
