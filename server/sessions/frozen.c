#include "server/sessions/frozen.h"

#include "core/base/memory.h"

#include <stdatomic.h>

// From this weight on, fresh pages cost several times what copying does.
enum { SPARE_BYTES = 8 << 20 };

struct Frozen {
    atomic_uint references;
    World *world;
};

Frozen *frozen_create(const World *world, Frozen **spare, Error *err) {
    Frozen *frozen = *spare;
    if (frozen) {
        if (!world_assign(frozen->world, world, err)) {
            return NULL;
        }
        *spare = NULL;
        return frozen;
    }
    frozen = MEM_NEW(Frozen);
    World *copy = frozen ? world_copy(world, err) : NULL;
    if (!copy) {
        mem_free(frozen);
        error_no_memory(err);
        return NULL;
    }
    *frozen = (Frozen){.references = 1, .world = copy};
    return frozen;
}

const World *frozen_world(const Frozen *frozen) {
    return frozen->world;
}

void frozen_retain(Frozen *frozen) {
    if (frozen) {
        atomic_fetch_add(&frozen->references, 1);
    }
}

void frozen_release(Frozen *frozen) {
    if (frozen && atomic_fetch_sub(&frozen->references, 1) == 1) {
        world_destroy(frozen->world);
        mem_free(frozen);
    }
}

void frozen_retire(Frozen *frozen, Frozen **spare) {
    if (!*spare && frozen && atomic_load(&frozen->references) == 1 &&
        world_weight(frozen->world) >= SPARE_BYTES) {
        *spare = frozen;
    } else {
        frozen_release(frozen);
    }
}
