#include "server/documents/shelf.h"

#include "core/base/hash.h"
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

static LruKey address_key(const void *thing) {
    return (LruKey){{hash_mix(0, (uintptr_t)thing), (uintptr_t)thing}};
}

static void drop_parts(Shelf *shelf, const Assets *assets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        LruEntry *entry = lru_peek(&shelf->shared, address_key(part_at(assets, i).thing));
        Shared *shared = CONTAINER_OF(entry, Shared, entry);
        if (--shared->users == 0) {
            lru_remove(&shelf->shared, entry);
            mem_free(shared);
        }
    }
}

// False when memory runs out.
static bool add_parts(Shelf *shelf, const Assets *assets) {
    for (size_t i = 0; i <= assets->shared.count; i++) {
        SharedPart part = part_at(assets, i);
        Shared first = {{.key = address_key(part.thing), .bytes = part.bytes}, .users = 1};
        LruEntry *entry = lru_peek(&shelf->shared, first.entry.key);
        Shared *added =
            !entry && lru_reserve(&shelf->shared) ? mem_copy(&first, sizeof first) : NULL;
        if (entry) {
            CONTAINER_OF(entry, Shared, entry)->users++;
        } else if (added) {
            lru_add(&shelf->shared, &added->entry);
        } else {
            drop_parts(shelf, assets, i);
            return false;
        }
    }
    return true;
}

static Lru *list_of(Shelf *shelf, const CachedDocument *cached) {
    return cached->is_variant ? &shelf->variants : &shelf->originals;
}

static size_t total_bytes(const Shelf *shelf) {
    return shelf->originals.stats.bytes + shelf->variants.stats.bytes + shelf->shared.stats.bytes;
}

// What has to go next, or NULL. An original's variants go before it does.
static LruEntry *find_victim(const Shelf *shelf, size_t max_bytes) {
    const Lru *originals = &shelf->originals, *variants = &shelf->variants;
    bool is_full = total_bytes(shelf) > max_bytes;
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
static void trim_and_unlock(Shelf *shelf, size_t max_bytes) {
    for (LruEntry *entry; (entry = find_victim(shelf, max_bytes));) {
        CachedDocument *cached = CONTAINER_OF(entry, CachedDocument, entry);
        const Assets *assets = cached->document->assets;
        lru_remove(list_of(shelf, cached), entry);
        // An original counts the assets for its variants too.
        drop_parts(shelf, assets, cached->is_variant ? 0 : assets->shared.count + 1);
        pthread_mutex_unlock(&shelf->lock);
        cached_document_release(cached);
        pthread_mutex_lock(&shelf->lock);
    }
    pthread_mutex_unlock(&shelf->lock);
}

void shelf_open(Shelf *shelf, size_t max_bytes) {
    *shelf = (Shelf){.max_bytes = max_bytes};
    pthread_mutex_init(&shelf->lock, NULL);
}

void shelf_close(Shelf *shelf) {
    shelf_shed(shelf);
    lru_free(&shelf->originals);
    lru_free(&shelf->variants);
    lru_free(&shelf->shared);
    pthread_mutex_destroy(&shelf->lock);
}

void shelf_shed(Shelf *shelf) {
    pthread_mutex_lock(&shelf->lock);
    trim_and_unlock(shelf, 0);
}

LruStats shelf_stats(Shelf *shelf) {
    pthread_mutex_lock(&shelf->lock);
    LruStats stats = {shelf->originals.stats.count + shelf->variants.stats.count,
                      total_bytes(shelf), shelf->hits, shelf->misses};
    pthread_mutex_unlock(&shelf->lock);
    return stats;
}

void shelf_count(Shelf *shelf, bool is_hit) {
    pthread_mutex_lock(&shelf->lock);
    shelf->hits += is_hit;
    shelf->misses += !is_hit;
    pthread_mutex_unlock(&shelf->lock);
}

CachedDocument *shelf_find(Shelf *shelf, Digest key) {
    pthread_mutex_lock(&shelf->lock);
    LruEntry *entry = lru_find(&shelf->originals, key);
    entry = entry ? entry : lru_find(&shelf->variants, key);
    CachedDocument *cached = entry ? CONTAINER_OF(entry, CachedDocument, entry) : NULL;
    if (cached) {
        atomic_fetch_add(&cached->references, 1);
    }
    if (cached && cached->is_variant) {
        lru_find(&shelf->originals, cached->original);
    }
    pthread_mutex_unlock(&shelf->lock);
    return cached;
}

static bool has_original(const Shelf *shelf, const CachedDocument *variant) {
    LruEntry *entry = lru_peek(&shelf->originals, variant->original);
    return entry && CONTAINER_OF(entry, CachedDocument, entry)->document->assets ==
                        variant->document->assets;
}

void shelf_put(Shelf *shelf, CachedDocument *cached) {
    const Assets *assets = cached->document->assets;
    Lru *list = list_of(shelf, cached);
    size_t bytes = cached->entry.bytes = own_bytes(cached);
    for (size_t i = 0; i <= assets->shared.count; i++) {
        bytes += part_at(assets, i).bytes;
    }
    pthread_mutex_lock(&shelf->lock);
    if (bytes <= shelf->max_bytes && !lru_peek(list, cached->entry.key) && lru_reserve(list) &&
        (cached->is_variant ? has_original(shelf, cached) : add_parts(shelf, assets))) {
        lru_add(list, &cached->entry);
        atomic_fetch_add(&cached->references, 1);
    }
    trim_and_unlock(shelf, shelf->max_bytes);
}

void shelf_reweigh(Shelf *shelf, CachedDocument *cached) {
    size_t bytes = own_bytes(cached);
    pthread_mutex_lock(&shelf->lock);
    lru_resize(list_of(shelf, cached), &cached->entry, bytes);
    trim_and_unlock(shelf, shelf->max_bytes);
}
