#include "api/run/shared_world.h"

#include "core/base/memory.h"

#include <stdatomic.h>

// From this weight on, fresh pages cost several times what copying does.
enum { SPARE_BYTES = 8 << 20 };

struct SharedWorld {
    atomic_uint references;
    World *world;
};

SharedWorld *shared_world_create(const World *world, SharedWorld **spare, Error *err) {
    SharedWorld *shared = *spare;
    if (shared) {
        if (!world_assign(shared->world, world, err)) {
            return NULL;
        }
        *spare = NULL;
        return shared;
    }
    shared = MEM_NEW(SharedWorld);
    World *copy = shared ? world_copy(world, err) : NULL;
    if (!copy) {
        mem_free(shared);
        error_no_memory(err);
        return NULL;
    }
    *shared = (SharedWorld){.references = 1, .world = copy};
    return shared;
}

const World *shared_world_get(const SharedWorld *shared) {
    return shared->world;
}

void shared_world_retain(SharedWorld *shared) {
    if (shared) {
        atomic_fetch_add(&shared->references, 1);
    }
}

void shared_world_release(SharedWorld *shared) {
    if (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
        world_destroy(shared->world);
        mem_free(shared);
    }
}

void shared_world_retire(SharedWorld *shared, SharedWorld **spare) {
    if (!*spare && shared && atomic_load(&shared->references) == 1 &&
        world_weight(shared->world) >= SPARE_BYTES) {
        *spare = shared;
    } else {
        shared_world_release(shared);
    }
}
