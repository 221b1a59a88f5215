#include "server/documents/library.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/render/pool.h"

#include <pthread.h>
#include <stdio.h>

enum { DOCUMENTS_MAX = 256, CONFIRMATIONS = 256, CONFIRMATION_MS = 1000 };

typedef struct Confirmation {
    StoreId id;
    int64_t until_ns;
    uint64_t deletions; // The library's count of them before the store was asked.
} Confirmation;

struct Library {
    const Engine *engine;
    Store *store;
    const char *folder;
    size_t max_bytes;

    pthread_mutex_t lock; // Over the rest. Nothing is read or freed under it.
    Lru documents;
    Confirmation confirmations[CONFIRMATIONS];
    uint64_t deletions;
};

Library *library_create(const Engine *engine, Store *store, const char *folder, size_t max_bytes) {
    Library *library = mem_alloc(sizeof(Library));
    if (library) {
        *library =
            (Library){.engine = engine, .store = store, .folder = folder, .max_bytes = max_bytes};
        pthread_mutex_init(&library->lock, NULL);
    }
    return library;
}

void library_destroy(Library *library) {
    if (library) {
        library_shed(library);
        lru_free(&library->documents);
        pthread_mutex_destroy(&library->lock);
        mem_free(library);
    }
}

void cached_document_release(CachedDocument *cached) {
    if (cached && atomic_fetch_sub(&cached->references, 1) == 1) {
        checkpoints_destroy(cached->checkpoints);
        document_release(cached->document);
        mem_free(cached);
    }
}

// Called with the lock, which it gives up.
static void trim_and_unlock(Library *library, size_t max_bytes) {
    Lru *documents = &library->documents;
    for (;;) {
        LruEntry *entry =
            lru_evict(documents, documents->stats.count > DOCUMENTS_MAX ? 0 : max_bytes);
        pthread_mutex_unlock(&library->lock);
        if (!entry) {
            return;
        }
        cached_document_release(CONTAINER_OF(entry, CachedDocument, entry));
        pthread_mutex_lock(&library->lock);
    }
}

void library_shed(Library *library) {
    pthread_mutex_lock(&library->lock);
    trim_and_unlock(library, 0);
}

void library_reweigh(Library *library, CachedDocument *cached) {
    size_t bytes = cached->document_bytes + checkpoints_weight(cached->checkpoints);
    pthread_mutex_lock(&library->lock);
    lru_resize(&library->documents, &cached->entry, bytes);
    trim_and_unlock(library, library->max_bytes);
}

LruStats library_stats(Library *library) {
    pthread_mutex_lock(&library->lock);
    LruStats stats = library->documents.stats;
    pthread_mutex_unlock(&library->lock);
    return stats;
}

static CachedDocument *find(Library *library, Digest key, bool counts) {
    pthread_mutex_lock(&library->lock);
    LruEntry *entry = lru_find(&library->documents, key);
    CachedDocument *cached = entry ? CONTAINER_OF(entry, CachedDocument, entry) : NULL;
    if (cached) {
        atomic_fetch_add(&cached->references, 1);
        library->documents.stats.hits += counts;
    }
    pthread_mutex_unlock(&library->lock);
    return cached;
}

static CachedDocument *cached_document_create(const Document *document, Digest key) {
    CachedDocument *cached = mem_alloc(sizeof(CachedDocument));
    Checkpoints *checkpoints = cached ? checkpoints_create(document) : NULL;
    if (!checkpoints) {
        mem_free(cached);
        return NULL;
    }
    size_t bytes = sizeof(CachedDocument) + document_weight(document);
    *cached = (CachedDocument){.document = document_retain(document),
                               .checkpoints = checkpoints,
                               .entry = {.key = key, .bytes = bytes},
                               .references = 1,
                               .document_bytes = bytes};
    return cached;
}

// Caches a document, unless another thread was first or it is larger than the whole cache.
static void keep(Library *library, CachedDocument *cached) {
    pthread_mutex_lock(&library->lock);
    if (cached->entry.bytes <= library->max_bytes &&
        !lru_find(&library->documents, cached->entry.key) &&
        lru_add(&library->documents, &cached->entry)) {
        atomic_fetch_add(&cached->references, 1);
    }
    trim_and_unlock(library, library->max_bytes);
}

static void digest_value(Digester *text, const Value *value) {
    uint32_t head[] = {value->type, value->count};
    digester_add(text, head, sizeof head);
    if (value->type == VALUE_STRING) {
        digester_add_string(text, value->string);
    } else if (value->type == VALUE_NUMBER || value->type == VALUE_BOOL) {
        double number = value->type == VALUE_NUMBER ? value->number : value->flag;
        digester_add(text, &number, sizeof number);
    }
    for (uint32_t i = 0; value->type == VALUE_LIST && i < value->count; i++) {
        digest_value(text, &value->items[i]);
    }
    for (uint32_t i = 0; value->type == VALUE_MAP && i < value->count; i++) {
        digester_add_string(text, value->members[i].key);
        digest_value(text, &value->members[i].value);
    }
}

static Digest key_with(Digester text, Overrides overrides) {
    for (size_t i = 0; i < overrides.count; i++) {
        const Override *override = &overrides.items[i];
        digester_add_string(&text, override->key);
        digester_add_string(&text, override->text ? "text" : "value");
        if (override->text) {
            digester_add_string(&text, override->text);
        } else {
            digest_value(&text, override->value);
        }
    }
    return digester_end(&text);
}

// A document that was read with overrides is also listed under this key, so that a reading with
// other overrides can share its assets.
static Digest shared_assets_key(Digester text) {
    digester_add_string(&text, "any overrides");
    return digester_end(&text);
}

static Blob *fetch_asset(void *store, const char *id, Error *err) {
    return store_get(store, STORE_ASSET, id, err);
}

Files *library_open_files(Library *library, const Upload *upload) {
    FilesDesc desc = {
        .parts = upload ? upload->parts.items : NULL,
        .part_count = upload ? upload->parts.count : 0,
        .folder = library->folder,
        .fetch = fetch_asset,
        .user = library->store,
    };
    return files_create(&desc, &library->engine->limits);
}

// A file in the folder may change, and an uploaded asset may be deleted.
static bool uses_only_parts(const Files *files, const Upload *upload) {
    size_t count, found = 0;
    const File *used = files_used(files, &count);
    for (size_t i = 0; i == found && i < count; i++) {
        ARRAY_EACH(part, &upload->parts) {
            if (part->bytes == used[i].bytes) {
                found++;
                break;
            }
        }
    }
    return found == count;
}

static void keep_and_share_assets(Library *library, CachedDocument *cached, Digester text,
                                  bool shares_assets) {
    keep(library, cached);
    CachedDocument *shared =
        shares_assets ? cached_document_create(cached->document, shared_assets_key(text)) : NULL;
    if (shared) {
        keep(library, shared);
        cached_document_release(shared);
    }
}

// `text` has digested all that the document is made of. `upload` is NULL for a stored one.
static CachedDocument *read_and_keep(Library *library, Digester text, DocumentDesc desc,
                                     const Upload *upload, Errors *errors) {
    Overrides overrides = {desc.overrides, desc.override_count};
    CachedDocument *relative = find(library, key_with(text, (Overrides){0}), false);
    relative = relative ? relative : find(library, shared_assets_key(text), false);
    World *world = NULL;
    desc.assets = relative ? relative->document->assets : NULL;
    desc.world = &world;
    desc.files = library_open_files(library, upload);
    Document *document = desc.files ? document_read(library->engine, &desc, errors) : NULL;
    CachedDocument *cached =
        document ? cached_document_create(document, key_with(text, overrides)) : NULL;
    if (cached) {
        checkpoints_give(cached->checkpoints, world);
        cached->entry.bytes += checkpoints_weight(cached->checkpoints);
        if (!upload || uses_only_parts(desc.files, upload)) {
            keep_and_share_assets(library, cached, text, !relative && overrides.count);
        }
    } else if (document || !desc.files) {
        world_destroy(world);
        errors_no_memory(errors);
    }
    document_release(document);
    files_destroy(desc.files);
    cached_document_release(relative);
    pthread_mutex_lock(&library->lock);
    library->documents.stats.misses++;
    pthread_mutex_unlock(&library->lock);
    return cached;
}

static Digester digest_stored(const char *id) {
    Digester text = digester_start();
    digester_add_string(&text, "stored");
    digester_add_string(&text, id);
    return text;
}

CachedDocument *library_find(Library *library, const char *id, Overrides overrides) {
    return find(library, key_with(digest_stored(id), overrides), true);
}

void library_adopt(Library *library, const char *id, const Document *document) {
    CachedDocument *cached =
        cached_document_create(document, key_with(digest_stored(id), (Overrides){0}));
    if (cached) {
        keep(library, cached);
        cached_document_release(cached);
    }
}

CachedDocument *library_load(Library *library, const char *id, Overrides overrides,
                             const Halt *halt, Errors *errors) {
    return library_load_small(library, id, overrides, SIZE_MAX, halt, errors);
}

CachedDocument *library_load_small(Library *library, const char *id, Overrides overrides,
                                   size_t max_bytes, const Halt *halt, Errors *errors) {
    CachedDocument *cached = library_find(library, id, overrides);
    if (cached) {
        return cached;
    }
    Blob *text = library_fetch_text(library, id, errors);
    if (!text || text->size > max_bytes) {
        blob_release(text);
        return NULL;
    }
    DocumentDesc desc = {.text = text->bytes,
                         .size = text->size,
                         .overrides = overrides.items,
                         .override_count = overrides.count,
                         .halt = halt};
    cached = read_and_keep(library, digest_stored(id), desc, NULL, errors);
    blob_release(text);
    return cached;
}

CachedDocument *library_read(Library *library, const Upload *upload, Overrides overrides,
                             const Halt *halt, Errors *errors) {
    Digester text = digester_start();
    digester_add_string(&text, "posted");
    digester_add_string(&text, upload->name ? upload->name : "");
    digester_add(&text, upload->text->bytes, upload->text->size);
    digester_add(&text, &upload->parts.count, sizeof upload->parts.count);
    ARRAY_EACH(part, &upload->parts) {
        digester_add_string(&text, part->path);
        digester_add(&text, part->bytes->bytes, part->bytes->size);
    }
    CachedDocument *cached = find(library, key_with(text, overrides), true);
    DocumentDesc desc = {.text = upload->text->bytes,
                         .size = upload->text->size,
                         .name = upload->name,
                         .overrides = overrides.items,
                         .override_count = overrides.count,
                         .halt = halt};
    return cached ? cached : read_and_keep(library, text, desc, upload, errors);
}

Blob *library_fetch_text(Library *library, const char *id, Errors *errors) {
    Error err;
    Blob *text = store_get(library->store, STORE_DOCUMENT, id, &err);
    if (!text) {
        errors_push(errors, &err);
    }
    return text;
}

const Engine *library_engine(const Library *library) {
    return library->engine;
}

static Confirmation *confirmation_of(Library *library, const char *id) {
    return &library->confirmations[hash_bytes(id, strlen(id)) % CONFIRMATIONS];
}

bool library_knows_stored(Library *library, const char *id) {
    const Confirmation *confirmation = confirmation_of(library, id);
    pthread_mutex_lock(&library->lock);
    bool is_known = confirmation->deletions == library->deletions &&
                    clock_ns() < confirmation->until_ns && strcmp(confirmation->id.text, id) == 0;
    pthread_mutex_unlock(&library->lock);
    return is_known;
}

bool library_check_stored(Library *library, const char *id, Error *err) {
    if (library_knows_stored(library, id)) {
        return true; // Another request has asked meanwhile.
    }
    pthread_mutex_lock(&library->lock);
    Confirmation confirmation = {.until_ns = clock_ns() + CONFIRMATION_MS * INT64_C(1000000),
                                 .deletions = library->deletions};
    pthread_mutex_unlock(&library->lock);
    if (!store_has(library->store, STORE_DOCUMENT, id, err)) {
        return false;
    }
    snprintf(confirmation.id.text, sizeof confirmation.id.text, "%s", id);
    pthread_mutex_lock(&library->lock);
    *confirmation_of(library, id) = confirmation;
    pthread_mutex_unlock(&library->lock);
    return true;
}

bool library_delete(Library *library, const char *id, Error *err) {
    bool is_deleted = store_delete(library->store, STORE_DOCUMENT, id, err);
    pthread_mutex_lock(&library->lock);
    library->deletions += is_deleted;
    pthread_mutex_unlock(&library->lock);
    return is_deleted;
}
