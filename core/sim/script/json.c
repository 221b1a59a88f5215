// JSON as Lua sees it. Each list or map is a userdata that behaves as a table, and does as little
// as it can, so that a script pays for what it touches:
//
//  1. Its source stays packed until it is first used, and is then unpacked by one level.
//  2. Reads, and writes of a number or flag over another, go to the source.
//  3. Anything else opens it: from then on a real table has its contents.
#include "core/sim/script/run.h"

enum { FEW_MEMBERS = 16, SEARCHES_PER_OPENING = 8 };

// A JsonTable's user values.
enum {
    CHILDREN = 1, // By place in the source, from 1: the strings and tables that have been made.
    CONTENTS,     // Once it is open.
};

typedef struct JsonTable {
    Value *source; // The run's own, unless it is a constant.
    uint32_t root; // 0 for a constant.
    uint8_t searches;
    bool is_open, is_written; // The second is of CONTENTS.
} JsonTable;

static void push_table(lua_State *lua, const Value *source, uint32_t root) {
    *(JsonTable *)sandbox_new(lua, LUA_JSON, sizeof(JsonTable), CONTENTS) =
        (JsonTable){.source = (Value *)source, .root = root};
}

void json_push(lua_State *lua, const Value *value, uint32_t root) {
    value->type < VALUE_LIST ? sandbox_push_value(lua, value) : push_table(lua, value, root);
}

void json_unpack_level(lua_State *lua, Value *value) {
    if (value->type == VALUE_PACKED) {
        sandbox_charge(lua, value->count / JSON_BYTES_PER_STEP);
        run_need(lua, value_unpack_level(value, &run_of(lua)->opened));
    }
}

static JsonTable *to_table(lua_State *lua, int index) {
    JsonTable *table = lua_touserdata(lua, index);
    json_unpack_level(lua, table->source);
    return table;
}

static Value *child_of(const Value *parent, uint32_t place) {
    return parent->type == VALUE_LIST ? &parent->items[place] : &parent->members[place].value;
}

// Pushes a value of the source of the table at `index`: the same one each time.
static void push_child(lua_State *lua, int index, uint32_t place) {
    const JsonTable *table = lua_touserdata(lua, index);
    const Value *child = child_of(table->source, place);
    if (child->type < VALUE_STRING) {
        sandbox_push_value(lua, child);
        return;
    }
    if (lua_getiuservalue(lua, index, CHILDREN) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, index, CHILDREN);
    }
    if (lua_rawgeti(lua, -1, place + 1) == LUA_TNIL) {
        lua_pop(lua, 1);
        json_push(lua, child, table->root);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, place + 1);
    }
    lua_replace(lua, -2);
}

// Opens the table at `index`, and pushes its CONTENTS.
static void push_contents(lua_State *lua, int index) {
    JsonTable *table = to_table(lua, index);
    if (table->is_open) {
        lua_getiuservalue(lua, index, CONTENTS);
        return;
    }
    const Value *source = table->source;
    bool is_list = source->type == VALUE_LIST;
    sandbox_charge(lua, 2 * (int64_t)source->count);
    lua_createtable(lua, is_list ? (int)source->count : 0, is_list ? 0 : (int)source->count);
    for (uint32_t i = 0; i < source->count; i++) {
        push_child(lua, index, i);
        is_list ? lua_rawseti(lua, -2, i + 1) : lua_setfield(lua, -2, source->members[i].key);
    }
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, index, CONTENTS);
    table->is_open = true;
}

// Whether the source may answer for the table. A large map that is searched often is better opened.
static bool asks_source(JsonTable *table) {
    bool is_dear = table->source->type == VALUE_MAP && table->source->count > FEW_MEMBERS;
    return !table->is_open && !(is_dear && table->searches++ == SEARCHES_PER_OPENING);
}

// The place in `source` of the key at index 2; or NO_INDEX.
static uint32_t find_place(lua_State *lua, const Value *source) {
    int type = lua_type(lua, 2);
    if (source->type == VALUE_LIST) {
        lua_Integer key = type == LUA_TNUMBER ? lua_tointeger(lua, 2) : 0;
        return key >= 1 && key <= source->count ? (uint32_t)key - 1 : NO_INDEX;
    }
    size_t size;
    const char *key = type == LUA_TSTRING ? lua_tolstring(lua, 2, &size) : NULL;
    if (!key || strlen(key) < size) {
        return NO_INDEX;
    }
    sandbox_charge(lua, (source->count / 2 + 1) * (1 + (int64_t)size / 64));
    uint32_t place = source->count;
    while (place-- > 0 && strcmp(source->members[place].key, key) != 0) {
    }
    return place;
}

static int json_index(lua_State *lua) {
    JsonTable *table = to_table(lua, 1);
    if (asks_source(table)) {
        uint32_t place = find_place(lua, table->source);
        place == NO_INDEX ? lua_pushnil(lua) : push_child(lua, 1, place);
        return 1;
    }
    push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

// Tables may still change, so they are checked when they are copied.
void json_admit(lua_State *lua, int index, const char *name) {
    int type = lua_type(lua, index);
    if (type == LUA_TFUNCTION || type == LUA_TLIGHTUSERDATA ||
        (type == LUA_TNUMBER && !isfinite(lua_tonumber(lua, index)))) {
        json_from_lua(lua, index, name, false);
    }
    if (type == LUA_TNUMBER && !lua_isinteger(lua, index)) {
        sandbox_push_number(lua, lua_tonumber(lua, index));
        lua_replace(lua, index);
    }
}

static bool write_to_source(lua_State *lua, JsonTable *table) {
    int type = lua_type(lua, 3);
    uint32_t place = (type == LUA_TNUMBER || type == LUA_TBOOLEAN) && asks_source(table)
                         ? find_place(lua, table->source)
                         : NO_INDEX;
    Value *child = place == NO_INDEX ? NULL : child_of(table->source, place);
    if (!value_is(child, VALUE_NUMBER) && !value_is(child, VALUE_BOOL)) {
        return false;
    }
    *child = type == LUA_TNUMBER ? value_number(lua_tonumber(lua, 3))
                                 : value_bool(lua_toboolean(lua, 3));
    return true;
}

static int json_newindex(lua_State *lua) {
    JsonTable *table = to_table(lua, 1);
    data_note_change(lua, table->root);
    json_admit(lua, 3, lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "data");
    if (!write_to_source(lua, table)) {
        push_contents(lua, 1);
        table->is_written = true;
        lua_pushvalue(lua, 2);
        lua_pushvalue(lua, 3);
        lua_rawset(lua, -3);
    }
    return 0;
}

static int json_length(lua_State *lua) {
    const JsonTable *table = to_table(lua, 1);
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

// From Lua to JSON.

static Value copy_value(lua_State *lua, int index);

static void unpack_all(lua_State *lua, Value *value) {
    json_unpack_level(lua, value);
    sandbox_charge(lua, 1 + value->count / 4);
    for (uint32_t i = 0; i < value->count; i++) {
        if (child_of(value, i)->type >= VALUE_LIST) {
            unpack_all(lua, child_of(value, i));
        }
    }
}

// Its source, with its nulls and its order, and the tables in it as they are now. Its CHILDREN are
// on top of the stack.
static Value copy_unwritten(lua_State *lua, const Value *source, Arena *arena) {
    int children = lua_gettop(lua);
    Value copy = *source;
    sandbox_charge(lua, source->count);
    copy.items =
        arena_copy(arena, source->items,
                   source->count * (source->type == VALUE_LIST ? sizeof(Value) : sizeof(Member)));
    run_need(lua, copy.items);
    for (lua_pushnil(lua); lua_next(lua, children); lua_pop(lua, 1)) {
        if (lua_isuserdata(lua, -1)) {
            *child_of(&copy, (uint32_t)lua_tointeger(lua, -2) - 1) =
                copy_value(lua, lua_gettop(lua));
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
            push_table(lua, &source->items[i], 0);
            lua_rawseti(lua, contents + 1, i + 1);
        }
        lua_pop(lua, 1);
    }
}

static Value copy_table(lua_State *lua, int index, Arena *arena) {
    Run *run = run_of(lua);
    const JsonTable *table = lua_touserdata(lua, index);
    if (++run->copy_depth > world_limits(run->world)->nesting + 1) {
        luaL_error(lua, "%s holds itself, or is nested too deeply", run->copy_name);
    }
    if (!run->copy_keeps_packed && !table->is_written && table->source->type >= VALUE_LIST) {
        unpack_all(lua, table->source);
    }
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 8, NULL);
    Value copy = *table->source;
    if (table->is_written) {
        push_contents(lua, index);
        restore_nulls(lua, table->source, top + 1);
        copy = copy_value(lua, lua_gettop(lua));
        copy.type = copy.count ? copy.type : table->source->type;
    } else if (lua_getiuservalue(lua, index, CHILDREN) != LUA_TNIL) {
        copy = copy_unwritten(lua, table->source, arena);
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
    bool is_packed = value->type == VALUE_PACKED;
    if (depth + (is_packed ? value_packed_depth(value) - 1 : 0) >
        world_limits(run->world)->nesting) {
        luaL_error(lua, "%s is nested too deeply", run->copy_name);
    }
    int64_t steps = 1 + (is_packed ? value->count / JSON_BYTES_PER_STEP : 0);
    for (uint32_t i = 0; !is_packed && i < value->count; i++) {
        bool is_list = value->type == VALUE_LIST;
        const Value *item = child_of(value, i);
        steps += 1 + (is_list ? 0 : (int64_t)strlen(value->members[i].key) / JSON_BYTES_PER_STEP);
        steps += item->type == VALUE_STRING ? item->count / JSON_BYTES_PER_STEP : 0;
        if (item->type >= VALUE_LIST) {
            check_size(lua, item, depth + 1);
        }
    }
    sandbox_charge(lua, steps);
}

static Value copy_checked(lua_State *lua, int index, const char *name, bool takes_objects,
                          bool keeps_packed) {
    Run *run = run_of(lua);
    run->copy_name = name;
    run->copy_takes_objects = takes_objects;
    run->copy_keeps_packed = keeps_packed;
    run->copy_depth = 0;
    Value value = lua_isnoneornil(lua, index) ? (Value){0} : copy_value(lua, index);
    if (value.type >= VALUE_LIST) {
        check_size(lua, &value, 1);
    }
    return value;
}

Value json_from_lua(lua_State *lua, int index, const char *name, bool takes_objects) {
    return copy_checked(lua, index, name, takes_objects, false);
}

Value json_to_pack(lua_State *lua, int index, const char *name) {
    return copy_checked(lua, index, name, false, true);
}
