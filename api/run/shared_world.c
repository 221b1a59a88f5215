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
    SharedWorld *frozen = *spare;
    if (frozen) {
        if (!world_assign(frozen->world, world, err)) {
            return NULL;
        }
        *spare = NULL;
        return frozen;
    }
    frozen = MEM_NEW(SharedWorld);
    World *copy = frozen ? world_copy(world, err) : NULL;
    if (!copy) {
        mem_free(frozen);
        error_no_memory(err);
        return NULL;
    }
    *frozen = (SharedWorld){.references = 1, .world = copy};
    return frozen;
}

const World *shared_world_get(const SharedWorld *frozen) {
    return frozen->world;
}

void shared_world_retain(SharedWorld *frozen) {
    if (frozen) {
        atomic_fetch_add(&frozen->references, 1);
    }
}

void shared_world_release(SharedWorld *frozen) {
    if (frozen && atomic_fetch_sub(&frozen->references, 1) == 1) {
        world_destroy(frozen->world);
        mem_free(frozen);
    }
}

void shared_world_retire(SharedWorld *frozen, SharedWorld **spare) {
    if (!*spare && frozen && atomic_load(&frozen->references) == 1 &&
        world_weight(frozen->world) >= SPARE_BYTES) {
        *spare = frozen;
    } else {
        shared_world_release(frozen);
    }
}
