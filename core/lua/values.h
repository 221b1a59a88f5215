// Copies between a Value and Lua. These may raise, as all in sandbox.h that takes a lua_State.
#pragma once

#include "core/base/values/value.h"
#include "core/lua/sandbox.h"

// A whole number becomes an integer.
static inline void sandbox_push_number(lua_State *lua, double number) {
    if (sandbox_is_integer(number)) {
        lua_pushinteger(lua, (lua_Integer)number);
    } else {
        lua_pushnumber(lua, number);
    }
}

// Pushes new tables. Null, and a NULL `value`, are nil.
void sandbox_push_value(lua_State *lua, const Value *value);

// The way to a value that is being copied, for errors.
typedef struct SandboxPlace {
    const struct SandboxPlace *parent;
    const char *key; // NULL for an item of a list, and at the root.
    lua_Integer item;
    int depth;
    const void *table; // Set once the value is known to be a table.
} SandboxPlace;

typedef struct SandboxCopy {
    Arena *arena;     // Takes all of the copy, strings too. It must outlive a raised error.
    const char *name; // What errors call the value, such as "data.deck".
    // Converts a userdata, or returns false to have it refused. May be NULL. A userdata that
    // `is_table` and is not converted here is read as a table.
    bool (*userdata)(lua_State *lua, int index, struct SandboxCopy *copy, SandboxPlace *place,
                     Value *out);
    size_t bytes; // Copied so far. A table that is used twice is copied twice.
} SandboxCopy;

// Raises for what is not JSON: a function, a hole, mixed keys, NaN, an infinity, broken UTF-8, a
// NUL, a table that holds itself. An empty table is a list. Members are sorted by their bytes.
Value sandbox_to_value(lua_State *lua, int index, SandboxCopy *copy);
// The same for a part of a value, at a positive index. For the `userdata` function.
Value sandbox_part_to_value(lua_State *lua, int index, SandboxCopy *copy, SandboxPlace *place);
