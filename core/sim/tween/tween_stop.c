// Finding a tween's tracks takes a pass over all tracks. So a stop is only recorded, as a
// TweenStop, and one pass applies all of them as the next tick begins.
#include "core/sim/tween/tween.h"

#include <stdlib.h>

static int compare_stops(const void *left, const void *right) {
    const TweenStop *a = left, *b = right;
    return a->object != b->object ? COMPARE(a->object, b->object) : COMPARE(a->id, b->id);
}

// Sorts the stops, and keeps only the latest for each object or id.
static void order_stops(Scene *scene) {
    TweenStop *stops = scene->stops.items;
    qsort(stops, scene->stops.count, sizeof *stops, compare_stops);
    uint32_t kept = 0;
    ARRAY_EACH(stop, &scene->stops) {
        if (!kept || compare_stops(&stops[kept - 1], stop) != 0) {
            stops[kept++] = *stop;
        } else if (stop->tracks > stops[kept - 1].tracks) {
            stops[kept - 1] = *stop;
        }
    }
    scene->stops.count = kept;
}

static bool reaches(const Scene *scene, TweenStop like, uint32_t track) {
    const TweenStop *stop =
        bsearch(&like, scene->stops.items, scene->stops.count, sizeof like, compare_stops);
    return stop && track < stop->tracks;
}

static void drop_stopped(Scene *scene) {
    order_stops(scene);
    for (uint32_t i = 0; i < scene->tracks.count; i++) {
        Track *track = &scene->tracks.items[i];
        Atom id = scene->tweens.items[track->tween].id;
        if (reaches(scene, (TweenStop){.object = track->object}, i) ||
            reaches(scene, (TweenStop){.object = NO_INDEX, .id = id}, i)) {
            track->object = NO_INDEX;
        }
    }
    scene->stops.count = 0;
    tweens_tidy(scene->world, scene);
}

void tweens_drop_stopped(World *world) {
    for (uint32_t i = 0; i < world->scene_count; i++) {
        if (world->scenes[i].stops.count) {
            drop_stopped(&world->scenes[i]);
        }
    }
}

// Stops never outnumber tracks, however many a tick's rules ask for.
static bool note(Scene *scene, uint32_t object, Atom id) {
    if (scene->stops.count && scene->stops.count >= scene->tracks.count) {
        drop_stopped(scene);
    }
    return !scene->tracks.count ||
           ARRAY_PUSH(&scene->stops, (TweenStop){object, id, scene->tracks.count});
}

bool tweens_stop_id(World *world, Atom id) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < world->scene_count; i++) {
        ok = note(&world->scenes[i], NO_INDEX, id);
    }
    return ok;
}

bool tweens_stop_object(Self self) {
    return note(self.scene, self_handle(self).object, 0);
}
