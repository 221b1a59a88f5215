#include "server/documents/document_cache.h"

#include "core/base/memory.h"
#include "core/render/pool.h"

enum { ORIGINALS_MAX = 256, VARIANTS_MAX = 256, VARIANTS_SHARE = 4 };

typedef struct Shared {
    LruEntry entry; // Keyed by the thing's address.
    size_t users;
} Shared;

CachedDocument *cached_document_create(const Document *document, Digest key) {
    CachedDocument *cached = mem_alloc(sizeof(CachedDocument));
    Checkpoints *checkpoints = cached ? checkpoints_create(document) : NULL;
    if (!checkpoints) {
        mem_free(cached);
        return NULL;
    }
    *cached = (CachedDocument){.document = document_retain(document),
                               .checkpoints = checkpoints,
                               .entry = {.key = key},
                               .references = 1};
    return cached;
}

void cached_document_release(CachedDocument *cached) {
    if (cached && atomic_fetch_sub(&cached->references, 1) == 1) {
        checkpoints_destroy(cached->checkpoints);
        document_release(cached->document);
        blob_release(cached->text);
        mem_free(cached);
    }
}

static size_t own_bytes(CachedDocument *cached) {
    return sizeof *cached + document_weight(cached->document) +
           checkpoints_weight(cached->checkpoints) + (cached->text ? cached->text->size : 0);
}

// The things that a document may share: its decoded files, and last the rest of its assets.
static SharedPart part_at(const Assets *assets, size_t index) {
    return index < assets->shared.count
               ? assets->shared.items[index]
               : (SharedPart){assets, sizeof *assets + assets->arena.bytes + assets->decoded_bytes -
                                          assets->shared_bytes};
}

static void drop_parts(DocumentCache *cache, const Assets *assets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        LruEntry *entry = lru_peek(&cache->shared, lru_address_key(part_at(assets, i).thing));
        Shared *shared = CONTAINER_OF(entry, Shared, entry);
        if (--shared->users == 0) {
            lru_remove(&cache->shared, entry);
            mem_free(shared);
        }
    }
}

// False when memory runs out.
static bool add_parts(DocumentCache *cache, const Assets *assets) {
    for (size_t i = 0; i <= assets->shared.count; i++) {
        SharedPart part = part_at(assets, i);
        Shared first = {{.key = lru_address_key(part.thing), .bytes = part.bytes}, .users = 1};
        LruEntry *entry = lru_peek(&cache->shared, first.entry.key);
        Shared *added =
            !entry && lru_reserve(&cache->shared) ? mem_copy(&first, sizeof first) : NULL;
        if (entry) {
            CONTAINER_OF(entry, Shared, entry)->users++;
        } else if (added) {
            lru_add(&cache->shared, &added->entry);
        } else {
            drop_parts(cache, assets, i);
            return false;
        }
    }
    return true;
}

static Lru *list_of(DocumentCache *cache, const CachedDocument *cached) {
    return cached->is_variant ? &cache->variants : &cache->originals;
}

static size_t total_bytes(const DocumentCache *cache) {
    return cache->originals.stats.bytes + cache->variants.stats.bytes + cache->shared.stats.bytes;
}

// What has to go next, or NULL. An original's variants go before it does.
static LruEntry *find_victim(const DocumentCache *cache, size_t max_bytes) {
    const Lru *originals = &cache->originals, *variants = &cache->variants;
    bool is_full = total_bytes(cache) > max_bytes;
    if (variants->stats.count > VARIANTS_MAX ||
        (is_full && variants->stats.bytes > max_bytes / VARIANTS_SHARE)) {
        return variants->oldest;
    }
    if (!is_full && originals->stats.count <= ORIGINALS_MAX) {
        return NULL;
    }
    for (LruEntry *entry = variants->oldest; entry; entry = entry->newer) {
        const CachedDocument *variant = CONTAINER_OF(entry, CachedDocument, entry);
        if (memcmp(&variant->original, &originals->oldest->key, sizeof(Digest)) == 0) {
            return entry;
        }
    }
    return originals->oldest;
}

// Called with the lock, which it gives up.
static void trim_and_unlock(DocumentCache *cache, size_t max_bytes) {
    for (LruEntry *entry; (entry = find_victim(cache, max_bytes));) {
        CachedDocument *cached = CONTAINER_OF(entry, CachedDocument, entry);
        const Assets *assets = cached->document->assets;
        lru_remove(list_of(cache, cached), entry);
        // An original counts the assets for its variants too.
        drop_parts(cache, assets, cached->is_variant ? 0 : assets->shared.count + 1);
        pthread_mutex_unlock(&cache->lock);
        cached_document_release(cached);
        pthread_mutex_lock(&cache->lock);
    }
    pthread_mutex_unlock(&cache->lock);
}

void document_cache_open(DocumentCache *cache, size_t max_bytes) {
    *cache = (DocumentCache){.max_bytes = max_bytes};
    pthread_mutex_init(&cache->lock, NULL);
}

void document_cache_close(DocumentCache *cache) {
    document_cache_shed(cache);
    lru_free(&cache->originals);
    lru_free(&cache->variants);
    lru_free(&cache->shared);
    pthread_mutex_destroy(&cache->lock);
}

void document_cache_shed(DocumentCache *cache) {
    pthread_mutex_lock(&cache->lock);
    trim_and_unlock(cache, 0);
}

LruStats document_cache_stats(DocumentCache *cache) {
    pthread_mutex_lock(&cache->lock);
    LruStats stats = {cache->originals.stats.count + cache->variants.stats.count,
                      total_bytes(cache), cache->hits, cache->misses};
    pthread_mutex_unlock(&cache->lock);
    return stats;
}

CachedDocument *document_cache_find(DocumentCache *cache, Digest key) {
    pthread_mutex_lock(&cache->lock);
    LruEntry *entry = lru_find(&cache->originals, key);
    entry = entry ? entry : lru_find(&cache->variants, key);
    CachedDocument *cached = entry ? CONTAINER_OF(entry, CachedDocument, entry) : NULL;
    if (cached) {
        atomic_fetch_add(&cached->references, 1);
    }
    if (cached && cached->is_variant) {
        lru_find(&cache->originals, cached->original);
    }
    pthread_mutex_unlock(&cache->lock);
    return cached;
}

static bool has_original(const DocumentCache *cache, const CachedDocument *variant) {
    LruEntry *entry = lru_peek(&cache->originals, variant->original);
    return entry && CONTAINER_OF(entry, CachedDocument, entry)->document->assets ==
                        variant->document->assets;
}

void document_cache_put(DocumentCache *cache, CachedDocument *cached) {
    const Assets *assets = cached->document->assets;
    Lru *list = list_of(cache, cached);
    size_t bytes = cached->entry.bytes = own_bytes(cached);
    for (size_t i = 0; i <= assets->shared.count; i++) {
        bytes += part_at(assets, i).bytes;
    }
    pthread_mutex_lock(&cache->lock);
    if (bytes <= cache->max_bytes && !lru_peek(list, cached->entry.key) && lru_reserve(list) &&
        (cached->is_variant ? has_original(cache, cached) : add_parts(cache, assets))) {
        lru_add(list, &cached->entry);
        atomic_fetch_add(&cached->references, 1);
    }
    trim_and_unlock(cache, cache->max_bytes);
}

void document_cache_reweigh(DocumentCache *cache, CachedDocument *cached) {
    size_t bytes = own_bytes(cached);
    pthread_mutex_lock(&cache->lock);
    lru_resize(list_of(cache, cached), &cached->entry, bytes);
    trim_and_unlock(cache, cache->max_bytes);
}
