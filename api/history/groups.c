#include "api/history/groups.h"

#include "api/document/layers.h"
#include "api/json/fields.h"

static void drop(Groups *groups, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        blob_release(groups->samples.items[i]);
    }
    array_splice(&groups->samples.any, sizeof(Blob *), first, count, 0);
    groups->kept = groups->samples.count;
}

void groups_free(Groups *groups) {
    drop(groups, 0, groups->samples.count);
    ARRAY_FREE(&groups->samples);
}

static Blob *sample_of(const Value *object) {
    static const char *const KEYS[] = {"group", "type", "prefab", "body", "controller"};
    Member members[COUNT_OF(KEYS)];
    Value sample = {.type = VALUE_MAP, .members = members};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const Value *value = value_find(object, KEYS[i]);
        if (value) {
            value_add(&sample, KEYS[i],
                      value->type == VALUE_MAP ? (Value){.type = VALUE_MAP} : *value);
        }
    }
    return fields_pack(&sample);
}

static bool has_sample(const Groups *groups, const Blob *sample) {
    ARRAY_EACH(each, &groups->samples) {
        if (blob_equals(*each, sample->bytes, sample->size)) {
            return true;
        }
    }
    return false;
}

// A group that only a prefab names is in the document.
static bool note(void *user, WrittenObject object) {
    Groups *groups = user;
    if (!value_get(object.map, "group") || groups->samples.count - groups->kept == GROUPS_MAX) {
        return true;
    }
    Blob *sample = sample_of(object.map);
    bool is_known = sample && has_sample(groups, sample);
    if (sample && !is_known && ARRAY_PUSH(&groups->samples, sample)) {
        return true;
    }
    blob_release(sample);
    return is_known;
}

bool groups_note(Groups *groups, const Value *commands) {
    bool noted = true;
    for (uint32_t i = 0; noted && i < commands->count; i++) {
        noted = objects_visit_command(&commands->items[i], note, groups);
    }
    return noted;
}

bool groups_copy(Groups *to, const Groups *from) {
    if (!ARRAY_ASSIGN(&to->samples, &from->samples)) {
        return false;
    }
    ARRAY_EACH(sample, &to->samples) {
        blob_retain(*sample);
    }
    to->kept = from->kept;
    return true;
}

bool groups_list(const Groups *groups, Arena *arena, Value *out) {
    *out = (Value){VALUE_LIST, .items = ARENA_NEW(arena, Value, groups->samples.count)};
    if (!out->items) {
        return false;
    }
    ARRAY_EACH(sample, &groups->samples) {
        Value object, command = {.type = VALUE_MAP};
        if (!value_unpack((*sample)->bytes, (*sample)->size, arena, &object) ||
            !value_put(&command, "object", object, arena)) {
            return false;
        }
        out->items[out->count++] = command;
    }
    return true;
}

void groups_keep(Groups *groups) {
    drop(groups, 0, groups->samples.count > GROUPS_MAX ? groups->samples.count - GROUPS_MAX : 0);
}

void groups_undo(Groups *groups) {
    drop(groups, groups->kept, groups->samples.count - groups->kept);
}
