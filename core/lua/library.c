// The globals that scripts see: those of Lua's functions that are safe as they are, those that need
// only be charged for, and our own in place of the rest.
#include "core/lua/internal.h"

#include <lualib.h>
#include <math.h>

enum { CALL_STEPS = 4, CAUGHT_ERROR_STEPS = 100 };

// Lua's own functions

// Looks at the arguments before Lua's function gets them, and returns the steps that it will take.
typedef int64_t Toll(lua_State *lua);

typedef struct Kept {
    const char *name;
    Toll *toll; // NULL if it takes constant time.
} Kept;

static int64_t text_size(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TSTRING ? (int64_t)lua_rawlen(lua, index) : 0;
}

// Arguments and results are always charged for, and so is a long string that is made.
static int64_t toll_none(lua_State *lua) {
    (void)lua;
    return 0;
}

static int64_t toll_text(lua_State *lua) {
    return text_size(lua, 1) / 8;
}

static int64_t toll_rep(lua_State *lua) {
    lua_Integer count = luaL_checkinteger(lua, 2);
    double bytes = (double)count * (double)(text_size(lua, 1) + text_size(lua, 3));
    // What memory cannot hold is refused before any work, and should be blamed on that.
    return count > 0 && bytes <= (double)sandbox_of(lua)->meter.byte_limit ? count / 2 : 0;
}

static int64_t toll_format(lua_State *lua) {
    size_t size;
    const char *at = luaL_checklstring(lua, 1, &size), *end = at + size;
    while (at < end && (at = memchr(at, '%', (size_t)(end - at)))) {
        at += 1 + strspn(at + 1, "-+ #0123456789.");
        if (*at++ == 'p') {
            fault_raise(lua, "string.format has no %%p, because addresses differ between runs");
        }
    }
    int64_t steps = (int64_t)size / 4;
    for (int i = 2; i <= lua_gettop(lua); i++) {
        steps += text_size(lua, i) / 8;
    }
    return steps;
}

// The bits of a NaN differ between processors.
static int64_t toll_pack(lua_State *lua) {
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) == LUA_TNUMBER && isnan(lua_tonumber(lua, i))) {
            lua_pushnumber(lua, NAN);
            lua_replace(lua, i);
        }
    }
    return text_size(lua, 1);
}

static int64_t toll_layout(lua_State *lua) {
    return text_size(lua, 1);
}

static const Kept BASE_KEPT[] = {
    {"_G", NULL},
    {"_VERSION", NULL},
    {"assert", NULL},
    {"error", NULL},
    {"ipairs", NULL},
    {"rawequal", NULL},
    {"select", NULL},
    {"tostring", NULL},
    {"tonumber", toll_text},
    {0},
};

static const Kept STRING_KEPT[] = {
    {"byte", toll_none},
    {"char", toll_none},
    {"format", toll_format},
    {"len", NULL},
    {"lower", toll_text},
    {"upper", toll_text},
    {"reverse", toll_text},
    {"rep", toll_rep},
    {"sub", toll_none},
    {"pack", toll_pack},
    {"packsize", toll_layout},
    {"unpack", toll_layout},
    {0},
};

static const Kept TABLE_KEPT[] = {{"pack", toll_none}, {"unpack", toll_none}, {0}};

static const Kept UTF8_KEPT[] = {
    {"char", toll_none},
    {"charpattern", NULL},
    {"codepoint", toll_none},
    {"codes", NULL},
    {"len", toll_text},
    {"offset", toll_text},
    {0},
};

// interpose.c gives these the same bits everywhere.
static const Kept MATH_KEPT[] = {
    {"abs", NULL},       {"acos", NULL},
    {"asin", NULL},      {"atan", NULL},
    {"ceil", NULL},      {"cos", NULL},
    {"deg", NULL},       {"exp", NULL},
    {"floor", NULL},     {"fmod", NULL},
    {"huge", NULL},      {"log", NULL},
    {"max", NULL},       {"maxinteger", NULL},
    {"min", NULL},       {"mininteger", NULL},
    {"modf", NULL},      {"pi", NULL},
    {"rad", NULL},       {"sin", NULL},
    {"sqrt", NULL},      {"tan", NULL},
    {"tointeger", NULL}, {"type", NULL},
    {"ult", NULL},       {0},
};

static int call_with_toll(lua_State *lua) {
    const Kept *kept = lua_touserdata(lua, lua_upvalueindex(2));
    sandbox_charge(lua, CALL_STEPS + lua_gettop(lua) + kept->toll(lua));
    int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    meter_spend(lua, results);
    return results;
}

// Pushes a library of Lua's, with only the members that `kept` names.
static void open_kept(lua_State *lua, lua_CFunction open, const Kept *kept) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    int library = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, library); lua_settop(lua, library + 1)) {
        const Kept *row = kept;
        while (row->name && strcmp(row->name, lua_tostring(lua, -2)) != 0) {
            row++;
        }
        if (!row->name) {
            lua_pushnil(lua);
        } else if (row->toll) {
            lua_pushlightuserdata(lua, (void *)row);
            lua_pushcclosure(lua, call_with_toll, 2);
        }
        lua_pushvalue(lua, library + 1);
        lua_insert(lua, -2);
        lua_rawset(lua, library);
    }
}

// Base functions

static bool acts_as_table(lua_State *lua, int index) {
    const SandboxType *type = sandbox_type_at(lua, index);
    return type && type->is_table;
}

static int base_type(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushstring(lua, acts_as_table(lua, 1) ? "table" : luaL_typename(lua, 1));
    return 1;
}

static int base_rawget(lua_State *lua) {
    luaL_checkany(lua, 2);
    lua_settop(lua, 2);
    if (acts_as_table(lua, 1)) {
        lua_gettable(lua, 1);
        return 1;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_rawget(lua, 1);
    return 1;
}

static int base_rawset(lua_State *lua) {
    luaL_checkany(lua, 3);
    lua_settop(lua, 3);
    if (acts_as_table(lua, 1)) {
        lua_settable(lua, 1);
        return 1;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    constants_check_table(lua, 1, 2);
    lua_rawset(lua, 1);
    return 1;
}

static int base_rawlen(lua_State *lua) {
    if (acts_as_table(lua, 1)) {
        lua_len(lua, 1);
        return 1;
    }
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1,
                     "table or string");
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

static int base_getmetatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    meter_spend(lua, CALL_STEPS);
    if (luaL_getmetafield(lua, 1, "__metatable") == LUA_TNIL && !lua_getmetatable(lua, 1)) {
        lua_pushnil(lua);
    }
    return 1;
}

static int base_setmetatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    meter_spend(lua, (int64_t)3 * CALL_STEPS);
    constants_check_table(lua, 1, 0);
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
        return luaL_error(lua, "cannot change a protected metatable");
    }
    if (!lua_isnil(lua, 2)) {
        constants_check_metatable(lua, 2);
    }
    lua_setmetatable(lua, 1);
    return 1;
}

// Calls the function at `index` with all that is above it. A limit is raised again at once.
static bool call_protected(lua_State *lua, int index) {
    meter_spend(lua, CALL_STEPS);
    if (lua_pcall(lua, lua_gettop(lua) - index, LUA_MULTRET, 0) == LUA_OK) {
        luaL_checkstack(lua, 2, NULL);
        return true;
    }
    meter_spend(lua, CAUGHT_ERROR_STEPS);
    return false;
}

static int base_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushboolean(lua, call_protected(lua, 1));
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

// The handler runs after the stack has unwound. Lua would run it inside the hook that raised, where
// no instruction is counted.
static int base_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    bool is_ok = call_protected(lua, 2);
    if (is_ok) {
        lua_remove(lua, 1);
    } else {
        call_protected(lua, 1);
        lua_settop(lua, 1);
    }
    lua_pushboolean(lua, is_ok);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

static const luaL_Reg BASE_FUNCTIONS[] = {
    {"type", base_type},
    {"rawget", base_rawget},
    {"rawset", base_rawset},
    {"rawlen", base_rawlen},
    {"getmetatable", base_getmetatable},
    {"setmetatable", base_setmetatable},
    {"pcall", base_pcall},
    {"xpcall", base_xpcall},
    {0},
};

// Dice

static int math_random(lua_State *lua) {
    const SandboxDesc *desc = &sandbox_of(lua)->desc;
    int count = lua_gettop(lua);
    if (!sandbox_context(lua) || !desc->dice) {
        fault_raise(lua,
                    "math.random needs a world, and scripts load without one: call it from a rule");
    }
    luaL_argcheck(lua, count <= 2, 3, "it takes at most two");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = count ? luaL_checkinteger(lua, count) : 1;
    bool wants_all_bits = count == 1 && high == 0;
    luaL_argcheck(lua, low <= high || wants_all_bits, count, "interval is empty");
    Dice *dice = desc->dice(lua);
    uint64_t roll = dice_roll(dice);
    if (count == 0) {
        lua_pushnumber(lua, (double)(roll >> 11) * 0x1p-53);
    } else if (wants_all_bits) {
        lua_pushinteger(lua, (lua_Integer)roll);
    } else {
        uint64_t result = (uint64_t)low + dice_scale(dice, roll, (uint64_t)high - (uint64_t)low);
        lua_pushinteger(lua, (lua_Integer)result);
    }
    return 1;
}

static int math_randomseed(lua_State *lua) {
    fault_raise(lua, "math.randomseed is not needed: the dice start from the document's seed");
}

static const luaL_Reg MATH_FUNCTIONS[] = {
    {"random", math_random}, {"randomseed", math_randomseed}, {0}};

void library_open(lua_State *lua) {
    open_kept(lua, luaopen_base, BASE_KEPT);
    luaL_setfuncs(lua, BASE_FUNCTIONS, 0);
    library_add_keys(lua);
    open_kept(lua, luaopen_string, STRING_KEPT);
    library_add_patterns(lua);
    lua_setfield(lua, -2, "string");
    open_kept(lua, luaopen_table, TABLE_KEPT);
    library_add_tables(lua);
    lua_setfield(lua, -2, "table");
    open_kept(lua, luaopen_math, MATH_KEPT);
    luaL_setfuncs(lua, MATH_FUNCTIONS, 0);
    shortcuts_note_math(lua);
    lua_setfield(lua, -2, "math");
    open_kept(lua, luaopen_utf8, UTF8_KEPT);
    lua_setfield(lua, -2, "utf8");
    lua_pop(lua, 1);
}
