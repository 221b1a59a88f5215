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

static size_t write_place(const SandboxCopy *copy, const SandboxPlace *place, char *out,
                          size_t room) {
    if (!place->parent) {
        return (size_t)snprintf(out, room, "%.60s", copy->name ? copy->name : "the value");
    }
    size_t size = write_place(copy, place->parent, out, room);
    if (size + 48 > room) {
        return size;
    }
    return size + (size_t)(place->key ? snprintf(out + size, room - size, ".%.40s", place->key)
                                      : snprintf(out + size, room - size, "[%lld]", place->item));
}

static _Noreturn void refuse(lua_State *lua, const SandboxCopy *copy, const SandboxPlace *place,
                             const char *fault) {
    char name[160];
    write_place(copy, place, name, sizeof name);
    fault_raise(lua, "%s is not JSON: it %s", name, fault);
}

static void *allocate(lua_State *lua, SandboxCopy *copy, size_t count, size_t size) {
    Error error;
    size_t limit = sandbox_of(lua)->meter.byte_limit;
    copy->bytes += count * size;
    if (copy->bytes > limit) {
        LIMIT_FAIL(&error, script_mb, "a value from Lua needs more than %zu MiB", limit >> 20);
        sandbox_abort(lua, &error);
    }
    void *bytes = arena_alloc(copy->arena, count, size);
    if (!bytes) {
        error_no_memory(&error);
        sandbox_abort(lua, &error);
    }
    return bytes;
}

static Value copy_string(lua_State *lua, int index, SandboxCopy *copy, const SandboxPlace *place) {
    size_t size;
    const char *text = lua_tolstring(lua, index, &size);
    sandbox_charge(lua, (int64_t)size / BYTES_PER_STEP);
    if (strlen(text) < size || utf8_valid_size(text, size) < size) {
        refuse(lua, copy, place, "has broken UTF-8 or a NUL");
    }
    return value_string(memcpy(allocate(lua, copy, size + 1, 1), text, size + 1));
}

static Value copy_table(lua_State *lua, int index, SandboxCopy *copy, SandboxPlace *place) {
    place->table = lua_topointer(lua, index);
    for (const SandboxPlace *above = place->parent; above; above = above->parent) {
        if (above->table == place->table) {
            refuse(lua, copy, place, "holds itself");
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
        table.members = allocate(lua, copy, (size_t)count, sizeof(Member));
    } else if (count) {
        table.items = allocate(lua, copy, (size_t)count, sizeof(Value));
    }
    for (lua_Integer i = 0; i < count; i++) {
        lua_settop(lua, keys);
        SandboxPlace inner = {.parent = place, .item = i + 1, .depth = place->depth + 1};
        if (lua_rawgeti(lua, keys, i + 1) != (is_map ? LUA_TSTRING : LUA_TNUMBER)) {
            refuse(lua, copy, place, "has mixed keys, where all must be strings or count from 1");
        }
        if (is_map) {
            inner.key = table.members[i].key = copy_string(lua, -1, copy, place).string;
        } else if (lua_tointeger(lua, -1) != i + 1) {
            refuse(lua, copy, place, "has a hole, or does not count from 1");
        }
        (lua_istable(lua, index) ? lua_rawget : lua_gettable)(lua, index);
        *(is_map ? &table.members[i].value : &table.items[i]) =
            sandbox_part_to_value(lua, keys + 1, copy, &inner);
    }
    lua_settop(lua, keys - 1);
    return table;
}

static Value copy_userdata(lua_State *lua, int index, SandboxCopy *copy, SandboxPlace *place) {
    Value value = {0};
    if (copy->userdata && copy->userdata(lua, index, copy, place, &value)) {
        return value;
    }
    const SandboxType *type = sandbox_type_at(lua, index);
    if (!type || !type->is_table) {
        refuse(lua, copy, place,
               lua_pushfstring(lua, "is of the type %s; of an object, keep its id",
                               type ? type->name : "userdata"));
    }
    return copy_table(lua, index, copy, place);
}

Value sandbox_part_to_value(lua_State *lua, int index, SandboxCopy *copy, SandboxPlace *place) {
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
            refuse(lua, copy, place, isnan(number) ? "is NaN" : "is infinite");
        }
        return value_number(number);
    }
    case LUA_TSTRING:
        return copy_string(lua, index, copy, place);
    case LUA_TTABLE:
        return copy_table(lua, index, copy, place);
    case LUA_TFUNCTION:
        refuse(lua, copy, place, "is a function");
    default:
        return copy_userdata(lua, index, copy, place);
    }
}

Value sandbox_to_value(lua_State *lua, int index, SandboxCopy *copy) {
    return sandbox_part_to_value(lua, lua_absindex(lua, index), copy, &(SandboxPlace){0});
}
