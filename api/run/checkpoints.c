#include "api/run/checkpoints.h"

#include "api/run/shared_world.h"
#include "core/base/memory.h"
#include "core/sim/step.h"

#include <pthread.h>

enum {
    SPARES_MAX = 16,
    KEYFRAMES_MAX = 16,
    KEYFRAME_WORK_NS = 40 * 1000 * 1000,
    // A keyframe must also save work in proportion to the memory that it takes.
    KEYFRAME_NS_PER_BYTE = 50,
};

struct Checkpoints {
    const Document *document;
    pthread_mutex_t lock;
    World *spares[SPARES_MAX];                 // The oldest first.
    SharedWorld *keyframes[KEYFRAMES_MAX + 1]; // By tick.
    size_t spare_count, keyframe_count;
    size_t bytes;
};

static int64_t keyframe_tick(const Checkpoints *checkpoints, size_t index) {
    return world_tick(shared_world_get(checkpoints->keyframes[index]));
}

Checkpoints *checkpoints_create(const Document *document) {
    Checkpoints *checkpoints = MEM_NEW(Checkpoints);
    if (checkpoints) {
        checkpoints->document = document;
        pthread_mutex_init(&checkpoints->lock, NULL);
    }
    return checkpoints;
}

void checkpoints_destroy(Checkpoints *checkpoints) {
    if (!checkpoints) {
        return;
    }
    for (size_t i = 0; i < checkpoints->spare_count; i++) {
        world_destroy(checkpoints->spares[i]);
    }
    for (size_t i = 0; i < checkpoints->keyframe_count; i++) {
        shared_world_release(checkpoints->keyframes[i]);
    }
    pthread_mutex_destroy(&checkpoints->lock);
    mem_free(checkpoints);
}

static World *remove_spare(Checkpoints *checkpoints, size_t index) {
    World **spares = checkpoints->spares, *spare = spares[index];
    memmove(spares + index, spares + index + 1,
            (--checkpoints->spare_count - index) * sizeof *spares);
    checkpoints->bytes -= world_weight(spare);
    return spare;
}

// The latest spare from `earliest` to `tick`, or NULL.
static World *take_spare(Checkpoints *checkpoints, int64_t earliest, int64_t tick) {
    size_t best = SPARES_MAX;
    for (size_t i = 0; i < checkpoints->spare_count; i++) {
        int64_t at = world_tick(checkpoints->spares[i]);
        if (at >= earliest && at <= tick) {
            best = i;
            earliest = at;
        }
    }
    return best < SPARES_MAX ? remove_spare(checkpoints, best) : NULL;
}

// How many keyframes lie at or before `tick`.
static size_t keyframes_until(const Checkpoints *checkpoints, int64_t tick) {
    size_t count = 0;
    while (count < checkpoints->keyframe_count && keyframe_tick(checkpoints, count) <= tick) {
        count++;
    }
    return count;
}

World *checkpoints_take(Checkpoints *checkpoints, int64_t tick, const Halt *halt, Error *err) {
    pthread_mutex_lock(&checkpoints->lock);
    size_t before = keyframes_until(checkpoints, tick);
    SharedWorld *keyframe = before ? checkpoints->keyframes[before - 1] : NULL;
    World *world =
        take_spare(checkpoints, keyframe ? world_tick(shared_world_get(keyframe)) : 0, tick);
    shared_world_retain(keyframe); // To be copied outside the lock.
    pthread_mutex_unlock(&checkpoints->lock);

    if (!world) {
        world = keyframe ? world_copy(shared_world_get(keyframe), err)
                         : world_create(checkpoints->document, halt, err);
    }
    shared_world_release(keyframe);
    return world;
}

void checkpoints_give(Checkpoints *checkpoints, World *world) {
    pthread_mutex_lock(&checkpoints->lock);
    World *oldest = checkpoints->spare_count == SPARES_MAX ? remove_spare(checkpoints, 0) : NULL;
    checkpoints->spares[checkpoints->spare_count++] = world;
    checkpoints->bytes += world_weight(world);
    pthread_mutex_unlock(&checkpoints->lock);
    world_destroy(oldest);
}

// Removes the keyframe whose loss leaves the smallest gap, so the rest stay evenly spread. The last
// is the dearest to reach, and stays.
static SharedWorld *thin_out(Checkpoints *checkpoints) {
    size_t best = 0;
    int64_t best_gap = keyframe_tick(checkpoints, 1);
    for (size_t i = 1; i + 1 < checkpoints->keyframe_count; i++) {
        int64_t gap = keyframe_tick(checkpoints, i + 1) - keyframe_tick(checkpoints, i - 1);
        if (gap < best_gap) {
            best = i;
            best_gap = gap;
        }
    }
    SharedWorld **keyframes = checkpoints->keyframes, *removed = keyframes[best];
    memmove(keyframes + best, keyframes + best + 1,
            (--checkpoints->keyframe_count - best) * sizeof *keyframes);
    checkpoints->bytes -= world_weight(shared_world_get(removed));
    return removed;
}

static void add_keyframe(Checkpoints *checkpoints, SharedWorld *keyframe) {
    pthread_mutex_lock(&checkpoints->lock);
    SharedWorld **keyframes = checkpoints->keyframes;
    size_t at = keyframes_until(checkpoints, world_tick(shared_world_get(keyframe)));
    memmove(keyframes + at + 1, keyframes + at,
            (checkpoints->keyframe_count++ - at) * sizeof *keyframes);
    keyframes[at] = keyframe;
    checkpoints->bytes += world_weight(shared_world_get(keyframe));
    SharedWorld *removed =
        checkpoints->keyframe_count > KEYFRAMES_MAX ? thin_out(checkpoints) : NULL;
    pthread_mutex_unlock(&checkpoints->lock);
    shared_world_release(removed);
}

bool checkpoints_offer(Checkpoints *checkpoints, const World *world, int64_t work_ns) {
    if (work_ns < KEYFRAME_WORK_NS) {
        return false;
    }
    size_t weight = world_weight(world);
    // A keyframe is a luxury, and must not take the memory that the seek itself needs.
    if ((size_t)work_ns < weight * KEYFRAME_NS_PER_BYTE || mem_used() + weight > mem_budget() / 2) {
        return false;
    }
    Error ignored;
    SharedWorld *keyframe = shared_world_create(world, &(SharedWorld *){NULL}, &ignored);
    if (keyframe) {
        add_keyframe(checkpoints, keyframe);
    }
    return keyframe;
}

size_t checkpoints_weight(Checkpoints *checkpoints) {
    pthread_mutex_lock(&checkpoints->lock);
    size_t bytes = checkpoints->bytes;
    pthread_mutex_unlock(&checkpoints->lock);
    return bytes;
}
