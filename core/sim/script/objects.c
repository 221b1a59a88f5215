// Objects as Lua sees them. Every key is found in the property tables, so no type is named here.
#include "core/sim/script/run.h"

#include "core/base/text/suggest.h"
#include "core/sim/view/camera.h"
#include "core/sim/world/directory.h"

#include <stdio.h>

enum { NAME_BYTES = 128, READING_STEPS = 20 };

void object_push(lua_State *lua, Handle handle) {
    if (handle.object == NO_INDEX) {
        lua_pushnil(lua);
        return;
    }
    const Run *run = run_of(lua);
    if (run->judged && !memcmp(&run->judged->handle, &handle, sizeof handle)) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_JUDGED);
        return;
    }
    lua_Integer place = (lua_Integer)handle.object * run->world->scene_count + handle.scene;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_HANDLES);
    if (lua_rawgeti(lua, -1, place + 1) == LUA_TNIL) {
        lua_pop(lua, 1);
        *(ObjectRef *)sandbox_new(lua, LUA_OBJECT, sizeof(ObjectRef), 1) =
            (ObjectRef){.handle = handle};
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, place + 1);
    }
    lua_replace(lua, -2);
}

static const char *id_of(Self self) {
    return atoms_string(&self.scene->world->atoms, self.object->id ? self.object->id : ATOM_CAMERA);
}

Value object_as_target(lua_State *lua, Self self) {
    // The id of a destroyed object may be another's by now, and no object is ever "_0".
    Value id = value_string(self.object->dead ? "_0" : id_of(self));
    run_need(lua, (id.string = arena_string(&run_of(lua)->scratch, id.string, id.count)));
    return id;
}

static void check_alive(lua_State *lua, Self self) {
    if (self.object->dead && !run_of(lua)->judged) {
        luaL_error(lua, "\"%s\" has been destroyed, and has only `id` and `alive` now",
                   id_of(self));
    }
}

Self object_check(lua_State *lua, int argument) {
    const ObjectRef *ref = sandbox_test(lua, argument, LUA_OBJECT);
    luaL_argexpected(lua, ref, argument, "object");
    Self self = world_self(run_of(lua)->world, ref->handle);
    check_alive(lua, self);
    return self;
}

// Visits the rows that a document may name, within the part that `ref` is.
typedef bool RowTest(void *user, const char *rest);
static const Property *find_row(const ObjectType *type, const ObjectRef *ref, RowTest *test,
                                void *user) {
    const Property *tables[TYPE_TABLES_MAX];
    for (size_t i = 0, count = type_tables(type, tables); i < count; i++) {
        for (const Property *row = tables[i]; row->name; row++) {
            if (!(row->flags & PROPERTY_INTERNAL) &&
                (!ref->prefix || strncmp(row->name, ref->within->name, ref->prefix) == 0) &&
                test(user, row->name + ref->prefix)) {
                return row;
            }
        }
    }
    return NULL;
}

static bool is_within_key(void *key, const char *rest) {
    return property_is_within(rest, key);
}

typedef struct FullName {
    char text[NAME_BYTES];
} FullName;

static FullName full_name(const ObjectRef *ref, const char *key) {
    FullName name;
    snprintf(name.text, sizeof name.text, "%.*s%s", (int)ref->prefix,
             ref->prefix ? ref->within->name : "", key);
    return name;
}

static Meaning look_up(const ObjectType *type, const ObjectRef *ref, const char *key,
                       const Property **row) {
    static const char *const SPECIAL[] = {"id", "type", "alive"};
    for (size_t i = 0; !ref->prefix && i < COUNT_OF(SPECIAL); i++) {
        if (strcmp(key, SPECIAL[i]) == 0) {
            return (Meaning)(MEANS_ID + i);
        }
    }
    *row = type_find_property(type, ref->prefix ? full_name(ref, key).text : key);
    if (*row && !property_stands_for_group(*row)) {
        return MEANS_ROW;
    }
    return (*row = find_row(type, ref, is_within_key, (void *)key)) ? MEANS_PART : MEANS_NOTHING;
}

// Keys are mostly a letter or a word, for which this is quicker than a call of strcmp.
static inline bool is_same_key(const char *a, const char *b) {
    for (; *a && *a == *b; a++, b++) {
    }
    return *a == *b;
}

// What the key at index 2 means.
static Meaning meaning_of(lua_State *lua, Run *run, const ObjectType *type, const ObjectRef *ref,
                          const Property **row) {
    size_t size;
    const char *key = lua_tolstring(lua, 2, &size);
    if (!key) {
        return luaL_error(lua, "an object's keys are the names of its properties, not a %s",
                          luaL_typename(lua, 2));
    }
    if (size == 0 || size >= sizeof run->meanings->key) {
        return look_up(type, ref, key, row);
    }
    size_t hash = (uintptr_t)type / 16 * 5 + size * 31 + (size_t)key[0] * 7 + (size_t)key[size - 1];
    KeyMeaning *cached = &run->meanings[hash % KEY_MEANINGS];
    if (cached->type != type || cached->within != ref->within || cached->prefix != ref->prefix ||
        !is_same_key(cached->key, key)) {
        *cached = (KeyMeaning){type, ref->within, .prefix = (uint8_t)ref->prefix};
        cached->meaning = (uint8_t)look_up(type, ref, key, &cached->row);
        memcpy(cached->key, key, size + 1);
    }
    *row = cached->row;
    return cached->meaning;
}

static bool offer_name(void *suggestion, const char *rest) {
    suggestion_offer(suggestion, rest);
    return false;
}

static int refuse_key(lua_State *lua, Self self, const ObjectRef *ref) {
    const char *key = lua_tostring(lua, 2);
    Suggestion suggestion = {.wrong = key};
    sandbox_charge(lua, 100 * READING_STEPS);
    find_row(self.object->type, ref, offer_name, &suggestion);
    return luaL_error(lua, "a %s has no property \"%s\"%s", self.object->type->name,
                      full_name(ref, key).text,
                      suggestion.best ? suggestion_hint(&suggestion, "\"", "\"").text
                      : ref->prefix   ? ""
                                      : "; values of your own go in its `data`");
}

static void check_part(lua_State *lua, Self self, const Property *row) {
    if (!property_applies(row, self)) {
        luaL_error(lua, "\"%s\" has no %s", id_of(self),
                   row->part == PART_BODY ? "body" : "controller");
    }
}

// Each of the names that an atom has, with NULs between them. A single one is no list.
static void push_names(lua_State *lua, const char *names, size_t size) {
    if (strlen(names) == size) {
        size ? (void)lua_pushstring(lua, names) : lua_pushnil(lua);
        return;
    }
    lua_newtable(lua);
    for (size_t at = 0, count = 0; at < size; at += strlen(names + at) + 1) {
        lua_pushstring(lua, names + at);
        lua_rawseti(lua, -2, (lua_Integer)++count);
    }
}

static void push_property(lua_State *lua, Run *run, Self self, const Property *row) {
    const Kind *kind = row->kind;
    if (row->parts[0]) {
        push_property(lua, run, self, type_find_property(self.object->type, row->parts[0]));
    } else if (kind == &KIND_NUMBER || kind == &KIND_WHOLE) {
        double number = property_get(row, self);
        isnan(number) ? lua_pushnil(lua) : sandbox_push_number(lua, number);
    } else if (kind->show) {
        Value value;
        arena_reset(&run->scratch);
        run_need(lua, property_show(row, self, &run->scratch, &value));
        sandbox_push_value(lua, &value);
    } else if (kind == &KIND_CHOICE) {
        lua_pushstring(lua, row->choices[(size_t)property_get(row, self)]);
    } else if (kind_is_names(kind)) {
        size_t size;
        const char *names = atoms_bytes(&run->world->atoms, (Atom)property_get(row, self), &size);
        push_names(lua, names, size);
    } else {
        luaL_error(lua, "\"%s\" can be written, but not read", row->name);
    }
}

// The userdata at index 1 remembers the last part that was asked of it, which is mostly `body`.
static void push_part(lua_State *lua, const ObjectRef *ref, const Property *row) {
    ObjectRef part = {ref->handle, row, .prefix = ref->prefix + (uint32_t)lua_rawlen(lua, 2) + 1};
    const ObjectRef *last =
        lua_getiuservalue(lua, 1, 1) == LUA_TUSERDATA ? lua_touserdata(lua, -1) : NULL;
    if (!last || last->handle.object != part.handle.object || last->within != part.within ||
        last->prefix != part.prefix) {
        *(ObjectRef *)sandbox_new(lua, LUA_PART, sizeof part, 0) = part;
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, 1, 1);
    }
}

static int object_index(lua_State *lua) {
    Run *run = run_of(lua);
    ObjectRef *ref = lua_touserdata(lua, 1);
    Self self = world_self(run->world, ref->handle);
    const Property *row = NULL;
    Meaning meaning = meaning_of(lua, run, self.object->type, ref, &row);
    if (meaning != MEANS_ID && meaning != MEANS_ALIVE) {
        check_alive(lua, self);
    }
    switch (meaning) {
    case MEANS_ROW:
        check_part(lua, self, row);
        row->kind == &KIND_DATA ? data_push_own(lua, ref) : push_property(lua, run, self, row);
        break;
    case MEANS_PART:
        property_applies(row, self) ? push_part(lua, ref, row) : lua_pushnil(lua);
        break;
    case MEANS_ID:
        lua_pushstring(lua, id_of(self));
        break;
    case MEANS_TYPE:
        lua_pushstring(lua, self.object->type->name);
        break;
    case MEANS_ALIVE:
        lua_pushboolean(lua, !self.object->dead);
        break;
    case MEANS_NOTHING:
        return refuse_key(lua, self, ref);
    }
    return 1;
}

// Reads the value at `index` as a document's would be read.
static double read_value(lua_State *lua, World *world, const Property *row, int index) {
    // Nil is false here as in a condition: `a.visible = keys.Space` must hide the object.
    if (row->kind == &KIND_BOOL && (lua_isboolean(lua, index) || lua_isnil(lua, index))) {
        return lua_toboolean(lua, index);
    }
    if (lua_isnil(lua, index)) {
        if ((row->flags & PROPERTY_REQUIRED) || row->kind == &KIND_TEXTURE) {
            luaL_error(lua, "\"%s\" cannot be nil, since it has no default", row->name);
        }
        return property_null_value(row);
    }
    if (row->kind == &KIND_TEXT && lua_type(lua, index) == LUA_TNUMBER) {
        sandbox_push_text(lua, index, &(size_t){0});
        index = lua_gettop(lua);
    }
    arena_reset(&run_of(lua)->scratch);
    Value value = json_from_lua(lua, index, row->name, row->kind != &KIND_TEXT);
    sandbox_charge(lua, READING_STEPS + (value.type == VALUE_STRING ? value.count / 4 : 0));
    Errors errors = {0};
    Reading reading = {world->document, &world->atoms, &errors, world_symbol, world};
    double out = 0;
    bool ok = row->kind->read(row, &value, NULL, &reading, &out);
    Error err = errors.count ? errors.first : (Error){.code = ERROR_VALUE};
    errors_free(&errors);
    if (!ok) {
        err.has_pointer = false;
        error_prefix(&err, "%s: ", row->name);
        sandbox_raise(lua, &err);
    }
    return out;
}

void object_write(lua_State *lua, Self self, const Property *row, int index, bool only_changes) {
    if (row->parts[0]) {
        for (size_t i = 0; i < COUNT_OF(row->parts); i++) {
            object_write(lua, self, type_find_property(self.object->type, row->parts[i]), index,
                         only_changes);
        }
        return;
    }
    World *world = self.scene->world;
    Error err;
    bool ok;
    if (row->kind->mixing == MIX_NUMBER && lua_type(lua, index) == LUA_TNUMBER) {
        ok = property_set_number(row, self, lua_tonumber(lua, index), &err);
    } else {
        double value = read_value(lua, world, row, index);
        ok = (only_changes && value == property_get(row, self)) ||
             property_set(row, self, value, &err);
        camera_acquire(world, self.scene);
    }
    if (!ok) {
        sandbox_raise(lua, &err);
    }
}

// What stands for several properties, as `body` does, is written by a `set`.
static void write_by_command(lua_State *lua, Self self, const ObjectRef *ref) {
    FullName name = full_name(ref, lua_tostring(lua, 2));
    arena_reset(&run_of(lua)->scratch);
    Member property = {name.text, json_from_lua(lua, 3, name.text, true)};
    if (property.value.type == VALUE_LIST && !property.value.count) {
        property.value.type = VALUE_MAP;
    }
    Member fields[] = {{"target", object_as_target(lua, self)},
                       {"props", {VALUE_MAP, 1, .members = &property}}};
    command_give(lua, "set", fields, COUNT_OF(fields));
}

static int object_newindex(lua_State *lua) {
    Run *run = run_to_change(lua);
    ObjectRef *ref = lua_touserdata(lua, 1);
    Self self = world_self(run->world, ref->handle);
    const Property *row = NULL;
    Meaning meaning = meaning_of(lua, run, self.object->type, ref, &row);
    check_alive(lua, self);
    if (meaning == MEANS_ROW && !(row->flags & (PROPERTY_READ_ONLY | PROPERTY_FIXED))) {
        check_part(lua, self, row);
        row->kind == &KIND_DATA ? data_replace_own(lua, ref, 3)
                                : object_write(lua, self, row, 3, false);
        return 0;
    }
    const char *key = lua_tostring(lua, 2);
    if (meaning == MEANS_PART) {
        check_part(lua, self, row);
    } else if (meaning != MEANS_NOTHING) {
        return luaL_error(lua, "\"%s\" can only be read", full_name(ref, key).text);
    } else if (ref->prefix || (strcmp(key, "rates") != 0 && strcmp(key, "bind") != 0)) {
        return refuse_key(lua, self, ref);
    }
    write_by_command(lua, self, ref);
    return 0;
}

static int object_text(lua_State *lua) {
    const ObjectRef *ref = lua_touserdata(lua, 1);
    lua_pushstring(lua, id_of(world_self(run_of(lua)->world, ref->handle)));
    return 1;
}

static uint64_t object_order(const void *userdata) {
    const ObjectRef *ref = userdata;
    return (uint64_t)ref->handle.scene << 32 | ref->handle.object;
}

static int part_equal(lua_State *lua) {
    const ObjectRef *a = sandbox_test(lua, 1, LUA_PART), *b = sandbox_test(lua, 2, LUA_PART);
    lua_pushboolean(lua, a && b && object_order(a) == object_order(b) && a->within == b->within &&
                             a->prefix == b->prefix);
    return 1;
}

const SandboxType OBJECT_TYPE = {"object", object_index, object_newindex, .text = object_text,
                                 .order = object_order};
const SandboxType PART_TYPE = {"part of an object", object_index, object_newindex,
                               .equal = part_equal};
