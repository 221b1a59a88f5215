// The functions of `table` that loop. Ours count their steps, and `sort` is stable.
#include "core/lua/internal.h"

enum { ITEM_STEPS = 2, COMPARISON_STEPS = 5 };

static void check_table(lua_State *lua, int index) {
    const SandboxType *type = sandbox_type_at(lua, index);
    luaL_argexpected(lua, lua_istable(lua, index) || (type && type->length), index, "table");
}

static lua_Integer checked_length(lua_State *lua) {
    check_table(lua, 1);
    meter_spend(lua, ITEM_STEPS);
    lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "its length is out of range");
    return length;
}

// As lua_seti, for a `table` that is a positive index.
static void set_item(lua_State *lua, int table, lua_Integer place) {
    lua_pushinteger(lua, place);
    constants_check_table(lua, table, -1);
    lua_insert(lua, -2);
    lua_settable(lua, table);
}

// From the table at 1 to the table at `target`.
static void copy_item(lua_State *lua, lua_Integer from, int target, lua_Integer to) {
    meter_spend(lua, ITEM_STEPS);
    lua_geti(lua, 1, from);
    set_item(lua, target, to);
}

static int table_insert(lua_State *lua) {
    lua_Integer end = checked_length(lua) + 1, place = end;
    if (lua_gettop(lua) == 3) {
        place = luaL_checkinteger(lua, 2);
        luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
    } else if (lua_gettop(lua) != 2) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    for (lua_Integer i = end; i > place; i--) {
        copy_item(lua, i - 1, 1, i);
    }
    set_item(lua, 1, place);
    return 0;
}

static int table_remove(lua_State *lua) {
    lua_Integer length = checked_length(lua), place = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, place == length || (place >= 1 && place <= length + 1), 2,
                  "position out of bounds");
    lua_geti(lua, 1, place);
    if (place < 1 || place > length) {
        return 1;
    }
    for (; place < length; place++) {
        copy_item(lua, place + 1, 1, place);
    }
    lua_pushnil(lua);
    set_item(lua, 1, length);
    return 1;
}

static int table_move(lua_State *lua) {
    lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
    lua_Integer to = luaL_checkinteger(lua, 4), span, end;
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    check_table(lua, 1);
    check_table(lua, target);
    if (last >= first) {
        bool overflows =
            __builtin_sub_overflow(last, first, &span) || __builtin_add_overflow(to, span, &end);
        luaL_argcheck(lua, !overflows, 3, "too many elements to move");
        bool is_backward = to > first && to <= last && lua_compare(lua, 1, target, LUA_OPEQ);
        for (lua_Integer i = 0; i <= span; i++) {
            lua_Integer offset = is_backward ? span - i : i;
            copy_item(lua, first + offset, target, to + offset);
        }
    }
    lua_pushvalue(lua, target);
    return 1;
}

static int table_concat(lua_State *lua) {
    lua_Integer length = checked_length(lua);
    size_t separator_size;
    const char *separator = luaL_optlstring(lua, 2, "", &separator_size);
    lua_Integer first = luaL_optinteger(lua, 3, 1), last = luaL_optinteger(lua, 4, length);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer i = first; i <= last; i++) {
        lua_geti(lua, 1, i);
        if (!lua_isstring(lua, -1)) {
            return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                              luaL_typename(lua, -1), i);
        }
        meter_spend(lua, ITEM_STEPS + (int64_t)(lua_rawlen(lua, -1) + separator_size) / 64);
        luaL_addvalue(&text);
        if (i == last) {
            break;
        }
        luaL_addlstring(&text, separator, separator_size);
    }
    luaL_pushresult(&text);
    return 1;
}

// The stack of `sort`.
enum { LIST = 1, ORDER, ITEMS };

static bool comes_before(lua_State *lua, uint32_t a, uint32_t b) {
    meter_spend(lua, COMPARISON_STEPS);
    bool has_order = !lua_isnil(lua, ORDER);
    lua_pushvalue(lua, ORDER);
    lua_rawgeti(lua, ITEMS, a);
    lua_rawgeti(lua, ITEMS, b);
    if (has_order) {
        lua_call(lua, 2, 1);
    }
    bool is_before = has_order ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pop(lua, has_order ? 1 : 3);
    return is_before;
}

// Sorts places in ITEMS. Whatever the order function answers, it ends, and loses no item.
static void merge_sort(lua_State *lua, uint32_t *places, uint32_t *spare, size_t count) {
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    merge_sort(lua, places, spare, half);
    merge_sort(lua, places + half, spare, count - half);
    memcpy(spare, places, half * sizeof *places);
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        bool takes_right = right < count && comes_before(lua, places[right], spare[left]);
        places[to] = takes_right ? places[right++] : spare[left++];
    }
}

static int table_sort(lua_State *lua) {
    lua_Integer count = checked_length(lua);
    luaL_argcheck(lua, count < INT32_MAX, LIST, "array too big");
    luaL_argexpected(lua, lua_isnoneornil(lua, ORDER) || lua_isfunction(lua, ORDER), ORDER,
                     "function");
    lua_settop(lua, ORDER);
    constants_check_table(lua, LIST, 0);
    sandbox_charge(lua, count * 2 * ITEM_STEPS);
    lua_createtable(lua, (int)count, 0);
    uint32_t *places = lua_newuserdatauv(lua, (size_t)(count + count / 2) * sizeof *places, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        places[i - 1] = (uint32_t)i;
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, ITEMS, i);
    }
    merge_sort(lua, places, places + count, (size_t)count);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, ITEMS, places[i - 1]);
        lua_seti(lua, LIST, i);
    }
    return 0;
}

void library_add_tables(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"insert", table_insert}, {"remove", table_remove}, {"move", table_move},
        {"concat", table_concat}, {"sort", table_sort},     {0},
    };
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
