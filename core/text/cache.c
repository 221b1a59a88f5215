#include "core/text/cache.h"

#include "core/base/memory.h"

#include <pthread.h>

enum { BUCKETS = 8192 };

struct TextCache {
    pthread_mutex_t lock;
    size_t bytes, max_bytes;
    Cached ring; // Not an entry: the oldest is `newer` than this, and the newest is `older`.
    Cached *buckets[BUCKETS];
};

TextCache *text_cache_create(size_t max_bytes) {
    TextCache *cache = MEM_NEW(TextCache);
    if (cache) {
        pthread_mutex_init(&cache->lock, NULL);
        cache->max_bytes = max_bytes;
        cache->ring.newer = cache->ring.older = &cache->ring;
    }
    return cache;
}

// The link that points at the entry with this key, or else the NULL that ends its bucket.
static Cached **link_to(TextCache *cache, uint64_t key) {
    Cached **link = &cache->buckets[key % BUCKETS];
    while (*link && (*link)->key != key) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static void leave_ring(Cached *cached) {
    cached->newer->older = cached->older;
    cached->older->newer = cached->newer;
}

static void become_newest(TextCache *cache, Cached *cached) {
    cached->newer = &cache->ring;
    cached->older = cache->ring.older;
    cached->older->newer = cached;
    cache->ring.older = cached;
}

static void shrink_to(TextCache *cache, size_t bytes) {
    while (cache->bytes > bytes) {
        Cached *oldest = cache->ring.newer;
        leave_ring(oldest);
        *link_to(cache, oldest->key) = oldest->next_in_bucket;
        cache->bytes -= oldest->bytes;
        cached_release(oldest);
    }
}

void text_cache_destroy(TextCache *cache) {
    if (cache) {
        shrink_to(cache, 0);
        pthread_mutex_destroy(&cache->lock);
        mem_free(cache);
    }
}

Cached *text_cache_find(TextCache *cache, uint64_t key) {
    pthread_mutex_lock(&cache->lock);
    Cached *cached = *link_to(cache, key);
    if (cached) {
        leave_ring(cached);
        become_newest(cache, cached);
        atomic_fetch_add(&cached->references, 1);
    }
    pthread_mutex_unlock(&cache->lock);
    return cached;
}

void text_cache_add(TextCache *cache, Cached *cached) {
    pthread_mutex_lock(&cache->lock);
    if (cached->bytes <= cache->max_bytes && !*link_to(cache, cached->key)) {
        shrink_to(cache, cache->max_bytes - cached->bytes);
        *link_to(cache, cached->key) = cached;
        become_newest(cache, cached);
        cache->bytes += cached->bytes;
        atomic_fetch_add(&cached->references, 1);
    }
    pthread_mutex_unlock(&cache->lock);
}

void cached_release(Cached *cached) {
    if (atomic_fetch_sub(&cached->references, 1) == 1) {
        cached->destroy(cached);
    }
}
