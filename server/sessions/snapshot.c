#include "server/sessions/snapshot.h"

#include "core/base/version.h"
#include "server/sessions/fields.h"

#include <zstd.h>

enum { PLAIN_BYTES_MAX = 64 << 10, FAST_LEVEL = 1 };

// Takes `plain`, and gives it back if it is small or there is no memory to do better. Most of a
// large one is the same few names, over and over.
static Blob *shrink(Blob *plain) {
    if (plain->size <= PLAIN_BYTES_MAX) {
        return plain;
    }
    Buffer out = {0};
    char *room = buffer_room(&out, plain->size);
    size_t size =
        room ? ZSTD_compress(room, plain->size, plain->bytes, plain->size, FAST_LEVEL) : 0;
    out.failed |= ZSTD_isError(size);
    out.size = out.failed ? 0 : size;
    Blob *compressed = blob_from_buffer(&out);
    if (!compressed) {
        return plain;
    }
    blob_release(plain);
    return compressed;
}

static bool unpack_tree(const Blob *stored, Arena *arena, Value *tree, Error *err) {
    unsigned long long size = ZSTD_getFrameContentSize(stored->bytes, stored->size);
    if (size == ZSTD_CONTENTSIZE_ERROR) {
        return fields_unpack(stored, arena, tree, err);
    }
    Blob *plain = blob_create(size);
    if (!plain) {
        return error_no_memory(err);
    }
    if (ZSTD_decompress(plain->bytes, plain->size, stored->bytes, stored->size) != size) {
        plain->size = 0; // Which is refused as any other damage is.
    }
    bool is_read = fields_unpack(plain, arena, tree, err);
    blob_release(plain);
    return is_read;
}

Blob *snapshot_pack(const History *history, const Keys *keys, Error *err) {
    Arena arena = {0};
    Value saved = {.type = VALUE_MAP}, used = {.type = VALUE_LIST};
    Blob *packed = NULL;
    if (!history || history_save(history, &arena, &saved, err)) {
        if (!keys || keys_save(keys, &arena, &used)) {
            packed = fields_pack(&VALUE_MAP_OF({"engine", value_whole(ENGINE_NUMBER)},
                                               {"history", saved}, {"keys", used}));
        }
        if (!packed) {
            error_no_memory(err);
        }
    }
    arena_free(&arena);
    return packed ? shrink(packed) : NULL;
}

History *snapshot_unpack(const Blob *packed, const Document *document, int64_t window, Keys *keys,
                         bool *is_foreign, Error *err) {
    Arena arena = {0};
    Value tree;
    History *history = NULL;
    if (unpack_tree(packed, &arena, &tree, err)) {
        Value used = field_list(&tree, "keys");
        *is_foreign = field_number(&tree, "engine") != ENGINE_NUMBER;
        if (!keys || keys_load(keys, &used) || error_no_memory(err)) {
            history = history_load(document, value_get(&tree, "history"), window, err);
        }
    }
    arena_free(&arena);
    return history;
}
