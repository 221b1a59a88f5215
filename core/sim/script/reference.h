// The 64 bits by which Lua knows an object, or a part of one.
#pragma once

#include "core/sim/script/meanings.h"
#include "core/sim/world/scene.h"

#include <assert.h>

// A reference has the object in its lowest bits, which Lua hashes, then the scene, then the part.
enum { OBJECT_BITS = 26, HANDLE_BITS = 64 - PART_BITS };

static inline uint64_t reference_to(Handle handle) {
    assert(handle.object >> OBJECT_BITS == 0 && handle.scene >> (HANDLE_BITS - OBJECT_BITS) == 0);
    return (uint64_t)handle.scene << OBJECT_BITS | handle.object;
}

static inline uint64_t reference_to_part(uint64_t reference, PartNumber part) {
    return reference % (1ULL << HANDLE_BITS) | (uint64_t)part << HANDLE_BITS;
}

static inline Handle handle_of(uint64_t reference) {
    return (Handle){(uint32_t)(reference % (1ULL << HANDLE_BITS) >> OBJECT_BITS),
                    reference % (1 << OBJECT_BITS)};
}

static inline PartNumber part_of(uint64_t reference) {
    return (PartNumber)(reference >> HANDLE_BITS);
}
