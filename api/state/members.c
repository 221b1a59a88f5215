#include "api/state/members.h"

#include "core/model/data.h"

typedef LIST(const Value *) Wanted;

static bool is_wanted(const Wanted *wanted, const Value *value) {
    ARRAY_EACH(each, wanted) {
        if (*each == value) {
            return true;
        }
    }
    return false;
}

// Returns whether anything is left. A member is judged before any other is moved to its place.
static bool prune(Value *map, const Wanted *wanted) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        Value *value = &map->members[i].value;
        if (is_wanted(wanted, value) || (value->type == VALUE_MAP && prune(value, wanted))) {
            map->members[kept++] = map->members[i];
        }
    }
    map->count = kept;
    return kept > 0;
}

bool members_keep(Value *data, const char *name, const StateFilter *filter, Arena *scratch) {
    if (data->type != VALUE_MAP) {
        *data = (Value){.type = VALUE_NULL};
        return true;
    }
    Wanted wanted = {.items = ARENA_NEW(scratch, const Value *, filter->field_count)};
    if (!wanted.items) {
        return false;
    }
    for (size_t i = 0; i < filter->field_count; i++) {
        if (property_is_within(filter->fields[i], name)) {
            wanted.items[wanted.count++] = data_member(data, filter->fields[i] + strlen(name) + 1);
        }
    }
    prune(data, &wanted);
    return true;
}
