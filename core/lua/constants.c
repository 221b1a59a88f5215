// Makes constants of all that the scripts left: globals, upvalues and tables.
//
// Constants stay where they are, so reading one costs nothing more. Each gets MARK_CONSTANT, and
// every way to write looks for that: instructions and __newindex in interpose.c, and the library's
// functions through constants_check_table.
#include "core/lua/internal.h"

enum { NAME_BYTES_MAX = 80 };

// The stack of constants_freeze: three tables, each from a table or function to what errors call
// it.
enum {
    NAMED = 1, // All that are at most so many links from the globals.
    LEVEL,     // The furthest of those, which are being searched.
    FOUND,     // Those that are one link further.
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

void constants_check_table(lua_State *lua, int index, int key) {
    if (!lua_istable(lua, index) ||
        !(((const LuaObject *)lua_topointer(lua, index))->marks & MARK_CONSTANT)) {
        return;
    }
    index = lua_absindex(lua, index);
    key = key ? lua_absindex(lua, key) : 0;
    push_slot(lua, SLOT_NAMES);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    const char *table = lua_tostring(lua, -1);
    const char *name = key ? push_member_name(lua, table, key) : *table ? table : "_G";
    if (*table || !key) {
        refuse_change(lua, lua_pushfstring(lua, "'%s'", name), "");
    }
    refuse_change(lua, lua_pushfstring(lua, "the global '%s'", name), "declare it with local, or ");
}

static void push_value(lua_State *lua, const LuaValue *value) {
    value_assign(((LuaThread *)lua)->top++, *value);
}

void constants_refuse_store(lua_State *lua, uint32_t store) {
    const LuaValue *function = ((LuaThread *)lua)->call->function;
    unsigned opcode = opcode_of(store), b = operand_b(store);
    if (opcode == OP_SETUPVAL) {
        push_value(lua, function);
        refuse_change(lua, lua_pushfstring(lua, "'%s'", lua_getupvalue(lua, -1, (int)b + 1)), "");
    }
    push_value(lua, store_table(function, store));
    if (opcode == OP_SETI) {
        lua_pushinteger(lua, b);
    } else {
        const LuaValue *literals = ((const LuaClosure *)function->object)->code->literals;
        push_value(lua, opcode == OP_SETTABLE ? &function[1 + b] : &literals[b]);
    }
    constants_check_table(lua, -2, -1);
}

int constants_refuse_forwarding(lua_State *lua) {
    luaL_getmetafield(lua, 1, "__newindex");
    constants_check_table(lua, -1, 2);
    return 0;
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

// Finding each table's name, and what may not last

static bool is_new(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) {
        return false;
    }
    lua_pushvalue(lua, index);
    bool is_unnamed = lua_rawget(lua, NAMED) == LUA_TNIL;
    lua_pop(lua, 1);
    return is_unnamed;
}

static bool is_better_name(const char *name, const char *other) {
    size_t size = strlen(name), other_size = strlen(other);
    return size != other_size ? size < other_size : strcmp(name, other) < 0;
}

// A script can catch an error and read the name, so which one wins must not hang on the order of
// the search, which hangs on addresses.
static void note(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    if (!is_new(lua, index)) {
        return;
    }
    lua_pushvalue(lua, index);
    lua_pushstring(lua, name);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, FOUND) != LUA_TNIL && !is_better_name(name, lua_tostring(lua, -1))) {
        lua_copy(lua, -1, -2);
    }
    lua_pop(lua, 1);
    lua_rawset(lua, FOUND);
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
    const char *variable;
    for (int i = 1; !native && (variable = lua_getupvalue(lua, function, i)); i++) {
        note(lua, -1, variable);
        lua_pop(lua, 1);
    }
}

// Makes what was FOUND the LEVEL, whose names are final. False if that is nothing.
static bool begin_level(lua_State *lua) {
    enum { TABLE_NAMES = FOUND + 1, THING, NAME };
    bool has_any = false;
    lua_settop(lua, FOUND);
    lua_remove(lua, LEVEL);
    lua_newtable(lua);
    push_slot(lua, SLOT_NAMES);
    for (lua_pushnil(lua); lua_next(lua, LEVEL); lua_settop(lua, THING)) {
        has_any = true;
        lua_pushvalue(lua, THING);
        lua_pushvalue(lua, NAME);
        lua_rawset(lua, NAMED);
        if (lua_istable(lua, THING)) {
            lua_pushvalue(lua, THING);
            lua_pushvalue(lua, NAME);
            lua_rawset(lua, TABLE_NAMES);
        }
    }
    lua_settop(lua, FOUND);
    return has_any;
}

// Breadth first, so that each thing gets a short name, and deep tables need no deep stack.
static void find_all(lua_State *lua) {
    enum { THING = FOUND + 1, NAME };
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
    while (begin_level(lua)) {
        for (lua_pushnil(lua); lua_next(lua, LEVEL); lua_settop(lua, THING)) {
            meter_spend(lua, 1);
            const char *name = lua_tostring(lua, NAME);
            (lua_istable(lua, THING) ? search_table : search_function)(lua, THING, name);
        }
    }
}

void constants_freeze(lua_State *lua) {
    for (lua_settop(lua, 0); lua_gettop(lua) < FOUND;) {
        lua_newtable(lua);
    }
    find_all(lua);
    lua_newtable(lua); // The newest object, which leads to all the others.
    for (LuaObject *made = (LuaObject *)lua_topointer(lua, -1); made; made = made->next) {
        const LuaString *string = (LuaString *)made;
        bool is_no_name = made->type == LUA_TSTRING && strlen(string->text) < string->size;
        made->marks |= is_no_name ? 0 : MARK_CONSTANT;
    }
}
