// Working memory that is kept from one use to the next. Zero is empty; one thread at a time.
#pragma once

#include "core/base/memory.h"

#include <stdint.h>

typedef struct Scratch {
    char *block;
    size_t size;
} Scratch;

static inline void scratch_free(Scratch *scratch) {
    mem_free(scratch->block);
    *scratch = (Scratch){0};
}

// Returns `size` bytes that start on a cache line, or NULL when memory runs out. Their contents
// survive from the last use, unless the block has to grow.
static inline void *scratch_reserve(Scratch *scratch, size_t size) {
    if (!scratch->block || size > scratch->size) {
        scratch_free(scratch);
        scratch->block = size < SIZE_MAX - 64 ? mem_alloc(size + 64) : NULL;
        scratch->size = size;
    }
    return scratch->block ? scratch->block + -(uintptr_t)scratch->block % 64 : NULL;
}
