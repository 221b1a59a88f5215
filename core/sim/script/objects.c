// Objects, and their parts such as `body`, as Lua sees them: references, which take no memory.
#include "core/sim/script/run.h"

#include "core/sim/script/reference.h"
#include "core/sim/view/camera.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"

enum { READING_STEPS = 20, LOOK_UP_STEPS = 50 };

static void push_reference(lua_State *lua, uint64_t reference) {
    lua_pushlightuserdata(lua, (void *)(uintptr_t)reference); // NOLINT(performance-no-int-to-ptr)
}

void object_push(lua_State *lua, Handle handle) {
    handle.object == NO_INDEX ? lua_pushnil(lua) : push_reference(lua, reference_to(handle));
}

bool object_test(lua_State *lua, int index, Handle *out) {
    Plain plain = sandbox_peek(lua, index);
    *out = handle_of(plain.reference);
    return plain.kind == PLAIN_REFERENCE && !part_of(plain.reference);
}

int object_refuse(lua_State *lua, int argument, const char *expected) {
    return lua_islightuserdata(lua, argument)
               ? luaL_argerror(lua, argument,
                               lua_pushfstring(lua, "%s expected, got part of an object", expected))
               : luaL_typeerror(lua, argument, expected);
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
    if (self.object->dead && !run_of(lua)->is_judging) {
        luaL_error(lua, "\"%s\" has been destroyed, and has only `id` and `alive` now",
                   id_of(self));
    }
}

Self object_check(lua_State *lua, int argument) {
    Handle handle;
    if (!object_test(lua, argument, &handle)) {
        object_refuse(lua, argument, "object");
    }
    Self self = world_self(run_of(lua)->world, handle);
    check_alive(lua, self);
    return self;
}

// What the key at index 2 means.
static Meaning meaning_of(lua_State *lua, Run *run, Self self, uint64_t reference) {
    Plain key = sandbox_peek(lua, 2);
    if (key.kind == PLAIN_NAME) {
        return *meaning_recall(&run->memo->meanings, self.object->type, part_of(reference),
                               key.name);
    }
    size_t size;
    const char *text = lua_tolstring(lua, 2, &size);
    if (!text) {
        luaL_error(lua, "an object's keys are the names of its properties, not a %s",
                   luaL_typename(lua, 2));
    }
    if (size >= sizeof(FullName)) {
        luaL_error(lua, "no property has a name of %I bytes", (lua_Integer)size);
    }
    sandbox_charge(lua, LOOK_UP_STEPS);
    return meaning_look_up(self.object->type, part_of(reference), text);
}

static FullName name_of(const Meaning *meaning) {
    return full_name(meaning->type, meaning->within, meaning->key);
}

static int refuse_key(lua_State *lua, const Meaning *meaning) {
    Suggestion suggestion = {.wrong = meaning->key};
    sandbox_charge(lua, 100 * READING_STEPS);
    meaning_suggest(meaning->type, meaning->within, &suggestion);
    return luaL_error(lua, "a %s has no property \"%s\"%s", meaning->type->name,
                      name_of(meaning).text,
                      suggestion.best   ? suggestion_hint(&suggestion, "\"", "\"").text
                      : meaning->within ? ""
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

// As a document gives them: nil, a name, or a list of names.
static void push_groups(lua_State *lua, Self self) {
    const Scene *scene = self.scene;
    const Membership *rows = scene->memberships.items;
    uint32_t object = self_handle(self).object,
             first = rows_lower_bound(&scene->memberships.any, sizeof *rows, object);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (uint32_t i = first; i < scene->memberships.count && rows[i].object == object; i++) {
        lua_pushstring(lua, atoms_string(&scene->world->atoms, rows[i].group));
        lua_rawseti(lua, -2, ++count);
    }
    sandbox_charge(lua, READING_STEPS * (count + 1));
    if (count < 2) {
        lua_rawgeti(lua, -1, 1);
    }
}

static void push_property(lua_State *lua, Run *run, Self self, const Property *row) {
    const Kind *kind = row->kind;
    if (row->parts[0]) {
        sandbox_charge(lua, READING_STEPS);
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

// Where the number is, if it is bare and the object has it.
static inline double *bare_number(const Meaning *meaning, Self self) {
    if (!meaning->is_bare || self.object->dead) {
        return NULL;
    }
    const Property *row = meaning->row;
    char *record = row->part == PART_OBJECT        ? (char *)self.object
                   : self.object->body != NO_INDEX ? (char *)self_body(self)
                                                   : NULL;
    return record ? (double *)(record + row->offset) : NULL;
}

// The shortcut for object_index.
static Plain object_get(void *context, uint64_t reference, const char *name) {
    Run *run = context;
    Self self = world_self(run->world, handle_of(reference));
    const Meaning *meaning =
        meaning_recall(&run->memo->meanings, self.object->type, part_of(reference), name);
    const double *bare = bare_number(meaning, self);
    if (bare && !isnan(*bare)) {
        return (Plain){PLAIN_NUMBER, .number = *bare};
    }
    const Property *row = meaning->row;
    if (!row || self.object->dead || !property_applies(row, self)) {
        return (Plain){.kind = PLAIN_NONE};
    }
    if (meaning->is_number) {
        double number = property_get(row, self);
        return (Plain){isnan(number) ? PLAIN_NONE : PLAIN_NUMBER, .number = number};
    }
    if (meaning->kind == MEANS_PART) {
        return (Plain){PLAIN_REFERENCE, .reference = reference_to_part(reference, meaning->part)};
    }
    return row->kind == &KIND_BOOL && !row->parts[0]
               ? (Plain){PLAIN_BOOLEAN, .boolean = property_get(row, self) != 0}
               : (Plain){.kind = PLAIN_NONE};
}

static int object_index(lua_State *lua) {
    Run *run = run_of(lua);
    uint64_t reference = sandbox_peek(lua, 1).reference;
    Self self = world_self(run->world, handle_of(reference));
    Meaning meaning = meaning_of(lua, run, self, reference);
    const Property *row = meaning.row;
    if (meaning.kind != MEANS_ID && meaning.kind != MEANS_ALIVE) {
        check_alive(lua, self);
    }
    switch (meaning.kind) {
    case MEANS_ROW:
        check_part(lua, self, row);
        row->kind == &KIND_DATA ? data_push_own(lua, handle_of(reference))
                                : push_property(lua, run, self, row);
        break;
    case MEANS_PART:
        property_applies(row, self)
            ? push_reference(lua, reference_to_part(reference, meaning.part))
            : lua_pushnil(lua);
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
    case MEANS_GROUP:
        push_groups(lua, self);
        break;
    case MEANS_PARENT:
        object_push(lua, (Handle){handle_of(reference).scene, self.object->parent});
        break;
    default:
        return refuse_key(lua, &meaning);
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
            sandbox_charge(lua, READING_STEPS);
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
static void write_by_command(lua_State *lua, Self self, const Meaning *meaning) {
    FullName name = name_of(meaning);
    arena_reset(&run_of(lua)->scratch);
    Member property = {name.text, json_from_lua(lua, 3, name.text, true)};
    if (property.value.type == VALUE_LIST && !property.value.count) {
        property.value.type = VALUE_MAP;
    }
    Member fields[] = {{"target", object_as_target(lua, self)},
                       {"props", {VALUE_MAP, 1, .members = &property}}};
    command_give(lua, "set", fields, COUNT_OF(fields));
}

// The shortcut for object_newindex, which will meet the same failure and raise it.
static bool object_set(void *context, uint64_t reference, const char *name, double number) {
    Run *run = context;
    Self self = world_self(run->world, handle_of(reference));
    const Meaning *meaning =
        meaning_recall(&run->memo->meanings, self.object->type, part_of(reference), name);
    if (!meaning->is_writable || run->is_read_only) {
        return false;
    }
    double *bare = bare_number(meaning, self);
    if (bare && isfinite(number)) {
        dirty_list_note(self);
        *bare = number;
        return true;
    }
    Error unused;
    return meaning->is_number && !self.object->dead && property_applies(meaning->row, self) &&
           property_set_number(meaning->row, self, number, &unused);
}

static int object_newindex(lua_State *lua) {
    Run *run = run_to_change(lua);
    uint64_t reference = sandbox_peek(lua, 1).reference;
    Self self = world_self(run->world, handle_of(reference));
    Meaning meaning = meaning_of(lua, run, self, reference);
    const Property *row = meaning.row;
    check_alive(lua, self);
    if (meaning.is_writable) {
        check_part(lua, self, row);
        row->kind == &KIND_DATA ? data_replace_own(lua, handle_of(reference), 3)
                                : object_write(lua, self, row, 3, false);
        return 0;
    }
    if (meaning.kind == MEANS_PART) {
        check_part(lua, self, row);
    } else if (meaning.kind != MEANS_NOTHING) {
        return luaL_error(lua, "\"%s\" can only be read", name_of(&meaning).text);
    } else if (meaning.within ||
               (strcmp(meaning.key, "rates") != 0 && strcmp(meaning.key, "bind") != 0)) {
        return refuse_key(lua, &meaning);
    }
    write_by_command(lua, self, &meaning);
    return 0;
}

static int object_text(lua_State *lua) {
    Handle handle;
    lua_pushstring(lua, object_test(lua, 1, &handle) ? id_of(world_self(run_of(lua)->world, handle))
                                                     : "part of an object");
    return 1;
}

static uint64_t object_order(const void *reference) {
    return (uintptr_t)reference;
}

const SandboxType OBJECT_TYPE = {"object",
                                 object_index,
                                 object_newindex,
                                 .text = object_text,
                                 .order = object_order,
                                 .get = object_get,
                                 .set = object_set};
