#include "core/text/cache.h"

#include "core/base/memory.h"

#include <pthread.h>

struct TextCache {
    pthread_mutex_t lock;
    size_t max_bytes;
    Lru things;
};

TextCache *text_cache_create(size_t max_bytes) {
    TextCache *cache = MEM_NEW(TextCache);
    if (cache) {
        pthread_mutex_init(&cache->lock, NULL);
        cache->max_bytes = max_bytes;
    }
    return cache;
}

static void shrink_to(TextCache *cache, size_t bytes) {
    for (LruEntry *oldest; (oldest = lru_evict(&cache->things, bytes));) {
        cached_release((Cached *)oldest);
    }
}

void text_cache_destroy(TextCache *cache) {
    if (cache) {
        shrink_to(cache, 0);
        lru_free(&cache->things);
        pthread_mutex_destroy(&cache->lock);
        mem_free(cache);
    }
}

Cached *text_cache_find(TextCache *cache, uint64_t key) {
    pthread_mutex_lock(&cache->lock);
    Cached *cached = (Cached *)lru_find(&cache->things, (LruKey){{key}});
    if (cached) {
        atomic_fetch_add(&cached->references, 1);
    }
    pthread_mutex_unlock(&cache->lock);
    return cached;
}

void text_cache_add(TextCache *cache, Cached *cached) {
    pthread_mutex_lock(&cache->lock);
    LruEntry *entry = &cached->entry;
    if (entry->bytes <= cache->max_bytes && !lru_peek(&cache->things, entry->key) &&
        lru_add(&cache->things, entry)) {
        atomic_fetch_add(&cached->references, 1);
        shrink_to(cache, cache->max_bytes);
    }
    pthread_mutex_unlock(&cache->lock);
}

void cached_release(Cached *cached) {
    if (atomic_fetch_sub(&cached->references, 1) == 1) {
        cached->destroy(cached);
    }
}
