#include "api/run/checkpoints.h"

#include "core/base/memory.h"
#include "core/sim/step.h"

#include <pthread.h>

enum {
    SPARES_MAX = 16,
    LANDMARKS_MAX = 16,
    LANDMARK_WORK_NS = 40 * 1000 * 1000,
    // A landmark must also save work in proportion to the memory that it takes.
    LANDMARK_NS_PER_BYTE = 50,
};

// Counted, so that it can be copied outside the lock.
typedef struct Landmark {
    atomic_uint references;
    World *world;
} Landmark;

struct Checkpoints {
    const Document *document;
    pthread_mutex_t lock;
    World *spares[SPARES_MAX];              // The oldest first.
    Landmark *landmarks[LANDMARKS_MAX + 1]; // By tick.
    size_t spare_count, landmark_count;
    size_t bytes;
};

static void landmark_release(Landmark *landmark) {
    if (landmark && atomic_fetch_sub(&landmark->references, 1) == 1) {
        world_destroy(landmark->world);
        mem_free(landmark);
    }
}

static int64_t landmark_tick(const Checkpoints *checkpoints, size_t index) {
    return world_tick(checkpoints->landmarks[index]->world);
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
    for (size_t i = 0; i < checkpoints->landmark_count; i++) {
        landmark_release(checkpoints->landmarks[i]);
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

// How many landmarks lie at or before `tick`.
static size_t landmarks_until(const Checkpoints *checkpoints, int64_t tick) {
    size_t count = 0;
    while (count < checkpoints->landmark_count && landmark_tick(checkpoints, count) <= tick) {
        count++;
    }
    return count;
}

World *checkpoints_take(Checkpoints *checkpoints, int64_t tick, const Halt *halt, Error *err) {
    pthread_mutex_lock(&checkpoints->lock);
    size_t before = landmarks_until(checkpoints, tick);
    Landmark *landmark = before ? checkpoints->landmarks[before - 1] : NULL;
    World *world = take_spare(checkpoints, landmark ? world_tick(landmark->world) : 0, tick);
    if (landmark) {
        atomic_fetch_add(&landmark->references, 1);
    }
    pthread_mutex_unlock(&checkpoints->lock);

    if (!world) {
        world = landmark ? world_copy(landmark->world, err)
                         : world_create(checkpoints->document, halt, err);
    }
    landmark_release(landmark);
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

// Removes the landmark whose loss leaves the smallest gap, so the rest stay evenly spread. The last
// is the dearest to reach, and stays.
static Landmark *thin_out(Checkpoints *checkpoints) {
    size_t best = 0;
    int64_t best_gap = landmark_tick(checkpoints, 1);
    for (size_t i = 1; i + 1 < checkpoints->landmark_count; i++) {
        int64_t gap = landmark_tick(checkpoints, i + 1) - landmark_tick(checkpoints, i - 1);
        if (gap < best_gap) {
            best = i;
            best_gap = gap;
        }
    }
    Landmark **landmarks = checkpoints->landmarks, *removed = landmarks[best];
    memmove(landmarks + best, landmarks + best + 1,
            (--checkpoints->landmark_count - best) * sizeof *landmarks);
    checkpoints->bytes -= world_weight(removed->world);
    return removed;
}

static void add_landmark(Checkpoints *checkpoints, Landmark *landmark) {
    pthread_mutex_lock(&checkpoints->lock);
    Landmark **landmarks = checkpoints->landmarks;
    size_t at = landmarks_until(checkpoints, world_tick(landmark->world));
    memmove(landmarks + at + 1, landmarks + at,
            (checkpoints->landmark_count++ - at) * sizeof *landmarks);
    landmarks[at] = landmark;
    checkpoints->bytes += world_weight(landmark->world);
    Landmark *removed = checkpoints->landmark_count > LANDMARKS_MAX ? thin_out(checkpoints) : NULL;
    pthread_mutex_unlock(&checkpoints->lock);
    landmark_release(removed);
}

bool checkpoints_offer(Checkpoints *checkpoints, const World *world, int64_t work_ns) {
    if (work_ns < LANDMARK_WORK_NS) {
        return false;
    }
    size_t weight = world_weight(world);
    // A landmark is a luxury, and must not take the memory that the seek itself needs.
    if ((size_t)work_ns < weight * LANDMARK_NS_PER_BYTE || mem_used() + weight > mem_budget() / 2) {
        return false;
    }
    Error ignored;
    Landmark *landmark = MEM_NEW(Landmark);
    World *copy = landmark ? world_copy(world, &ignored) : NULL;
    if (!copy) {
        mem_free(landmark);
        return false;
    }
    *landmark = (Landmark){.references = 1, .world = copy};
    add_landmark(checkpoints, landmark);
    return true;
}

size_t checkpoints_weight(Checkpoints *checkpoints) {
    pthread_mutex_lock(&checkpoints->lock);
    size_t bytes = checkpoints->bytes;
    pthread_mutex_unlock(&checkpoints->lock);
    return bytes;
}
