// Many small allocations that are freed together. Zero is empty; one thread at a time.
#pragma once

#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *newest;
    size_t used;  // Of the newest block.
    size_t bytes; // Held in all blocks.
} Arena;

// Zeroed, aligned to 8 bytes, and never moved. These return NULL when memory runs out.
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length); // Adds the closing NUL.
char *arena_text(Arena *arena, const char *text);
// Forgets everything, but keeps the newest block for the next use.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
