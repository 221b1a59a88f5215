#include "core/base/values/value.h"

#include "core/base/text/utf8.h"

#include <stdio.h>

Value *value_find(const Value *map, const char *key) {
    if (value_is(map, VALUE_MAP)) {
        for (uint32_t i = 0; i < map->count; i++) {
            if (map->members[i].key[0] == key[0] && strcmp(map->members[i].key, key) == 0) {
                return &map->members[i].value;
            }
        }
    }
    return NULL;
}

const Value *value_get(const Value *map, const char *key) {
    const Value *member = value_find(map, key);
    return value_is(member, VALUE_NULL) ? NULL : member;
}

static void *copy_with_room(const void *items, size_t count, size_t size, Arena *arena) {
    void *copy = arena_alloc(arena, count + 1, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

bool value_put(Value *map, const char *key, Value member, Arena *arena) {
    Member *members = copy_with_room(map->members, map->count, sizeof(Member), arena);
    if (!members) {
        return false;
    }
    map->members = members;
    Value *present = value_find(map, key);
    if (present) {
        *present = member;
    } else {
        members[map->count++] = (Member){key, member};
    }
    return true;
}

bool value_append(Value *list, Value item, Arena *arena) {
    Value *items = copy_with_room(list->items, list->count, sizeof(Value), arena);
    if (!items) {
        return false;
    }
    list->items = items;
    items[list->count++] = item;
    return true;
}

void value_remove(Value *map, const char *key) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        if (strcmp(map->members[i].key, key) != 0) {
            map->members[kept++] = map->members[i];
        }
    }
    map->count = kept;
}

bool value_copy(const Value *value, Arena *arena, Value *out) {
    Value copy = *value;
    bool ok = true;
    if (value->type == VALUE_STRING) {
        ok = (copy.string = arena_string(arena, value->string, value->count)) != NULL;
    } else if (value->type == VALUE_LIST) {
        ok = (copy.items = ARENA_NEW(arena, Value, value->count)) != NULL;
        for (uint32_t i = 0; ok && i < value->count; i++) {
            ok = value_copy(&value->items[i], arena, &copy.items[i]);
        }
    } else if (value->type == VALUE_MAP) {
        ok = (copy.members = ARENA_NEW(arena, Member, value->count)) != NULL;
        for (uint32_t i = 0; ok && i < value->count; i++) {
            const Member *member = &value->members[i];
            copy.members[i].key = arena_string(arena, member->key, strlen(member->key));
            ok = copy.members[i].key && value_copy(&member->value, arena, &copy.members[i].value);
        }
    }
    *out = copy;
    return ok;
}

static bool members_equal(const Value *a, const Value *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        const Member *ours = &a->members[i], *beside = &b->members[i];
        const Value *theirs =
            strcmp(ours->key, beside->key) == 0 ? &beside->value : value_find(b, ours->key);
        if (!theirs || !value_equal(&ours->value, theirs)) {
            return false;
        }
    }
    return true;
}

bool value_equal(const Value *a, const Value *b) {
    if (a->type != b->type) {
        return false;
    }
    switch (a->type) {
    case VALUE_BOOL:
        return a->flag == b->flag;
    case VALUE_NUMBER:
        return a->number == b->number;
    case VALUE_STRING:
        return strcmp(a->string, b->string) == 0;
    case VALUE_LIST:
        for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
            if (!value_equal(&a->items[i], &b->items[i])) {
                return false;
            }
        }
        return a->count == b->count;
    case VALUE_MAP:
        return a->count == b->count && members_equal(a, b);
    default:
        return true;
    }
}

Shown value_show(const Value *value) {
    enum { QUOTED_MAX = 60 };
    Shown shown;
    const char *word = "nothing";
    if (value_is(value, VALUE_NUMBER)) {
        snprintf(shown.text, sizeof shown.text, "%.15g", value->number);
        return shown;
    }
    if (value_is(value, VALUE_STRING)) {
        size_t kept = utf8_valid_size(value->string, strnlen(value->string, QUOTED_MAX));
        snprintf(shown.text, sizeof shown.text, "\"%.*s%s\"", (int)kept, value->string,
                 value->string[kept] ? "..." : "");
        return shown;
    }
    if (value) {
        word = value->type == VALUE_BOOL   ? (value->flag ? "true" : "false")
               : value->type == VALUE_LIST ? (value->count ? "a list" : "an empty list")
               : value->type == VALUE_MAP  ? "an object"
                                           : "null";
    }
    snprintf(shown.text, sizeof shown.text, "%s", word);
    return shown;
}
