#include "api/files/loader.h"

#include "core/base/hash.h"
#include "core/codec/decode.h"
#include "core/text/fonts/font.h"

// The use of an image is its transparent colour, which has 32 bits.
static const uint64_t USE_AS_FONT = UINT64_MAX;

typedef struct Pending {
    File file;
    Color transparent;
    Image *image;
    uint32_t asset;
    CachedFile *cached; // Or NULL.
} Pending;

bool loader_open(Loader *loader, Files *files, const Limits *limits, const Halt *halt) {
    Files *own = files ? NULL : files_create(NULL, limits);
    *loader = (Loader){assets_create(), files ? files : own, own, limits, .halt = halt};
    return loader->assets && loader->files;
}

void loader_close(Loader *loader) {
    ARRAY_FREE(&loader->pending);
    atoms_free(&loader->keys);
    ARRAY_FREE(&loader->made);
    assets_release(loader->assets);
    files_destroy(loader->own_files);
}

bool loader_open_at(Loader *loader, const File *holder, const Node *src, File *out) {
    return node_ok(src) && node_expect(src, VALUE_STRING) &&
           (files_open(loader->files, holder, src->value->string, out, src->err) ||
            node_place_failure(src));
}

typedef struct Key {
    uint64_t bytes, use;
} Key;

// Files holds every blob that it has opened, so no two have one address.
static Key key_of(const File *file, uint64_t use) {
    return (Key){(uintptr_t)file->bytes, use};
}

const void *loader_recall(const Loader *loader, const File *file, uint64_t use) {
    Key key = key_of(file, use);
    Atom atom = atoms_find_hash(&loader->keys, hash_bytes(&key, sizeof key));
    return atom ? loader->made.items[atom - 1] : NULL;
}

bool loader_remember(Loader *loader, const File *file, uint64_t use, const void *thing,
                     Error *err) {
    Key key = key_of(file, use);
    return (ARRAY_RESERVE(&loader->made, (size_t)loader->made.count + 1) &&
            atoms_add(&loader->keys, &key, sizeof key) && ARRAY_PUSH(&loader->made, thing)) ||
           error_no_memory(err);
}

static size_t bytes_spent(const Loader *loader) {
    return loader->assets->decoded_bytes + loader->assets->arena.bytes;
}

bool loader_check(const Loader *loader, size_t more, Error *err) {
    return LIMIT_CHECK(loader->limits, decoded_bytes, bytes_spent(loader) + more, err) &&
           halt_check(loader->halt, err);
}

void *loader_alloc(Loader *loader, const Node *node, size_t count, size_t size) {
    if (!node_ok(node) || !loader_check(loader, count * size, node->err)) {
        return NULL;
    }
    void *block = arena_alloc(&loader->assets->arena, count ? count : 1, size);
    if (!block) {
        node_no_memory(node);
    }
    return block;
}

const char *loader_string(Loader *loader, const Node *node, const char *text) {
    size_t size = strlen(text) + 1;
    if (size == 1) {
        return node_ok(node) ? "" : NULL;
    }
    char *copy = loader_alloc(loader, node, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool loader_blame(const File *file, Error *err) {
    if (err->line) {
        err->file = (FilePlace){.line = err->line, .column = err->column};
    } else if (err->has_pointer && err->pointer[0]) {
        error_prefix(err, "%s: ", err->pointer);
    }
    if (err->code == ERROR_SYNTAX || err->code == ERROR_VALUE) {
        err->code = ERROR_FILE;
    }
    err->line = err->column = 0;
    err->has_pointer = false;
    err->pointer[0] = '\0';
    return file->path && error_in_file(err, file->path);
}

static void release_file(void *file) {
    cached_file_release(file);
}

// Has the assets hold the file in the cache. `cached` is NULL if there is no cache.
static bool hold_file(Loader *loader, const File *file, CachedFile **cached, Error *err) {
    FileCache *cache = files_cache(loader->files);
    *cached = cache ? file_cache_add(cache, file->bytes, NULL) : NULL;
    return !cache || (*cached && assets_own(loader->assets, *cached, release_file)) ||
           error_no_memory(err);
}

// Notes that the cache has what `decoded_bytes` counts already.
static bool note_shared(Loader *loader, const CachedFile *cached, const Decoded *decoded) {
    size_t bytes = cached_file_bytes(cached)->size + (decoded->is_a_view ? 0 : decoded->size);
    loader->assets->shared_bytes += decoded->size;
    return ARRAY_PUSH(&loader->assets->shared, (SharedPart){decoded->thing, bytes});
}

// Takes up what another document has decoded. It counts against the limit just the same.
static const void *reuse(Loader *loader, const CachedFile *cached, const Decoded *decoded,
                         const File *file, Error *err) {
    if (!loader_check(loader, decoded->size, err)) {
        return NULL;
    }
    loader->assets->decoded_bytes += decoded->size;
    bool ok = note_shared(loader, cached, decoded) || error_no_memory(err);
    return ok && loader_remember(loader, file, decoded->use, decoded->thing, err) ? decoded->thing
                                                                                  : NULL;
}

// Gives the thing to the cache, or else to the assets. False when memory runs out.
static bool share(Loader *loader, CachedFile *cached, const Decoded *decoded) {
    return cached && cached_file_offer(cached, decoded)
               ? note_shared(loader, cached, decoded)
               : assets_own(loader->assets, decoded->thing, decoded->release);
}

const void *loader_decode(Loader *loader, const File *file, uint64_t use, Decoder *decode,
                          Error *err) {
    const void *known = loader_recall(loader, file, use);
    CachedFile *cached;
    if (known || !hold_file(loader, file, &cached, err)) {
        return known;
    }
    Decoded decoded = cached ? cached_file_recall(cached, use) : (Decoded){0};
    if (decoded.thing) {
        return reuse(loader, cached, &decoded, file, err);
    }
    if (!decode(loader, cached ? cached_file_bytes(cached) : file->bytes, &decoded, err)) {
        return NULL;
    }
    decoded.use = use;
    loader->assets->decoded_bytes += decoded.size;
    bool ok = share(loader, cached, &decoded) || error_no_memory(err);
    return ok && loader_remember(loader, file, use, decoded.thing, err) ? decoded.thing : NULL;
}

static void close_font(void *font) {
    font_close(font);
}

static bool decode_font(const Loader *loader, Blob *bytes, Decoded *out, Error *err) {
    Blob *plain = font_file_unpack(bytes, loader->limits, loader->assets->decoded_bytes, err);
    size_t size = plain ? plain->size : 0;
    Font *font = plain && loader_check(loader, size, err) ? font_open(plain, err) : NULL;
    *out =
        (Decoded){.thing = font, .release = close_font, .size = size, .is_a_view = plain == bytes};
    blob_release(plain);
    return font;
}

const Font *loader_font(Loader *loader, const File *file, Error *err) {
    const Font *font = loader_decode(loader, file, USE_AS_FONT, decode_font, err);
    if (!font) {
        loader_blame(file, err);
    }
    return font;
}

static size_t image_bytes(const Image *image) {
    return (size_t)image->width * (size_t)image->height * sizeof(Pixel);
}

static void release_image(void *image) {
    image_release(image);
}

const Image *loader_image(Loader *loader, const File *file, Color transparent, Error *err) {
    const Image *known = loader_recall(loader, file, transparent);
    CachedFile *cached;
    if (known || !hold_file(loader, file, &cached, err)) {
        return known;
    }
    Decoded decoded = cached ? cached_file_recall(cached, transparent) : (Decoded){0};
    if (decoded.thing) {
        known = reuse(loader, cached, &decoded, file, err);
        if (!known) {
            loader_blame(file, err);
        }
        return known;
    }
    DecodeDesc desc = {loader->limits, bytes_spent(loader), loader->halt, transparent};
    Image *image = image_open_begin(file->bytes, &desc, err);
    if (!image) {
        loader_blame(file, err);
        return NULL;
    }
    Pending pending = {*file, transparent, image, loader->assets->list.count, cached};
    if (!assets_own(loader->assets, image, release_image) ||
        !ARRAY_PUSH(&loader->pending, pending)) {
        error_no_memory(err);
        return NULL;
    }
    loader->assets->decoded_bytes += image_bytes(image);
    return loader_remember(loader, file, transparent, image, err) ? image : NULL;
}

const Image *loader_image_at(Loader *loader, const File *holder, const Node *src,
                             Color transparent) {
    File file;
    if (!loader_open_at(loader, holder, src, &file)) {
        return NULL;
    }
    const Image *image = loader_image(loader, &file, transparent, src->err);
    if (!image) {
        node_place_failure(src);
    }
    return image;
}

void loader_finish(Loader *loader, Errors *errors) {
    ARRAY_EACH(pending, &loader->pending) {
        // The image may keep the bytes, and then shares the cache's copy.
        Blob *blob = pending->cached ? cached_file_bytes(pending->cached) : pending->file.bytes;
        DecodeDesc desc = {loader->limits, 0, loader->halt, pending->transparent};
        Error err;
        if (image_open_finish(blob, &desc, pending->image, &err)) {
            Decoded decoded = {pending->transparent, image_retain(pending->image), release_image,
                               .size = image_bytes(pending->image)};
            if (!share(loader, pending->cached, &decoded)) {
                errors_no_memory(errors);
                return;
            }
            continue;
        }
        const char *name = loader->assets->list.items[pending->asset].name;
        loader_blame(&pending->file, &err);
        errors_push_at(errors, PATH_KEY(PATH_KEY(NULL, "assets"), name), &err);
        if (err.code != ERROR_FILE) {
            return;
        }
    }
}
