#include "api/files/file_cache.h"

#include "core/base/memory.h"

#include <nettle/base16.h>
#include <pthread.h>
#include <stdio.h>

struct CachedFile {
    LruEntry by_content, by_address, idle;
    FileCache *cache;
    AssetId id;
    Blob *bytes;
    size_t holds;
    ARRAY(Decoded) decoded;
};

struct FileCache {
    size_t idle_bytes_max;
    pthread_mutex_t lock; // Over the rest, and over what changes in the files.
    Lru by_content, idle;
    Lru by_address; // Of their bytes, which spares hashing those that came from here.
    uint64_t hits, misses;
};

#define FILE_OF(entry, member) ((CachedFile *)((char *)(entry)-offsetof(CachedFile, member)))

// The first half of the id's SHA-256.
static bool content_key(const char *id, LruKey *key) {
    const char *digits = strchr(id, ':');
    struct base16_decode_ctx hex;
    size_t size;
    base16_decode_init(&hex);
    *key = (LruKey){0};
    return digits && strlen(digits) > 2 * sizeof *key &&
           base16_decode_update(&hex, &size, (uint8_t *)key, 2 * sizeof *key, digits + 1);
}

FileCache *file_cache_create(size_t idle_bytes_max) {
    FileCache *cache = MEM_NEW(FileCache);
    if (cache) {
        cache->idle_bytes_max = idle_bytes_max;
        pthread_mutex_init(&cache->lock, NULL);
    }
    return cache;
}

void file_cache_destroy(FileCache *cache) {
    if (cache) {
        file_cache_shed(cache);
        lru_free(&cache->by_content);
        lru_free(&cache->by_address);
        lru_free(&cache->idle);
        pthread_mutex_destroy(&cache->lock);
        mem_free(cache);
    }
}

// Called with the lock, which it gives up. The file is neither held nor listed as idle.
static void forget_and_unlock(CachedFile *file) {
    FileCache *cache = file->cache;
    lru_remove(&cache->by_content, &file->by_content);
    lru_remove(&cache->by_address, &file->by_address);
    pthread_mutex_unlock(&cache->lock);
    ARRAY_EACH(decoded, &file->decoded) {
        decoded->release(decoded->thing);
    }
    ARRAY_FREE(&file->decoded);
    blob_release(file->bytes);
    mem_free(file);
}

static void trim_and_unlock(FileCache *cache, size_t max_bytes) {
    for (LruEntry *entry; (entry = lru_evict(&cache->idle, max_bytes));) {
        forget_and_unlock(FILE_OF(entry, idle));
        pthread_mutex_lock(&cache->lock);
    }
    pthread_mutex_unlock(&cache->lock);
}

void file_cache_shed(FileCache *cache) {
    pthread_mutex_lock(&cache->lock);
    trim_and_unlock(cache, 0);
}

LruStats file_cache_stats(FileCache *cache) {
    pthread_mutex_lock(&cache->lock);
    LruStats stats = {cache->idle.stats.count, cache->idle.stats.bytes, cache->hits, cache->misses};
    pthread_mutex_unlock(&cache->lock);
    return stats;
}

// With the lock.
static CachedFile *hold(CachedFile *file) {
    if (file->idle.is_listed) {
        lru_remove(&file->cache->idle, &file->idle);
    }
    file->holds++;
    return file;
}

CachedFile *file_cache_find(FileCache *cache, const char *id) {
    LruKey key;
    if (!content_key(id, &key)) {
        return NULL;
    }
    pthread_mutex_lock(&cache->lock);
    LruEntry *entry = lru_peek(&cache->by_content, key);
    CachedFile *file = entry ? FILE_OF(entry, by_content) : NULL;
    file = file && strcmp(file->id.text, id) == 0 ? hold(file) : NULL;
    pthread_mutex_unlock(&cache->lock);
    return file;
}

// With the lock.
static CachedFile *insert(FileCache *cache, Blob *bytes, const AssetId *id, LruKey key) {
    bool has_room = lru_reserve(&cache->by_content) && lru_reserve(&cache->by_address);
    CachedFile *file = has_room ? mem_alloc(sizeof(CachedFile)) : NULL;
    if (file) {
        *file = (CachedFile){
            .by_content = {.key = key},
            .by_address = {.key = lru_address_key(bytes)},
            .idle = {.key = key, .bytes = sizeof(CachedFile) + bytes->size},
            .cache = cache,
            .id = *id,
            .bytes = blob_retain(bytes),
            .holds = 1,
        };
        lru_add(&cache->by_content, &file->by_content);
        lru_add(&cache->by_address, &file->by_address);
    }
    return file;
}

CachedFile *file_cache_add(FileCache *cache, Blob *bytes, const char *id) {
    pthread_mutex_lock(&cache->lock);
    LruEntry *entry = lru_peek(&cache->by_address, lru_address_key(bytes));
    CachedFile *file = entry ? hold(FILE_OF(entry, by_address)) : NULL;
    pthread_mutex_unlock(&cache->lock);
    if (file) {
        return file;
    }
    AssetId own = id ? (AssetId){0} : asset_id_of(bytes->bytes, bytes->size);
    if (id) {
        snprintf(own.text, sizeof own.text, "%s", id);
    }
    LruKey key;
    content_key(own.text, &key);
    pthread_mutex_lock(&cache->lock);
    entry = lru_peek(&cache->by_content, key);
    file = entry ? hold(FILE_OF(entry, by_content)) : insert(cache, bytes, &own, key);
    pthread_mutex_unlock(&cache->lock);
    return file;
}

void cached_file_release(CachedFile *file) {
    if (!file) {
        return;
    }
    FileCache *cache = file->cache;
    pthread_mutex_lock(&cache->lock);
    if (--file->holds > 0 ||
        (file->idle.bytes <= cache->idle_bytes_max && lru_add(&cache->idle, &file->idle))) {
        trim_and_unlock(cache, cache->idle_bytes_max);
    } else {
        forget_and_unlock(file);
    }
}

Blob *cached_file_bytes(const CachedFile *file) {
    return file->bytes;
}

const char *cached_file_id(const CachedFile *file) {
    return file->id.text;
}

// With the lock.
static Decoded find_decoded(const CachedFile *file, uint64_t use) {
    ARRAY_EACH(decoded, &file->decoded) {
        if (decoded->use == use) {
            return *decoded;
        }
    }
    return (Decoded){0};
}

Decoded cached_file_recall(CachedFile *file, uint64_t use) {
    FileCache *cache = file->cache;
    pthread_mutex_lock(&cache->lock);
    Decoded decoded = find_decoded(file, use);
    cache->hits += decoded.thing != NULL;
    cache->misses += decoded.thing == NULL;
    pthread_mutex_unlock(&cache->lock);
    return decoded;
}

bool cached_file_offer(CachedFile *file, const Decoded *decoded) {
    // A held file is never trimmed, so its products must not pile up, one for each colour key.
    enum { PRODUCTS_MAX = 4 };
    pthread_mutex_lock(&file->cache->lock);
    bool is_taken = file->decoded.count < PRODUCTS_MAX && !find_decoded(file, decoded->use).thing &&
                    ARRAY_PUSH(&file->decoded, *decoded);
    file->idle.bytes += is_taken && !decoded->is_a_view ? decoded->size : 0;
    pthread_mutex_unlock(&file->cache->lock);
    return is_taken;
}
