#include "server/documents/library.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "server/base/pools.h"

#include <stdio.h>

enum { CONFIRMATION_MS = 1000, IDLE_FILE_BYTES_MAX = 64 << 20 };

Library *library_create(const Engine *engine, Store *store, const char *folder, size_t max_bytes) {
    size_t idle_bytes = max_bytes / 2 < IDLE_FILE_BYTES_MAX ? max_bytes / 2 : IDLE_FILE_BYTES_MAX;
    Library *library = mem_alloc(sizeof(Library));
    FileCache *files = library ? file_cache_create(idle_bytes) : NULL;
    if (!files) {
        mem_free(library);
        return NULL;
    }
    *library = (Library){.engine = engine, .store = store, .folder = folder, .files = files};
    document_cache_open(&library->documents, max_bytes);
    pthread_mutex_init(&library->lock, NULL);
    return library;
}

void library_destroy(Library *library) {
    if (library) {
        document_cache_close(&library->documents);
        file_cache_destroy(library->files);
        pthread_mutex_destroy(&library->lock);
        mem_free(library);
    }
}

void library_shed(Library *library) {
    document_cache_shed(&library->documents);
    file_cache_shed(library->files);
}

static CachedDocument *find_and_count(Library *library, Digest key) {
    CachedDocument *cached = document_cache_find(&library->documents, key);
    library->documents.hits += cached != NULL;
    return cached;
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

bool overrides_replace_assets(Overrides overrides) {
    bool replaces = false;
    for (size_t i = 0; i < overrides.count; i++) {
        replaces |= overrides.items[i].kind == OVERRIDE_ASSET;
    }
    return replaces;
}

static Digest key_with(Digester text, Overrides overrides) {
    for (size_t i = 0; i < overrides.count; i++) {
        const Override *override = &overrides.items[i];
        digester_add(&text, &override->kind, sizeof override->kind);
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

// For a file that is known to be there, such as a stored document's own.
static Blob *fetch_known_asset(void *user, const char *id, Error *err) {
    Library *library = user;
    CachedFile *file = file_cache_find(library->files, id);
    Blob *bytes = file ? NULL : store_get(library->store, STORE_ASSET, id, err);
    if (bytes && !(file = file_cache_add(library->files, bytes, id))) {
        error_no_memory(err);
    }
    blob_release(bytes);
    bytes = file ? blob_retain(cached_file_bytes(file)) : NULL;
    cached_file_release(file);
    return bytes;
}

// The cache may have a file that has left the store, or was never in it.
static Blob *fetch_asset(void *user, const char *id, Error *err) {
    Library *library = user;
    return store_use_asset(library->store, id, err) ? fetch_known_asset(user, id, err) : NULL;
}

Files *library_open_files(Library *library, const Upload *upload) {
    FilesDesc desc = {
        .parts = upload ? upload->parts.items : NULL,
        .part_count = upload ? upload->parts.count : 0,
        .folder = library->folder,
        .fetch = fetch_asset,
        .user = library,
        .cache = library->files,
    };
    return files_create(&desc, &library->engine->limits);
}

// A stored document stands alone, so nothing that it names is looked for in the folder.
static Files *open_stored_files(Library *library) {
    FilesDesc desc = {.fetch = fetch_known_asset, .user = library, .cache = library->files};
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

// What a document is read from.
typedef struct Origin {
    Digester digester; // Has digested all that it is made of.
    Blob *text;
    const Upload *upload;     // NULL for a stored document.
    CachedDocument *relative; // An earlier reading, whose assets will do; or NULL.
} Origin;

static CachedDocument *find_relative(Library *library, Digester text) {
    CachedDocument *relative =
        document_cache_find(&library->documents, key_with(text, (Overrides){0}));
    return relative ? relative : document_cache_find(&library->documents, shared_assets_key(text));
}

static void keep_original(Library *library, const Origin *origin, CachedDocument *cached) {
    bool keeps_text = !origin->upload && origin->text->size <= SMALL_DOCUMENT_BYTES;
    cached->text = keeps_text ? blob_retain(origin->text) : NULL;
    document_cache_put(&library->documents, cached);
}

static void keep_variant(Library *library, const Origin *origin, CachedDocument *cached) {
    cached->is_variant = true;
    cached->original =
        origin->relative ? origin->relative->entry.key : shared_assets_key(origin->digester);
    CachedDocument *original =
        origin->relative ? NULL : cached_document_create(cached->document, cached->original);
    if (original) {
        keep_original(library, origin, original);
        cached_document_release(original);
    }
    document_cache_put(&library->documents, cached);
}

static CachedDocument *read_and_keep(Library *library, const Origin *origin, Overrides overrides,
                                     const Halt *halt, Errors *errors) {
    const Upload *upload = origin->upload;
    // With an asset replaced it is read anew each time, from the file cache: if cached, each
    // request's picture would stay in memory for as long as its document.
    bool is_one_off = overrides_replace_assets(overrides);
    World *world = NULL;
    DocumentDesc desc = {
        .text = origin->text->bytes,
        .size = origin->text->size,
        .name = upload ? upload->name : NULL,
        .files = upload ? library_open_files(library, upload) : open_stored_files(library),
        .overrides = overrides.items,
        .override_count = overrides.count,
        .assets = origin->relative && !is_one_off ? origin->relative->document->assets : NULL,
        .halt = halt,
        .world = &world,
    };
    Document *document = desc.files ? document_read(library->engine, &desc, errors) : NULL;
    CachedDocument *cached =
        document ? cached_document_create(document, key_with(origin->digester, overrides)) : NULL;
    if (cached) {
        checkpoints_give(cached->checkpoints, world);
        if (!is_one_off && (!upload || uses_only_parts(desc.files, upload))) {
            (overrides.count ? keep_variant : keep_original)(library, origin, cached);
        }
    } else if (document || !desc.files) {
        world_destroy(world);
        errors_no_memory(errors);
    }
    document_release(document);
    files_destroy(desc.files);
    library->documents.misses++;
    return cached;
}

static Digester digest_stored(const char *id) {
    Digester text = digester_start();
    digester_add_string(&text, "stored");
    digester_add_string(&text, id);
    return text;
}

CachedDocument *library_find(Library *library, const char *id, Overrides overrides) {
    return find_and_count(library, key_with(digest_stored(id), overrides));
}

void library_adopt(Library *library, const char *id, const Document *document) {
    CachedDocument *cached =
        cached_document_create(document, key_with(digest_stored(id), (Overrides){0}));
    if (cached) {
        document_cache_put(&library->documents, cached);
        cached_document_release(cached);
    }
}

CachedDocument *library_load(Library *library, const char *id, Overrides overrides,
                             size_t max_bytes, const Halt *halt, Errors *errors) {
    CachedDocument *cached = library_find(library, id, overrides);
    if (cached) {
        return cached;
    }
    Origin origin = {.digester = digest_stored(id)};
    origin.relative = find_relative(library, origin.digester);
    origin.text = origin.relative && origin.relative->text
                      ? blob_retain(origin.relative->text)
                      : library_fetch_text(library, id, errors);
    bool may_read = origin.text && origin.text->size <= max_bytes;
    if (may_read && !origin.relative && overrides_replace_assets(overrides)) {
        // The document as it is is cached, and so holds the files that all requests use.
        origin.relative = read_and_keep(library, &origin, (Overrides){0}, halt, errors);
        may_read = origin.relative;
    }
    if (may_read) {
        cached = read_and_keep(library, &origin, overrides, halt, errors);
    }
    blob_release(origin.text);
    cached_document_release(origin.relative);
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
    CachedDocument *cached = find_and_count(library, key_with(text, overrides));
    if (!cached) {
        Origin origin = {text, upload->text, upload, find_relative(library, text)};
        cached = read_and_keep(library, &origin, overrides, halt, errors);
        cached_document_release(origin.relative);
    }
    return cached;
}

Blob *library_fetch_text(Library *library, const char *id, Errors *errors) {
    Error err;
    Blob *text = store_get(library->store, STORE_DOCUMENT, id, &err);
    if (!text) {
        errors_push(errors, &err);
    }
    return text;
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
    Confirmation confirmation = {.until_ns = clock_ns() + CONFIRMATION_MS * INT64_C(1000000),
                                 .deletions = library->deletions};
    if (!store_has(library->store, STORE_DOCUMENT, id, err)) {
        return false;
    }
    snprintf(confirmation.id.text, sizeof confirmation.id.text, "%s", id);
    pthread_mutex_lock(&library->lock);
    *confirmation_of(library, id) = confirmation;
    pthread_mutex_unlock(&library->lock);
    return true;
}

bool library_use_replacements(Library *library, Overrides overrides, Error *err) {
    for (size_t i = 0; i < overrides.count; i++) {
        const Override *override = &overrides.items[i];
        if (override->kind != OVERRIDE_ASSET) {
            continue;
        }
        if (!asset_id_is_valid(override->text)) {
            Value text = value_string(override->text);
            return error_set(err, ERROR_PARAMETER,
                             "assets.%s: expected the sha256: id of an uploaded asset, got %s",
                             override->key, value_show(&text).text);
        }
        if (!store_use_asset(library->store, override->text, err)) {
            return err->code == ERROR_NOT_FOUND &&
                   error_set(
                       err, ERROR_FILE,
                       "assets.%s: no asset with this id has been uploaded, or its ttl has passed",
                       override->key);
        }
    }
    return true;
}

bool library_delete(Library *library, const char *id, Error *err) {
    bool is_deleted = store_delete(library->store, STORE_DOCUMENT, id, err);
    library->deletions += is_deleted;
    return is_deleted;
}
