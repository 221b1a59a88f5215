// Makes constants of all that the scripts left: globals, upvalues and tables.
//
// Lua asks __newindex only about keys that a table lacks. So a frozen table is emptied into a
// hidden twin, its contents, and gets a metatable of its own, its guard, that reads from there:
//
//     table {}  --metatable-->  guard {contents, name, metatable, __index, __newindex, __len, ...}
//
// Lua reads metamethods raw, so wherever a frozen table is a metatable, its contents stand in for
// it. Assignments to upvalues are seen instruction by instruction, in interpose.c.
#include "core/lua/internal.h"

enum { GUARD_CONTENTS = 1, GUARD_NAME, GUARD_METATABLE };
enum { NAME_BYTES_MAX = 80 };

// The stack of constants_freeze.
enum {
    FOUND = 1, // A list of every table and function that scripts can reach.
    NAMES,     // From each of those to what errors call it.
    TWINS,     // From each table to its contents.
};

// Those that a guard takes over from the table's own metatable.
static const char *const METAMETHODS[] = {
    "__add",    "__sub",  "__mul",      "__div",       "__mod", "__pow",  "__unm",
    "__idiv",   "__band", "__bor",      "__bxor",      "__shl", "__shr",  "__bnot",
    "__concat", "__len",  "__eq",       "__lt",        "__le",  "__call", "__close",
    "__pairs",  "__name", "__tostring", "__metatable",
};

static _Noreturn void refuse_change(lua_State *lua, const char *name, const char *advice) {
    fault_raise(lua, "%s cannot change once the scripts have run: %skeep it in data", name, advice);
}

// Pushes "parent.key" or "parent[key]". The globals' own name is "".
static const char *push_member_name(lua_State *lua, const char *parent, int key) {
    if (strlen(parent) > NAME_BYTES_MAX) {
        return lua_pushstring(lua, parent);
    }
    if (lua_type(lua, key) == LUA_TSTRING && lua_rawlen(lua, key) <= NAME_BYTES_MAX) {
        return lua_pushfstring(lua, "%s%s%s", parent, *parent ? "." : "", lua_tostring(lua, key));
    }
    parent = *parent ? parent : "_G";
    return lua_isinteger(lua, key) ? lua_pushfstring(lua, "%s[%I]", parent, lua_tointeger(lua, key))
                                   : lua_pushfstring(lua, "%s[?]", parent);
}

static int guard_newindex(lua_State *lua) {
    constants_check_table(lua, 1, 2);
    return 0;
}

// Pushes a field of the guard of the value at `index`; or nothing, if that is not a frozen table.
static bool push_guard_field(lua_State *lua, int index, int field) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) {
        return false;
    }
    lua_rawgeti(lua, -1, 0); // The mark of a guard is a value that no script can get.
    if (lua_tocfunction(lua, -1) != guard_newindex) {
        lua_pop(lua, 2);
        return false;
    }
    lua_rawgeti(lua, -2, field);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return true;
}

bool sandbox_push_contents(lua_State *lua, int index) {
    if (push_guard_field(lua, index, GUARD_CONTENTS)) {
        return true;
    }
    lua_pushvalue(lua, index);
    return false;
}

bool constants_push_metatable(lua_State *lua, int index) {
    if (push_guard_field(lua, index, GUARD_METATABLE)) {
        bool has_one = !lua_isnil(lua, -1);
        lua_pop(lua, !has_one);
        return has_one;
    }
    if (!lua_getmetatable(lua, index)) {
        return false;
    }
    push_slot(lua, SLOT_FACES);
    lua_pushvalue(lua, -2);
    if (lua_rawget(lua, -2) != LUA_TNIL) {
        lua_copy(lua, -1, -3);
    }
    lua_pop(lua, 2);
    return true;
}

void constants_check_table(lua_State *lua, int index, int key) {
    if (!push_guard_field(lua, index, GUARD_NAME)) {
        return;
    }
    const char *table = lua_tostring(lua, -1);
    const char *name = key ? push_member_name(lua, table, key) : *table ? table : "_G";
    if (*table || !key) {
        refuse_change(lua, lua_pushfstring(lua, "'%s'", name), "");
    }
    refuse_change(lua, lua_pushfstring(lua, "the global '%s'", name), "declare it with local, or ");
}

void constants_check_upvalue(lua_State *lua, lua_Debug *frame, int upvalue) {
    meter_spend(lua, 8);
    lua_getinfo(lua, "f", frame);
    push_slot(lua, SLOT_UPVALUES);
    if (lua_rawgetp(lua, -1, lua_upvalueid(lua, -2, upvalue)) != LUA_TNIL) {
        refuse_change(lua, lua_pushfstring(lua, "'%s'", lua_getupvalue(lua, -3, upvalue)), "");
    }
    lua_pop(lua, 3);
}

void constants_check_metatable(lua_State *lua, int index) {
    static const char *const REFUSED[] = {"__gc", "__mode"};
    index = lua_absindex(lua, index);
    for (size_t i = 0; i < sizeof REFUSED / sizeof *REFUSED; i++) {
        lua_pushstring(lua, REFUSED[i]);
        if (lua_rawget(lua, index) != LUA_TNIL) {
            fault_raise(lua,
                        "%s is not allowed, because a rollback cannot undo what the collector "
                        "does: keep what lasts in data",
                        REFUSED[i]);
        }
        lua_pop(lua, 1);
    }
}

// Finding

static bool is_new(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) {
        return false;
    }
    lua_pushvalue(lua, index);
    bool is_unnamed = lua_rawget(lua, NAMES) == LUA_TNIL;
    lua_pop(lua, 1);
    return is_unnamed;
}

static void note(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    if (is_new(lua, index)) {
        lua_pushvalue(lua, index);
        lua_pushstring(lua, name);
        lua_rawset(lua, NAMES);
        lua_pushvalue(lua, index);
        lua_rawseti(lua, FOUND, (lua_Integer)lua_rawlen(lua, FOUND) + 1);
    }
}

static void search_table(lua_State *lua, int table, const char *name) {
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        int key = lua_gettop(lua) - 1;
        if (is_new(lua, key) || is_new(lua, key + 1)) {
            const char *member = push_member_name(lua, name, key);
            note(lua, key, member);
            note(lua, key + 1, member);
            lua_pop(lua, 1);
        }
    }
    if (lua_getmetatable(lua, table)) {
        constants_check_metatable(lua, -1);
        int metatable = lua_gettop(lua);
        note(lua, metatable,
             strlen(name) > NAME_BYTES_MAX ? name : lua_pushfstring(lua, "getmetatable(%s)", name));
    }
}

static void search_function(lua_State *lua, int function, const char *name) {
    lua_CFunction native = lua_tocfunction(lua, function);
    if (native == pairs_step || native == gmatch_step) {
        fault_raise(lua,
                    "'%s' is an iterator that is kept from loading, and a rollback would miss "
                    "its position: keep that in data",
                    name);
    }
    push_slot(lua, SLOT_UPVALUES);
    const char *variable;
    for (int i = 1; !native && (variable = lua_getupvalue(lua, function, i)); i++) {
        note(lua, -1, variable);
        lua_pushboolean(lua, true);
        lua_rawsetp(lua, -3, lua_upvalueid(lua, function, i));
        lua_pop(lua, 1);
    }
}

// Breadth first, so that each thing gets its shortest name, and deep tables need no deep stack.
static lua_Integer find_all(lua_State *lua) {
    lua_pushglobaltable(lua);
    note(lua, -1, "");
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    note(lua, -1, "getmetatable(\"\")");
    push_slot(lua, SLOT_CHUNKS);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        note(lua, -1, "");
        lua_pop(lua, 1);
    }
    lua_Integer count = 0;
    for (lua_settop(lua, TWINS); lua_rawgeti(lua, FOUND, count + 1) != LUA_TNIL; count++) {
        meter_spend(lua, 1);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, NAMES);
        (lua_istable(lua, -2) ? search_table : search_function)(lua, TWINS + 1,
                                                                lua_tostring(lua, -1));
        lua_settop(lua, TWINS);
    }
    return count;
}

// Freezing

static int guard_length(lua_State *lua) {
    sandbox_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

// For a table whose own __index, the upvalue, is a function: that must never be given the contents.
static int guard_index(lua_State *lua) {
    sandbox_push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, -2) == LUA_TNIL) {
        lua_settop(lua, 2);
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, 2, 1);
    }
    return 1;
}

static void push_entry(lua_State *lua, int map, int key) {
    lua_pushvalue(lua, key);
    lua_rawget(lua, map);
}

static void move_to_twin(lua_State *lua, int table) {
    lua_pushvalue(lua, table);
    lua_createtable(lua, 0, 0);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_rawset(lua, TWINS);
}

// `source` has the contents of the metatable that the script gave the table.
static void inherit_metamethods(lua_State *lua, int guard, int contents, int source) {
    for (size_t i = 0; i < sizeof METAMETHODS / sizeof *METAMETHODS; i++) {
        lua_pushstring(lua, METAMETHODS[i]);
        if (lua_rawget(lua, source) != LUA_TNIL) {
            lua_setfield(lua, guard, METAMETHODS[i]);
        } else {
            lua_pop(lua, 1);
        }
    }
    lua_pushliteral(lua, "__index");
    lua_CFunction global = sandbox_of(lua)->desc.global;
    if (lua_rawget(lua, source) == LUA_TFUNCTION &&
        (!global || lua_tocfunction(lua, -1) != global)) {
        lua_pushcclosure(lua, guard_index, 1);
        lua_setfield(lua, guard, "__index");
    } else {
        lua_pushvalue(lua, source);
        lua_setmetatable(lua, contents);
    }
}

static void add_guard(lua_State *lua, int table) {
    push_entry(lua, TWINS, table);
    lua_createtable(lua, GUARD_METATABLE, 4);
    int guard = lua_gettop(lua), contents = guard - 1;
    lua_pushvalue(lua, contents);
    lua_setfield(lua, guard, "__index");
    lua_pushcfunction(lua, guard_newindex);
    lua_setfield(lua, guard, "__newindex");
    lua_pushcfunction(lua, guard_length);
    lua_setfield(lua, guard, "__len");
    lua_pushcfunction(lua, guard_newindex);
    lua_rawseti(lua, guard, 0);
    lua_pushvalue(lua, contents);
    lua_rawseti(lua, guard, GUARD_CONTENTS);
    push_entry(lua, NAMES, table);
    lua_rawseti(lua, guard, GUARD_NAME);
    if (lua_getmetatable(lua, table)) {
        push_entry(lua, TWINS, -1);
        inherit_metamethods(lua, guard, contents, guard + 2);
        lua_settop(lua, guard + 1);
        lua_rawseti(lua, guard, GUARD_METATABLE);
    }
    lua_setmetatable(lua, table);
}

static void for_each_table(lua_State *lua, lua_Integer count, void (*visit)(lua_State *, int)) {
    for (lua_Integer i = 1; i <= count; i++) {
        lua_settop(lua, TWINS);
        if (lua_rawgeti(lua, FOUND, i) == LUA_TTABLE) {
            visit(lua, TWINS + 1);
        }
    }
}

void constants_freeze(lua_State *lua) {
    for (lua_settop(lua, 0); lua_gettop(lua) < TWINS;) {
        lua_newtable(lua);
    }
    lua_Integer count = find_all(lua);
    for_each_table(lua, count, move_to_twin);
    for_each_table(lua, count, add_guard);

    lua_pushliteral(lua, "");
    int string = lua_gettop(lua);
    push_slot(lua, SLOT_FACES);
    lua_getmetatable(lua, string);
    sandbox_push_contents(lua, -1);
    lua_pushvalue(lua, -1);
    lua_setmetatable(lua, string);
    lua_insert(lua, -2);
    lua_rawset(lua, -3);
}
