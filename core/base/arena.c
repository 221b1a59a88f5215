#include "core/base/arena.h"

#include "core/base/memory.h"

#include <stdint.h>
#include <string.h>

enum { BLOCK_MIN = 1 << 10, BLOCK_MAX = 1 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size;
    char bytes[];
} ArenaBlock;

static void *take(Arena *arena, size_t size) {
    if (size > PTRDIFF_MAX) {
        return NULL;
    }
    size = (size + 7) & ~(size_t)7;
    if (!arena->newest || size > arena->newest->size - arena->used) {
        size_t usual = arena->bytes < BLOCK_MAX ? arena->bytes + BLOCK_MIN : BLOCK_MAX;
        size_t room = size > usual ? size : usual;
        ArenaBlock *block = mem_alloc(sizeof(ArenaBlock) + room);
        if (!block) {
            return NULL;
        }
        block->older = arena->newest;
        block->size = room;
        *arena = (Arena){.newest = block, .bytes = arena->bytes + room};
    }
    arena->used += size;
    return arena->newest->bytes + arena->used - size;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t total;
    void *place = __builtin_mul_overflow(count, size, &total) ? NULL : take(arena, total);
    return place ? memset(place, 0, total) : NULL;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *place = take(arena, size);
    return place && size ? memcpy(place, bytes, size) : place;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *place = take(arena, length + 1);
    if (place) {
        memcpy(place, length ? text : "", length);
        place[length] = '\0';
    }
    return place;
}

char *arena_text(Arena *arena, const char *text) {
    return arena_string(arena, text, strlen(text));
}

static void free_blocks(ArenaBlock *block) {
    while (block) {
        ArenaBlock *older = block->older;
        mem_free(block);
        block = older;
    }
}

void arena_reset(Arena *arena) {
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
        arena->used = 0;
        arena->bytes = arena->newest->size;
    }
}

void arena_free(Arena *arena) {
    free_blocks(arena->newest);
    *arena = (Arena){0};
}
