#include "core/lua/values.h"

#include "core/base/text/utf8.h"
#include "core/lua/internal.h"

#include <math.h>
#include <stdio.h>

enum { VALUE_STEPS = 4, BYTES_PER_STEP = 4, STACK_PER_LEVEL = 8 };

void sandbox_push_value(lua_State *lua, const Value *value) {
    meter_spend(lua, VALUE_STEPS);
    luaL_checkstack(lua, 3, NULL);
    switch (value ? value->type : VALUE_NULL) {
    case VALUE_PACKED: // Is never given.
    case VALUE_NULL:
        lua_pushnil(lua);
        break;
    case VALUE_BOOL:
        lua_pushboolean(lua, value->flag);
        break;
    case VALUE_NUMBER:
        sandbox_push_number(lua, value->number);
        break;
    case VALUE_STRING:
        lua_pushlstring(lua, value->string, value->count);
        break;
    case VALUE_LIST:
        lua_createtable(lua, (int)value->count, 0);
        for (uint32_t i = 0; i < value->count; i++) {
            sandbox_push_value(lua, &value->items[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        break;
    case VALUE_MAP:
        lua_createtable(lua, 0, (int)value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            sandbox_push_value(lua, &value->members[i].value);
            lua_setfield(lua, -2, value->members[i].key);
        }
        break;
    }
}

// A value that is being copied, and the way to it.
typedef struct Place {
    const struct Place *parent;
    const char *key; // NULL for an item of a list, and at the root.
    lua_Integer item;
    const void *table; // Set once the value is known to be a table.
    int depth;
} Place;

typedef struct Copier {
    lua_State *lua;
    const SandboxCopy *copy;
    size_t bytes; // A table that is used twice is copied twice, so a copy can outgrow Lua's memory.
} Copier;

static size_t write_place(const Copier *copier, const Place *place, char *out, size_t room) {
    if (!place->parent) {
        return (size_t)snprintf(out, room, "%.60s",
                                copier->copy->name ? copier->copy->name : "the value");
    }
    size_t size = write_place(copier, place->parent, out, room);
    if (size + 48 > room) {
        return size;
    }
    return size + (size_t)(place->key ? snprintf(out + size, room - size, ".%.40s", place->key)
                                      : snprintf(out + size, room - size, "[%lld]", place->item));
}

static _Noreturn void refuse(const Copier *copier, const Place *place, const char *fault) {
    char name[160];
    write_place(copier, place, name, sizeof name);
    fault_raise(copier->lua, "%s is not JSON: it %s", name, fault);
}

static void *allocate(Copier *copier, size_t count, size_t size) {
    Error error;
    size_t limit = sandbox_of(copier->lua)->meter.byte_limit;
    copier->bytes += count * size;
    if (copier->bytes > limit) {
        LIMIT_FAIL(&error, script_mb, "a value from Lua needs more than %zu MiB", limit >> 20);
        sandbox_abort(copier->lua, &error);
    }
    void *bytes = arena_alloc(copier->copy->arena, count, size);
    if (!bytes) {
        error_no_memory(&error);
        sandbox_abort(copier->lua, &error);
    }
    return bytes;
}

static Value copy_string(Copier *copier, int index, const Place *place) {
    size_t size;
    const char *text = lua_tolstring(copier->lua, index, &size);
    sandbox_charge(copier->lua, (int64_t)size / BYTES_PER_STEP);
    if (strlen(text) < size || utf8_valid_size(text, size) < size) {
        refuse(copier, place, "has broken UTF-8 or a NUL");
    }
    return value_string(memcpy(allocate(copier, size + 1, 1), text, size + 1));
}

static Value copy_value(Copier *copier, int index, Place *place);

static Value copy_table(Copier *copier, int index, Place *place) {
    lua_State *lua = copier->lua;
    place->table = lua_topointer(lua, index);
    for (const Place *above = place->parent; above; above = above->parent) {
        if (above->table == place->table) {
            refuse(copier, place, "holds itself");
        }
    }
    Error error;
    if (!LIMIT_CHECK(sandbox_limits(sandbox_of(lua)), nesting, place->depth + 1, &error)) {
        sandbox_raise(lua, &error);
    }
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);
    lua_Integer count = sandbox_push_keys(lua, index);
    int keys = lua_gettop(lua);
    bool is_map = lua_rawgeti(lua, keys, 1) == LUA_TSTRING;
    Value table = {.type = is_map ? VALUE_MAP : VALUE_LIST, .count = (uint32_t)count};
    if (is_map) {
        table.members = allocate(copier, (size_t)count, sizeof(Member));
    } else if (count) {
        table.items = allocate(copier, (size_t)count, sizeof(Value));
    }
    for (lua_Integer i = 0; i < count; i++) {
        lua_settop(lua, keys);
        Place inner = {.parent = place, .item = i + 1, .depth = place->depth + 1};
        if (lua_rawgeti(lua, keys, i + 1) != (is_map ? LUA_TSTRING : LUA_TNUMBER)) {
            refuse(copier, place, "has mixed keys, where all must be strings or count from 1");
        }
        if (is_map) {
            inner.key = table.members[i].key = copy_string(copier, -1, place).string;
        } else if (lua_tointeger(lua, -1) != i + 1) {
            refuse(copier, place, "has a hole, or does not count from 1");
        }
        (lua_istable(lua, index) ? lua_rawget : lua_gettable)(lua, index);
        *(is_map ? &table.members[i].value : &table.items[i]) =
            copy_value(copier, keys + 1, &inner);
    }
    lua_settop(lua, keys - 1);
    return table;
}

static Value copy_userdata(Copier *copier, int index, Place *place) {
    lua_State *lua = copier->lua;
    const SandboxCopy *copy = copier->copy;
    Value value = {0};
    if (copy->userdata && copy->userdata(lua, index, copy->arena, &value)) {
        return value;
    }
    const SandboxType *type = sandbox_type_at(lua, index);
    if (!type || !type->is_table) {
        refuse(copier, place,
               lua_pushfstring(lua, "is of the type %s; of an object, keep its id",
                               type ? type->name : "userdata"));
    }
    return copy_table(copier, index, place);
}

static Value copy_value(Copier *copier, int index, Place *place) {
    lua_State *lua = copier->lua;
    meter_spend(lua, VALUE_STEPS);
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return (Value){.type = VALUE_NULL};
    case LUA_TBOOLEAN:
        return value_bool(lua_toboolean(lua, index));
    case LUA_TNUMBER: {
        double number = lua_tonumber(lua, index);
        if (!isfinite(number)) {
            refuse(copier, place, isnan(number) ? "is NaN" : "is infinite");
        }
        return value_number(number);
    }
    case LUA_TSTRING:
        return copy_string(copier, index, place);
    case LUA_TTABLE:
        return copy_table(copier, index, place);
    case LUA_TFUNCTION:
        refuse(copier, place, "is a function");
    default:
        return copy_userdata(copier, index, place);
    }
}

Value sandbox_to_value(lua_State *lua, int index, const SandboxCopy *copy) {
    Copier copier = {.lua = lua, .copy = copy};
    return copy_value(&copier, lua_absindex(lua, index), &(Place){.depth = copy->depth});
}
