// `data` as Lua sees it. Each list or map is a userdata that behaves as a table, and makes the real
// table behind it when it is first used. So a script pays for what it touches, and a write tells
// which DataRoot must be copied back when the rule ends.
#include "core/sim/script/run.h"

#include "core/model/data.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/world_data.h"

#include <stdio.h>

enum { BYTES_PER_STEP = 4 };

// The real table is its user value.
typedef struct JsonTable {
    const Value *source;
    uint32_t root; // 0 for a constant.
    bool is_open, is_written;
} JsonTable;

static void push_json(lua_State *lua, const Value *value, uint32_t root) {
    if (value->type < VALUE_LIST) {
        sandbox_push_value(lua, value);
    } else {
        *(JsonTable *)sandbox_new(lua, LUA_JSON, sizeof(JsonTable), 1) =
            (JsonTable){.source = value, .root = root};
    }
}

void json_push_constant(lua_State *lua, const Value *value) {
    push_json(lua, value, 0);
}

// Pushes the real table of the JsonTable at `index`.
static void push_contents(lua_State *lua, int index) {
    JsonTable *table = lua_touserdata(lua, index);
    if (table->is_open) {
        lua_getiuservalue(lua, index, 1);
        return;
    }
    const Value *source = table->source;
    bool is_list = source->type == VALUE_LIST;
    sandbox_charge(lua, 2 * (int64_t)source->count);
    lua_createtable(lua, is_list ? (int)source->count : 0, is_list ? 0 : (int)source->count);
    for (uint32_t i = 0; i < source->count; i++) {
        push_json(lua, is_list ? &source->items[i] : &source->members[i].value, table->root);
        is_list ? lua_rawseti(lua, -2, i + 1) : lua_setfield(lua, -2, source->members[i].key);
    }
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, index, 1);
    table->is_open = true;
}

static Atom packed_now(World *world, const DataRoot *root) {
    return root->key ? world_data_get(world, root->key)
                     : world_self(world, root->owner).object->data;
}

// A command may have changed the world's copy since the root was opened.
static bool is_current(const Run *run, uint32_t number) {
    const DataRoot *root = number ? &run->roots.items[number - 1] : NULL;
    return root && !root->is_closed &&
           (root->is_changed || root->packed == packed_now(run->world, root));
}

static void note_change(lua_State *lua, Run *run, uint32_t number) {
    if (!is_current(run, number)) {
        luaL_error(lua, number ? "a `set` has replaced this table: read it from `data` again"
                               : "this table can only be read");
    }
    if (!run->roots.items[number - 1].is_changed) {
        run_need(lua, ARRAY_PUSH(&run->changed, number));
        run->roots.items[number - 1].is_changed = true;
    }
}

// Refuses at once, and so at the right line, what is plainly no JSON. Tables may still change.
static void check_json(lua_State *lua, int index, const char *name) {
    int type = lua_type(lua, index);
    if (type == LUA_TFUNCTION || type == LUA_TLIGHTUSERDATA ||
        (type == LUA_TNUMBER && !isfinite(lua_tonumber(lua, index)))) {
        json_from_lua(lua, index, name, false);
    }
}

// A whole number is an integer from the moment that it is stored, as it will be in the next rule.
static void make_whole(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TNUMBER && !lua_isinteger(lua, index)) {
        sandbox_push_number(lua, lua_tonumber(lua, index));
        lua_replace(lua, index);
    }
}

static int json_index(lua_State *lua) {
    push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

static int json_newindex(lua_State *lua) {
    JsonTable *table = lua_touserdata(lua, 1);
    note_change(lua, run_to_change(lua), table->root);
    check_json(lua, 3, lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "data");
    make_whole(lua, 3);
    table->is_written = true;
    push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 3);
    lua_rawset(lua, -3);
    return 0;
}

static int json_length(lua_State *lua) {
    const JsonTable *table = lua_touserdata(lua, 1);
    if (table->is_written) {
        push_contents(lua, 1);
        lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    } else {
        lua_pushinteger(lua, table->source->type == VALUE_LIST ? table->source->count : 0);
    }
    return 1;
}

static int json_keys(lua_State *lua) {
    push_contents(lua, 1);
    sandbox_push_keys(lua, lua_gettop(lua));
    return 1;
}

const SandboxType JSON_TYPE = {"table",     json_index,        json_newindex,
                               json_length, .keys = json_keys, .is_table = true};

static void set_root_value(lua_State *lua, uint32_t number, int index) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_ROOTS);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, number);
    lua_pop(lua, 1);
}

static void push_root_value(lua_State *lua, uint32_t number) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_ROOTS);
    lua_rawgeti(lua, -1, number);
    lua_replace(lua, -2);
}

// Returns the new root's number. What is about to be replaced need not be unpacked.
static uint32_t open_root(lua_State *lua, DataRoot root, bool unpacks) {
    Run *run = run_of(lua);
    root.packed = packed_now(run->world, &root);
    run_need(lua, ARRAY_PUSH(&run->roots, root));
    uint32_t number = run->roots.count;
    size_t size = 0;
    atoms_bytes(&run->world->atoms, unpacks ? root.packed : 0, &size);
    sandbox_charge(lua, 16 + (int64_t)(size / BYTES_PER_STEP));
    Value *value = ARENA_NEW(&run->opened, Value, 1);
    run_need(lua,
             value && data_open(&run->world->atoms, size ? root.packed : 0, &run->opened, value));
    value->type = value->type == VALUE_NULL && !root.key ? VALUE_MAP : value->type;
    push_json(lua, value, number);
    set_root_value(lua, number, lua_gettop(lua));
    lua_pop(lua, 1);
    return number;
}

// The root that is known by the value at `index`, if it is still current; else 0.
static uint32_t recall_root(lua_State *lua, int index) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_ROOT_NUMBERS);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    uint32_t number = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return is_current(run_of(lua), number) ? number : 0;
}

static uint32_t remember_root(lua_State *lua, int index, uint32_t number) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, REGISTRY_ROOT_NUMBERS);
    lua_pushvalue(lua, index);
    lua_pushinteger(lua, number);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    return number;
}

// The root of the `data` of the object at index 1.
static uint32_t own_root(lua_State *lua, Handle owner, bool unpacks) {
    uint32_t number = recall_root(lua, 1);
    return number ? number
                  : remember_root(lua, 1, open_root(lua, (DataRoot){.owner = owner}, unpacks));
}

static void replace_root(lua_State *lua, uint32_t number, int index) {
    note_change(lua, run_to_change(lua), number);
    set_root_value(lua, number, index);
}

void data_push_own(lua_State *lua, Handle owner) {
    push_root_value(lua, own_root(lua, owner, true));
}

void data_replace_own(lua_State *lua, Handle owner, int index) {
    static const Value EMPTY = {.type = VALUE_MAP};
    check_json(lua, index, "data");
    uint32_t number = own_root(lua, owner, false);
    if (lua_isnil(lua, index)) {
        push_json(lua, &EMPTY, number);
        index = lua_gettop(lua);
    }
    replace_root(lua, number, index);
}

// The root of the member of the world's `data` whose key is at index 2.
static uint32_t member_root(lua_State *lua, bool unpacks) {
    uint32_t number = recall_root(lua, 2);
    if (number) {
        return number;
    }
    Value key =
        sandbox_to_value(lua, 2, &(SandboxCopy){&run_of(lua)->opened, .name = "a key of data"});
    return remember_root(lua, 2, open_root(lua, (DataRoot){.key = key.string}, unpacks));
}

static int world_data_index(lua_State *lua) {
    if (lua_type(lua, 2) != LUA_TSTRING) {
        lua_pushnil(lua);
    } else {
        push_root_value(lua, member_root(lua, true));
    }
    return 1;
}

static int world_data_newindex(lua_State *lua) {
    run_to_change(lua);
    if (lua_type(lua, 2) != LUA_TSTRING) {
        return luaL_error(lua, "the keys of `data` itself are strings: put a list in a member");
    }
    check_json(lua, 3, lua_tostring(lua, 2));
    make_whole(lua, 3);
    replace_root(lua, member_root(lua, false), 3);
    return 0;
}

static int world_data_length(lua_State *lua) {
    lua_pushinteger(lua, 0);
    return 1;
}

static int world_data_keys(lua_State *lua) {
    Run *run = run_of(lua);
    const World *world = run->world;
    sandbox_charge(lua, 4 * (int64_t)world->data.count + run->changed.count);
    lua_newtable(lua);
    int present = lua_gettop(lua);
    ARRAY_EACH(member, &world->data) {
        lua_pushboolean(lua, !data_is_null(&world->atoms, member->value));
        lua_toboolean(lua, -1)
            ? lua_setfield(lua, present, atoms_string(&world->atoms, member->key))
            : lua_pop(lua, 1);
    }
    ARRAY_EACH(number, &run->changed) {
        const char *key = run->roots.items[*number - 1].key;
        if (key) {
            push_root_value(lua, *number);
            lua_setfield(lua, present, key);
        }
    }
    sandbox_push_keys(lua, present);
    return 1;
}

const SandboxType WORLD_DATA_TYPE = {
    "table",           world_data_index,        world_data_newindex,
    world_data_length, .keys = world_data_keys, .is_table = true};

// From Lua to JSON.

static Value copy_value(lua_State *lua, int index);

// A table that has not been written keeps its nulls and its order, but its tables may have changed.
static Value copy_unwritten(lua_State *lua, const Value *source, int contents, Arena *arena) {
    bool is_list = source->type == VALUE_LIST;
    Value copy = *source;
    sandbox_charge(lua, source->count);
    copy.items = arena_copy(arena, source->items,
                            source->count * (is_list ? sizeof(Value) : sizeof(Member)));
    run_need(lua, copy.items);
    for (uint32_t i = 0; i < copy.count; i++) {
        Value *item = is_list ? &copy.items[i] : &copy.members[i].value;
        if (item->type >= VALUE_LIST) {
            is_list ? lua_rawgeti(lua, contents, i + 1)
                    : lua_getfield(lua, contents, copy.members[i].key);
            *item = copy_value(lua, lua_gettop(lua));
            lua_pop(lua, 1);
        }
    }
    return copy;
}

// The nulls that a list came with are no holes. Pushes a copy of `contents` with those put back.
static void restore_nulls(lua_State *lua, const Value *source, int contents) {
    uint32_t end = source->type == VALUE_LIST ? source->count : 0;
    for (; end && lua_rawgeti(lua, contents, end + 1) == LUA_TNIL; end--) {
        lua_pop(lua, 1);
    }
    lua_settop(lua, contents);
    for (uint32_t i = 0; i < end; i++) {
        if (source->items[i].type != VALUE_NULL) {
            continue;
        }
        if (lua_gettop(lua) == contents) {
            lua_newtable(lua);
            for (lua_pushnil(lua); lua_next(lua, contents); lua_rawset(lua, contents + 1)) {
                lua_pushvalue(lua, -2);
                lua_insert(lua, -2);
            }
        }
        if (lua_rawgeti(lua, contents, i + 1) == LUA_TNIL) {
            *(JsonTable *)sandbox_new(lua, LUA_JSON, sizeof(JsonTable), 1) =
                (JsonTable){.source = &source->items[i]};
            lua_rawseti(lua, contents + 1, i + 1);
        }
        lua_pop(lua, 1);
    }
}

static Value copy_table(lua_State *lua, int index, Arena *arena) {
    Run *run = run_of(lua);
    const JsonTable *table = lua_touserdata(lua, index);
    if (!table->is_open) {
        return *table->source;
    }
    if (++run->copy_depth > world_limits(run->world)->nesting) {
        luaL_error(lua, "%s holds itself, or is nested too deeply", run->copy_name);
    }
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 8, NULL);
    push_contents(lua, index);
    Value copy;
    if (table->is_written) {
        restore_nulls(lua, table->source, top + 1);
        copy = copy_value(lua, lua_gettop(lua));
        copy.type = copy.count ? copy.type : table->source->type;
    } else {
        copy = copy_unwritten(lua, table->source, top + 1, arena);
    }
    lua_settop(lua, top);
    run->copy_depth--;
    return copy;
}

static bool copy_userdata(lua_State *lua, int index, Arena *arena, Value *out) {
    Run *run = run_of(lua);
    index = lua_absindex(lua, index);
    if (sandbox_test(lua, index, LUA_JSON)) {
        *out = copy_table(lua, index, arena);
        return true;
    }
    Handle handle;
    if (!object_test(lua, index, &handle)) {
        return false;
    }
    if (!run->copy_takes_objects) {
        luaL_error(lua, "%s cannot hold an object: keep its `id`", run->copy_name);
    }
    *out = object_as_target(lua, world_self(run->world, handle));
    return true;
}

static Value copy_value(lua_State *lua, int index) {
    Run *run = run_of(lua);
    return sandbox_to_value(
        lua, index, &(SandboxCopy){&run->scratch, run->copy_name, run->copy_depth, copy_userdata});
}

// Tables that are shared or were never opened cost little to copy, but their full size from here
// on.
static void check_size(lua_State *lua, const Value *value, int64_t depth) {
    Run *run = run_of(lua);
    if (depth > world_limits(run->world)->nesting) {
        luaL_error(lua, "%s is nested too deeply", run->copy_name);
    }
    int64_t steps = 1;
    for (uint32_t i = 0; value->type >= VALUE_LIST && i < value->count; i++) {
        bool is_list = value->type == VALUE_LIST;
        const Value *item = is_list ? &value->items[i] : &value->members[i].value;
        steps += 1 + (is_list ? 0 : (int64_t)strlen(value->members[i].key) / BYTES_PER_STEP);
        steps += item->type == VALUE_STRING ? item->count / BYTES_PER_STEP : 0;
        if (item->type >= VALUE_LIST) {
            check_size(lua, item, depth + 1);
        }
    }
    sandbox_charge(lua, steps);
}

Value json_from_lua(lua_State *lua, int index, const char *name, bool takes_objects) {
    Run *run = run_of(lua);
    run->copy_name = name;
    run->copy_takes_objects = takes_objects;
    run->copy_depth = 0;
    Value value = lua_isnoneornil(lua, index) ? (Value){0} : copy_value(lua, index);
    if (value.type >= VALUE_LIST) {
        check_size(lua, &value, 1);
    }
    return value;
}

static void settle_root(lua_State *lua, Run *run, uint32_t number) {
    World *world = run->world;
    DataRoot root = run->roots.items[number - 1];
    char name[96];
    if (root.key) {
        snprintf(name, sizeof name, "data.%s", root.key);
    } else {
        Atom id = world_self(world, root.owner).object->id;
        snprintf(name, sizeof name, "%s.data", atoms_string(&world->atoms, id));
    }
    push_root_value(lua, number);
    arena_reset(&run->scratch);
    Value value = json_from_lua(lua, lua_gettop(lua), name, false);
    lua_pop(lua, 1);
    Atom packed = value.type == VALUE_NULL ? 0 : data_intern(&world->atoms, &value);
    run_need(lua, (packed || value.type == VALUE_NULL) &&
                      (!root.key || world_data_put(world, root.key, packed)));
    if (!root.key) {
        Self owner = world_self(world, root.owner);
        owner.object->data = packed;
        dirty_list_note(owner);
    }
}

void data_settle(lua_State *lua) {
    Run *run = run_of(lua);
    // Copying `data` itself opens more roots, but changes none.
    for (uint32_t i = 0; i < run->changed.count; i++) {
        settle_root(lua, run, run->changed.items[i]);
    }
    ARRAY_EACH(number, &run->changed) {
        run->roots.items[*number - 1].is_closed = true;
        lua_pushnil(lua);
        set_root_value(lua, *number, lua_gettop(lua));
        lua_pop(lua, 1);
    }
    run->changed.count = 0;
}
