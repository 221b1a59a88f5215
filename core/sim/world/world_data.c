#include "core/sim/world/world_data.h"

#include "core/model/data.h"

static const Property DATA_MEMBER_FIELDS[] = {
    {FIELD(DataMember, key, "key", KIND_ATOM)},
    {FIELD(DataMember, value, "value", KIND_DATA)},
    {0},
};

const Schema DATA_MEMBER_SCHEMA = {sizeof(DataMember), DATA_MEMBER_FIELDS};

static const char *key_at(const World *world, uint32_t index) {
    return atoms_string(&world->atoms, world->data.items[index].key);
}

// Gives in `*index` where the member is, or would be.
static bool find(const World *world, const char *key, uint32_t *index) {
    *index = 0;
    LOWER_BOUND(*index, world->data.count, i, strcmp(key_at(world, i), key) < 0)
    return *index < world->data.count && strcmp(key_at(world, *index), key) == 0;
}

Atom world_data_get(const World *world, const char *key) {
    uint32_t index;
    return find(world, key, &index) ? world->data.items[index].value : 0;
}

bool world_data_put(World *world, const char *key, Atom value) {
    uint32_t index;
    bool is_there = find(world, key, &index);
    if (!value) {
        return !is_there || array_splice(&world->data.any, sizeof(DataMember), index, 1, 0);
    }
    if (!is_there) {
        Atom name = atoms_add_string(&world->atoms, key);
        if (!name || !array_splice(&world->data.any, sizeof(DataMember), index, 0, 1)) {
            return false;
        }
        world->data.items[index].key = name;
    }
    world->data.items[index].value = value;
    return true;
}

// Adds the member `key`, if the world has it, to `map`.
static bool open_member(World *world, const char *key, Value *map) {
    Atom packed = world_data_get(world, key);
    Value value;
    return !packed || (data_open(&world->atoms, packed, &world->scratch, &value) &&
                       value_put(map, key, value, &world->scratch));
}

static bool store_member(World *world, const char *key, const Value *map) {
    const Value *value = value_find(map, key);
    Atom packed = value ? data_intern(&world->atoms, value) : 0;
    return (packed || !value) && world_data_put(world, key, packed);
}

bool world_data_set(World *world, Atom name, Atom value) {
    Arena *scratch = &world->scratch;
    arena_reset(scratch);
    // Only two members can be meant: the one of that very name, and the one before its first dot.
    const char *text = atoms_string(&world->atoms, name);
    const char *whole = arena_string(scratch, text, strlen(text)),
               *outer = arena_string(scratch, text, strcspn(text, "."));
    Value part = {.type = VALUE_MAP}, member;
    if (!whole || !outer || !data_open(&world->atoms, value, scratch, &member)) {
        return false;
    }
    bool has_dot = strchr(whole, '.');
    return open_member(world, whole, &part) && (!has_dot || open_member(world, outer, &part)) &&
           data_set_member(&part, whole, member, scratch) && store_member(world, whole, &part) &&
           (!has_dot || store_member(world, outer, &part));
}

bool world_data_open(const World *world, DataChoice *is_wanted, const void *user, Arena *scratch,
                     Value *out) {
    *out = (Value){VALUE_MAP, .members = ARENA_NEW(scratch, Member, world->data.count)};
    bool ok = out->members;
    for (uint32_t i = 0; ok && i < world->data.count; i++) {
        if (!is_wanted || is_wanted(user, key_at(world, i))) {
            Member *member = &out->members[out->count++];
            member->key = key_at(world, i);
            ok = data_open(&world->atoms, world->data.items[i].value, scratch, &member->value);
        }
    }
    return ok;
}
