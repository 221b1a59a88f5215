// `pairs` and `next`, in an order that is the same everywhere: numbers, then strings by their
// bytes, then userdata by the order of their type. Steps are charged by formula, never by what a
// sort happened to do, because that hangs on addresses.
#include "core/base/array.h"
#include "core/lua/internal.h"

#include <stdlib.h>

enum { KEY_STEPS = 4 };

typedef enum KeyKind { KEY_INTEGER, KEY_FLOAT, KEY_STRING, KEY_USERDATA, KEY_REFUSED } KeyKind;

typedef struct Key {
    KeyKind kind;
    union {
        lua_Integer integer;
        double number;
        const char *text;
        uint64_t order;
    };
    size_t size;       // Of the text; or which type the userdata is of.
    lua_Integer place; // In the unsorted list.
} Key;

static Key read_key(lua_State *lua, int index) {
    Key key = {.kind = KEY_REFUSED};
    const SandboxType *type;
    if (lua_isinteger(lua, index)) {
        key = (Key){.kind = KEY_INTEGER, .integer = lua_tointeger(lua, index)};
    } else if (lua_type(lua, index) == LUA_TNUMBER) {
        key = (Key){.kind = KEY_FLOAT, .number = lua_tonumber(lua, index)};
    } else if (lua_type(lua, index) == LUA_TSTRING) {
        key.kind = KEY_STRING;
        key.text = lua_tolstring(lua, index, &key.size);
    } else if ((type = sandbox_type_at(lua, index)) && type->order) {
        key = (Key){.kind = KEY_USERDATA,
                    .order = type->order(lua_touserdata(lua, index)),
                    .size = (size_t)(type - sandbox_of(lua)->desc.types)};
    }
    return key;
}

static _Noreturn void refuse_keys(lua_State *lua) {
    fault_raise(lua, "this table's keys have no order: only numbers, strings and objects have one");
}

// Only 2^63 can tie with an integer, since a whole float in their range is no key but that integer.
static int compare_integer_with_float(lua_Integer integer, double number) {
    return (double)integer > number ? 1 : -1;
}

static int compare_keys(const void *first, const void *second) {
    const Key *a = first, *b = second;
    if (a->kind == KEY_INTEGER && b->kind == KEY_FLOAT) {
        return compare_integer_with_float(a->integer, b->number);
    }
    if (a->kind == KEY_FLOAT && b->kind == KEY_INTEGER) {
        return -compare_integer_with_float(b->integer, a->number);
    }
    if (a->kind != b->kind) {
        return COMPARE(a->kind, b->kind);
    }
    if (a->kind <= KEY_FLOAT) {
        return a->kind == KEY_INTEGER ? COMPARE(a->integer, b->integer)
                                      : COMPARE(a->number, b->number);
    }
    int order = a->kind == KEY_STRING
                    ? memcmp(a->text, b->text, a->size < b->size ? a->size : b->size)
                    : COMPARE(a->order, b->order);
    return order ? order : COMPARE(a->size, b->size);
}

static lua_Integer push_unsorted_keys(lua_State *lua, int index) {
    const SandboxType *type = sandbox_type_at(lua, index);
    if (type && type->keys) {
        lua_pushcfunction(lua, type->keys);
        lua_pushvalue(lua, index);
        lua_call(lua, 1, 1);
        return (lua_Integer)lua_rawlen(lua, -1);
    }
    luaL_checktype(lua, index, LUA_TTABLE);
    lua_Integer count = 0;
    lua_createtable(lua, 4, 0);
    for (lua_pushnil(lua); lua_next(lua, index);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, ++count);
    }
    return count;
}

// Whether the list on top of the stack has just the numbers from 1 to `count`. If so, it is sorted.
static bool sort_if_sequence(lua_State *lua, lua_Integer count) {
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        lua_Integer key = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
        lua_pop(lua, 1);
        if (key < 1 || key > count) {
            return false;
        }
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_pushinteger(lua, i);
        lua_rawseti(lua, -2, i);
    }
    return true;
}

lua_Integer sandbox_push_keys(lua_State *lua, int index) {
    luaL_checkstack(lua, 8, NULL);
    lua_Integer count = push_unsorted_keys(lua, lua_absindex(lua, index));
    sandbox_charge(lua, KEY_STEPS * (count + 2));
    if (sort_if_sequence(lua, count)) {
        return count;
    }
    int unsorted = lua_gettop(lua);
    Key *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    int64_t steps_per_pass = count;
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, unsorted, i + 1);
        keys[i] = read_key(lua, -1);
        keys[i].place = i + 1;
        lua_pop(lua, 1);
        if (keys[i].kind == KEY_REFUSED) {
            refuse_keys(lua);
        }
        steps_per_pass += (int64_t)keys[i].size / 128;
    }
    sandbox_charge(lua, steps_per_pass * (64 - __builtin_clzll((uint64_t)count)));
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, unsorted, keys[i].place);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_replace(lua, unsorted);
    lua_pop(lua, 1);
    return count;
}

// Pushes the first key after `*place` in `keys` that still has a value, and that value; or nil.
// Returns how many it pushed.
static int push_next_entry(lua_State *lua, int source, int keys, lua_Integer *place) {
    while (lua_rawgeti(lua, keys, *place + 1) != LUA_TNIL) {
        meter_spend(lua, KEY_STEPS);
        ++*place;
        lua_pushvalue(lua, -1);
        if ((lua_istable(lua, source) ? lua_rawget : lua_gettable)(lua, source) != LUA_TNIL) {
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

int pairs_step(lua_State *lua) {
    lua_Integer place = lua_tointeger(lua, lua_upvalueindex(3));
    int count = push_next_entry(lua, lua_upvalueindex(1), lua_upvalueindex(2), &place);
    lua_pushinteger(lua, place);
    lua_replace(lua, lua_upvalueindex(3));
    return count;
}

static int base_pairs(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    lua_pushvalue(lua, 1);
    sandbox_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, pairs_step, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

// The stack of `next`.
enum { TABLE = 1, AFTER, CURSORS, KEYS };

// `next(t)` mostly asks whether a table is empty, which needs no sort.
static int push_first_entry(lua_State *lua) {
    Key least = {.kind = KEY_REFUSED};
    bool is_refused = false;
    int64_t steps = 0;
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        Key key = read_key(lua, -2);
        steps += KEY_STEPS / 2 + (int64_t)key.size / 128;
        if (key.kind == KEY_REFUSED) {
            is_refused = true;
        } else if (compare_keys(&key, &least) < 0) {
            least = key;
            lua_copy(lua, -2, AFTER);
        }
    }
    sandbox_charge(lua, steps);
    if (is_refused) {
        refuse_keys(lua);
    }
    lua_pushvalue(lua, AFTER);
    lua_pushvalue(lua, AFTER);
    return lua_rawget(lua, TABLE) == LUA_TNIL ? 1 : 2;
}

static lua_Integer count_keys_up_to(lua_State *lua, const Key *last) {
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(lua, KEYS);
    while (low < high) {
        lua_Integer middle = low + (high - low) / 2;
        lua_rawgeti(lua, KEYS, middle + 1);
        Key key = read_key(lua, -1);
        lua_pop(lua, 1);
        meter_spend(lua, 2 + (int64_t)key.size / 128);
        if (compare_keys(&key, last) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void set_cursor(lua_State *lua, int keys) {
    lua_pushvalue(lua, TABLE);
    keys ? lua_pushvalue(lua, keys) : lua_pushnil(lua);
    lua_rawset(lua, CURSORS);
}

// A table's sorted keys are kept from the second step of a walk to its end, or until another
// starts.
static int base_next(lua_State *lua) {
    const SandboxType *type = sandbox_type_at(lua, TABLE);
    luaL_argexpected(lua, lua_istable(lua, TABLE) || (type && type->keys), TABLE, "table");
    meter_spend(lua, KEY_STEPS);
    lua_settop(lua, AFTER);
    push_slot(lua, SLOT_CURSORS);
    bool is_first = lua_isnil(lua, AFTER);
    if (is_first) {
        set_cursor(lua, 0);
        if (!type) {
            return push_first_entry(lua);
        }
    }
    lua_pushvalue(lua, TABLE);
    if (lua_rawget(lua, CURSORS) == LUA_TNIL) {
        lua_pop(lua, 1);
        sandbox_push_keys(lua, TABLE);
    }
    lua_Integer place = 0;
    if (!is_first) {
        Key after = read_key(lua, AFTER);
        luaL_argexpected(lua, after.kind != KEY_REFUSED, AFTER, "key");
        place = count_keys_up_to(lua, &after);
    }
    int count = push_next_entry(lua, TABLE, KEYS, &place);
    sandbox_of(lua)->has_cursors = true;
    set_cursor(lua, count == 2 && !is_first ? KEYS : 0);
    return count;
}

void library_add_keys(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"pairs", base_pairs}, {"next", base_next}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
