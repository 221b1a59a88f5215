// Remembers laid-out texts and glyphs, forgetting the least recently used. Thread-safe.
#pragma once

#include "core/base/lru.h"

#include <stdatomic.h>

typedef struct TextCache TextCache;

enum { TEXT_CACHE_BYTES = 16 << 20 };

// Begins each thing that is cached. Such a thing points at no font, so it may outlive any.
typedef struct Cached {
    LruEntry entry; // First, so that the cache can find the thing from it.
    atomic_uint references;
    void (*destroy)(struct Cached *cached);
} Cached;

TextCache *text_cache_create(size_t max_bytes); // NULL when memory runs out.
void text_cache_destroy(TextCache *cache);      // Accepts NULL.

// Returns a reference, or NULL if it is not there.
Cached *text_cache_find(TextCache *cache, uint64_t key);
// Takes a reference of its own, unless the key is there already or the thing is too big.
void text_cache_add(TextCache *cache, Cached *cached);
void cached_release(Cached *cached);
