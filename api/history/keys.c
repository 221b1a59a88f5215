#include "api/history/keys.h"

#include "api/json/fields.h"

typedef struct UsedKey {
    int64_t key, seq;
} UsedKey;

int64_t keys_find(const Keys *keys, int64_t key) {
    ARRAY_EACH(used, &keys->ring) {
        if (used->key == key) {
            return used->seq;
        }
    }
    return 0;
}

bool keys_reserve(Keys *keys) {
    return keys->ring.count == keys->most || ARRAY_RESERVE(&keys->ring, keys->ring.count + 1);
}

bool keys_add(Keys *keys, int64_t key, int64_t seq) {
    if (keys->ring.count < keys->most) {
        return ARRAY_PUSH(&keys->ring, (UsedKey){key, seq});
    }
    keys->ring.items[keys->oldest] = (UsedKey){key, seq};
    keys->oldest = (keys->oldest + 1) % keys->most;
    return true;
}

void keys_free(Keys *keys) {
    ARRAY_FREE(&keys->ring);
    keys->oldest = 0;
}

// A flat list of key, record, key, record, the oldest first.
bool keys_save(const Keys *keys, Arena *arena, Value *out) {
    uint32_t count = keys->ring.count;
    Value *items = ARENA_NEW(arena, Value, 2 * count);
    for (uint32_t i = 0; items && i < count; i++) {
        const UsedKey *used = &keys->ring.items[(keys->oldest + i) % count];
        items[2 * i] = value_whole(used->key);
        items[2 * i + 1] = value_whole(used->seq);
    }
    *out = (Value){.type = VALUE_LIST, .count = 2 * count, .items = items};
    return items != NULL;
}

bool keys_load(Keys *keys, const Value *list) {
    bool loaded = true;
    for (uint32_t i = 0; loaded && i + 1 < list->count; i += 2) {
        loaded =
            keys_add(keys, value_to_whole(&list->items[i]), value_to_whole(&list->items[i + 1]));
    }
    return loaded;
}
