#include "core/base/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { RESERVE_BYTES = 8 << 20 };

static _Thread_local int reserve_depth;
static atomic_size_t used;
static atomic_size_t budget = SIZE_MAX;
static atomic_long until_failure = -1;

static bool failure_is_due(void) {
    return atomic_load_explicit(&until_failure, memory_order_relaxed) >= 0 &&
           atomic_fetch_sub(&until_failure, 1) == 0;
}

// Threads that ask at the same moment may overshoot the budget by their one block each.
static bool has_room(size_t more) {
    size_t limit = mem_budget();
    limit += reserve_depth && limit <= PTRDIFF_MAX ? RESERVE_BYTES : 0;
    return !failure_is_due() && more <= PTRDIFF_MAX && more <= limit && mem_used() <= limit - more;
}

// The allocator knows each block's size already, so blocks need no header of ours.
static void *charge(void *block) {
    atomic_fetch_add_explicit(&used, malloc_usable_size(block), memory_order_relaxed);
    return block;
}

static void refund(size_t size) {
    atomic_fetch_sub_explicit(&used, size, memory_order_relaxed);
}

void *mem_alloc(size_t size) {
    return has_room(size) ? charge(malloc(size ? size : 1)) : NULL;
}

void *mem_zeroed(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || !has_room(total)) {
        return NULL;
    }
    return charge(calloc(1, total ? total : 1));
}

void *mem_resize(void *block, size_t size) {
    size_t before = malloc_usable_size(block);
    if (size > before && !has_room(size - before)) {
        return NULL;
    }
    void *moved = realloc(block, size ? size : 1);
    if (!moved) {
        return NULL;
    }
    refund(before);
    return charge(moved);
}

void *mem_copy(const void *bytes, size_t size) {
    void *copy = mem_alloc(size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *mem_copy_string(const char *text) {
    return mem_copy(text, strlen(text) + 1);
}

void mem_free(void *block) {
    if (block) {
        refund(malloc_usable_size(block));
        free(block);
    }
}

bool mem_claim(size_t size) {
    if (!has_room(size)) {
        return false;
    }
    atomic_fetch_add_explicit(&used, size, memory_order_relaxed);
    return true;
}

void mem_unclaim(size_t size) {
    refund(size);
}

void mem_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void mem_set_budget(size_t bytes) {
    atomic_store(&budget, bytes);
}

size_t mem_budget(void) {
    return atomic_load_explicit(&budget, memory_order_relaxed);
}

size_t mem_used(void) {
    return atomic_load_explicit(&used, memory_order_relaxed);
}

void mem_reserve_begin(void) {
    reserve_depth++;
}

void mem_reserve_end(void) {
    reserve_depth--;
}

bool mem_fail_after(long count) {
    return atomic_exchange(&until_failure, count < 0 ? -1 : count) >= 0;
}

void *mem_zalloc(void *opaque, unsigned count, unsigned size) {
    (void)opaque;
    return mem_alloc((size_t)count * size);
}

void mem_zfree(void *opaque, void *block) {
    (void)opaque;
    mem_free(block);
}
