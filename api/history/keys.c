#include "api/history/keys.h"

#include "api/json/fields.h"

typedef struct UsedKey {
    int64_t key, seq;
} UsedKey;

int64_t keys_find(const Keys *keys, int64_t key) {
    ARRAY_EACH(each, &keys->used) {
        if (each->key == key) {
            return each->seq;
        }
    }
    return 0;
}

bool keys_reserve(Keys *keys) {
    return keys->used.count == keys->most || ARRAY_RESERVE(&keys->used, keys->used.count + 1);
}

bool keys_add(Keys *keys, int64_t key, int64_t seq) {
    if (keys->used.count == keys->most) {
        array_splice(&keys->used.any, sizeof(UsedKey), 0, 1, 0);
    }
    return ARRAY_PUSH(&keys->used, (UsedKey){key, seq});
}

void keys_free(Keys *keys) {
    ARRAY_FREE(&keys->used);
}

// A flat list of key, record, key, record, the oldest first.
bool keys_save(const Keys *keys, Arena *arena, Value *out) {
    *out = (Value){VALUE_LIST, .items = ARENA_NEW(arena, Value, 2 * keys->used.count)};
    for (uint32_t i = 0; out->items && i < keys->used.count; i++) {
        out->items[out->count++] = value_whole(keys->used.items[i].key);
        out->items[out->count++] = value_whole(keys->used.items[i].seq);
    }
    return out->items != NULL;
}

bool keys_load(Keys *keys, const Value *list) {
    bool loaded = true;
    for (uint32_t i = 0; loaded && i + 1 < list->count; i += 2) {
        loaded =
            keys_add(keys, value_to_whole(&list->items[i]), value_to_whole(&list->items[i + 1]));
    }
    return loaded;
}
