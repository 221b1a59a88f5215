#include "api/files/loader.h"

#include "core/base/hash.h"
#include "core/codec/decode.h"

typedef struct Pending {
    File file;
    Color transparent;
    Image *image;
    uint32_t asset;
} Pending;

void loader_free(Loader *loader) {
    ARRAY_FREE(&loader->pending);
    atoms_free(&loader->keys);
    ARRAY_FREE(&loader->made);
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

static void release_image(void *image) {
    image_release(image);
}

const Image *loader_image(Loader *loader, const File *file, Color transparent, Error *err) {
    const Image *known = loader_recall(loader, file, transparent);
    if (known) {
        return known;
    }
    DecodeDesc desc = {loader->limits, bytes_spent(loader), loader->halt, transparent};
    Image *image = image_decode_begin(file->bytes->bytes, file->bytes->size, &desc, err);
    if (!image) {
        loader_blame(file, err);
        return NULL;
    }
    Pending pending = {*file, transparent, image, loader->assets->list.count};
    if (!assets_own(loader->assets, image, release_image) ||
        !ARRAY_PUSH(&loader->pending, pending)) {
        error_no_memory(err);
        return NULL;
    }
    loader->assets->decoded_bytes += (size_t)image->width * (size_t)image->height * sizeof(Pixel);
    return loader_remember(loader, file, transparent, image, err) ? image : NULL;
}

const Image *loader_image_at(Loader *loader, const File *holder, const Node *src,
                             Color transparent) {
    if (!node_ok(src) || !node_expect(src, VALUE_STRING)) {
        return NULL;
    }
    File file;
    const Image *image = NULL;
    if (files_open(loader->files, holder, src->value->string, &file, src->err)) {
        image = loader_image(loader, &file, transparent, src->err);
    }
    if (!image) {
        node_place_failure(src);
    }
    return image;
}

void loader_finish(Loader *loader, Errors *errors) {
    ARRAY_EACH(pending, &loader->pending) {
        const Blob *blob = pending->file.bytes;
        DecodeDesc desc = {loader->limits, 0, loader->halt, pending->transparent};
        Error err;
        if (image_decode_finish(blob->bytes, blob->size, &desc, pending->image, &err)) {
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
