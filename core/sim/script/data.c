// The world's `data` and each object's, as Lua sees them. Each that a script touches is a DataRoot,
// which is copied back when the rule ends if a write has told of it.
#include "core/sim/script/run.h"

#include "core/model/data.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/world_data.h"

#include <stdio.h>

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

void data_note_change(lua_State *lua, uint32_t number) {
    Run *run = run_to_change(lua);
    if (!is_current(run, number)) {
        luaL_error(lua, number ? "a `set` has replaced this table: read it from `data` again"
                               : "this table can only be read");
    }
    if (!run->roots.items[number - 1].is_changed) {
        run_need(lua, ARRAY_PUSH(&run->changed, number));
        run->roots.items[number - 1].is_changed = true;
    }
}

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
    const void *bytes = atoms_bytes(&run->world->atoms, unpacks ? root.packed : 0, &size);
    sandbox_charge(lua, 16);
    Value *value = ARENA_NEW(&run->opened, Value, 1);
    run_need(lua, value);
    if (size) { // A copy, since the world's atoms move as they grow.
        *value =
            (Value){VALUE_PACKED, (uint32_t)size, .packed = arena_copy(&run->opened, bytes, size)};
        run_need(lua, value->packed);
        json_unpack_level(lua, value);
    }
    value->type = value->type == VALUE_NULL && !root.key ? VALUE_MAP : value->type;
    json_push(lua, value, number);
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
    data_note_change(lua, number);
    set_root_value(lua, number, index);
}

void data_push_own(lua_State *lua, Handle owner) {
    push_root_value(lua, own_root(lua, owner, true));
}

void data_replace_own(lua_State *lua, Handle owner, int index) {
    static const Value EMPTY = {.type = VALUE_MAP};
    json_admit(lua, index, "data");
    uint32_t number = own_root(lua, owner, false);
    if (lua_isnil(lua, index)) {
        json_push(lua, &EMPTY, number);
        index = lua_gettop(lua);
    }
    replace_root(lua, number, index);
}

// The root of the member of the world's `data` whose key is at index 2.
static uint32_t member_root(lua_State *lua, bool unpacks) {
    sandbox_charge(lua, (int64_t)lua_rawlen(lua, 2) / 64); // is_current compares the key.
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
    json_admit(lua, 3, lua_tostring(lua, 2));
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
    Value value = json_to_pack(lua, lua_gettop(lua), name);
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
