#include "server/sessions/snapshot.h"

#include "core/base/version.h"
#include "server/sessions/fields.h"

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
    return packed;
}

History *snapshot_unpack(const Blob *packed, const Document *document, int64_t window, Keys *keys,
                         bool *is_foreign, Error *err) {
    Arena arena = {0};
    Value tree;
    History *history = NULL;
    if (fields_unpack(packed, &arena, &tree, err)) {
        Value used = field_list(&tree, "keys");
        *is_foreign = field_number(&tree, "engine") != ENGINE_NUMBER;
        if (!keys || keys_load(keys, &used) || error_no_memory(err)) {
            history = history_load(document, value_get(&tree, "history"), window, err);
        }
    }
    arena_free(&arena);
    return history;
}
