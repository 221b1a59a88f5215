// JSON as Lua sees it. Each list or map is a userdata that behaves as a table, and does as little
// as it can, so that a script pays for what it touches:
//
//  1. Its source stays packed until it is first used, and is then unpacked by one level.
//  2. Reads go to the source. So do overwrites, which put a number or flag in place of another.
//  3. Anything else opens it: from then on a real table has its contents.
//
// An earlier rule of the tick may have opened a table, so no result may show whether it is open.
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
    bool is_open;
    // What has been written to CONTENTS: an overwrite; anything else; and among that, a nil.
    bool is_overwritten, is_written, has_lost;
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
    if (!key) {
        return NO_INDEX;
    }
    sandbox_charge(lua, (source->count / 2 + 1) * (1 + (int64_t)size / 64));
    if (strlen(key) < size) {
        return NO_INDEX;
    }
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

static bool is_number_or_flag(int type) {
    return type == LUA_TNUMBER || type == LUA_TBOOLEAN;
}

static bool holds_number_or_flag(const Value *value) {
    return value_is(value, VALUE_NUMBER) || value_is(value, VALUE_BOOL);
}

static Value to_number_or_flag(lua_State *lua, int index) {
    return lua_isboolean(lua, index) ? value_bool(lua_toboolean(lua, index))
                                     : value_number(lua_tonumber(lua, index));
}

static bool write_to_source(lua_State *lua, JsonTable *table) {
    if (!is_number_or_flag(lua_type(lua, 3))) {
        return false;
    }
    Value value = to_number_or_flag(lua, 3);
    // The source has only doubles, and an integer must keep all its bits until the rule ends.
    bool is_exact = value.type == VALUE_BOOL || fabs(value.number) < 0x1p53;
    uint32_t place = is_exact && asks_source(table) ? find_place(lua, table->source) : NO_INDEX;
    Value *child = place == NO_INDEX ? NULL : child_of(table->source, place);
    if (!holds_number_or_flag(child)) {
        return false;
    }
    *child = value;
    return true;
}

static void write_to_contents(lua_State *lua, JsonTable *table) {
    push_contents(lua, 1);
    int contents = lua_gettop(lua), type = lua_type(lua, 3);
    lua_pushvalue(lua, 2);
    bool overwrites = is_number_or_flag(lua_rawget(lua, contents)) && is_number_or_flag(type);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 3);
    lua_rawset(lua, contents);
    table->is_overwritten |= overwrites;
    table->is_written |= !overwrites;
    table->has_lost |= type == LUA_TNIL;
}

static int json_newindex(lua_State *lua) {
    JsonTable *table = to_table(lua, 1);
    data_note_change(lua, table->root);
    json_admit(lua, 3, lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "data");
    if (!write_to_source(lua, table)) {
        write_to_contents(lua, table);
    }
    return 0;
}

// The nulls that a list came with count as items, until it loses one.
static int json_length(lua_State *lua) {
    const JsonTable *table = to_table(lua, 1);
    lua_Integer length = table->source->type == VALUE_LIST ? table->source->count : 0;
    if (table->is_written) {
        push_contents(lua, 1);
        lua_Integer border = (lua_Integer)lua_rawlen(lua, -1);
        length = table->has_lost || border > length ? border : length;
        for (; length > border && lua_rawgeti(lua, -1, length + 1) != LUA_TNIL; length++) {
            sandbox_charge(lua, 1);
            lua_pop(lua, 1);
        }
    }
    lua_pushinteger(lua, length);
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

typedef struct JsonCopy {
    SandboxCopy base; // First, so that copy_userdata finds the rest.
    bool takes_objects, keeps_packed;
} JsonCopy;

static void unpack_all(lua_State *lua, Value *value) {
    json_unpack_level(lua, value);
    sandbox_charge(lua, 1 + value->count / 4);
    for (uint32_t i = 0; i < value->count; i++) {
        if (child_of(value, i)->type >= VALUE_LIST) {
            unpack_all(lua, child_of(value, i));
        }
    }
}

// Repeats in the source the overwrites of the CONTENTS that are on top of the stack.
static void update_source(lua_State *lua, Value *source) {
    sandbox_charge(lua, 2 * (int64_t)source->count);
    for (uint32_t i = 0; i < source->count; i++) {
        if (holds_number_or_flag(child_of(source, i))) {
            source->type == VALUE_LIST ? lua_rawgeti(lua, -1, i + 1)
                                       : lua_getfield(lua, -1, source->members[i].key);
            *child_of(source, i) = to_number_or_flag(lua, -1);
            lua_pop(lua, 1);
        }
    }
}

// Its source, with its nulls and its order, and the tables in it as they are now. Its CHILDREN are
// on top of the stack.
static Value copy_unwritten(lua_State *lua, const Value *source, SandboxCopy *copy,
                            const SandboxPlace *place) {
    int children = lua_gettop(lua);
    bool is_list = source->type == VALUE_LIST;
    Value value = *source;
    sandbox_charge(lua, source->count);
    value.items = arena_copy(copy->arena, source->items,
                             source->count * (is_list ? sizeof(Value) : sizeof(Member)));
    run_need(lua, value.items);
    for (lua_pushnil(lua); lua_next(lua, children); lua_pop(lua, 1)) {
        if (lua_isuserdata(lua, -1)) {
            uint32_t i = (uint32_t)lua_tointeger(lua, -2) - 1;
            SandboxPlace inner = {place, is_list ? NULL : source->members[i].key, i + 1,
                                  .depth = place->depth + 1};
            *child_of(&value, i) = sandbox_part_to_value(lua, lua_gettop(lua), copy, &inner);
        }
    }
    return value;
}

// The nulls that a list came with are no holes, though one that has lost an item ends at its last
// that is not null. If there are any, pushes a copy of `contents` with them put back.
static void restore_nulls(lua_State *lua, const JsonTable *table, int contents) {
    const Value *source = table->source;
    uint32_t end = source->type == VALUE_LIST ? source->count : 0;
    sandbox_charge(lua, end / 2);
    for (; table->has_lost && end && lua_rawgeti(lua, contents, end + 1) == LUA_TNIL; end--) {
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

static Value copy_table(lua_State *lua, int index, JsonCopy *copy, SandboxPlace *place) {
    const JsonTable *table = lua_touserdata(lua, index);
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 8, NULL);
    Value value;
    if (table->is_written) {
        push_contents(lua, index);
        restore_nulls(lua, table, top + 1);
        value = sandbox_part_to_value(lua, lua_gettop(lua), &copy->base, place);
        value.type = value.count ? value.type : table->source->type;
    } else {
        if (table->is_overwritten) {
            push_contents(lua, index);
            update_source(lua, table->source);
        }
        if (!copy->keeps_packed && table->source->type >= VALUE_LIST) {
            unpack_all(lua, table->source);
        }
        value = lua_getiuservalue(lua, index, CHILDREN) == LUA_TNIL
                    ? *table->source
                    : copy_unwritten(lua, table->source, &copy->base, place);
    }
    lua_settop(lua, top);
    return value;
}

static bool copy_userdata(lua_State *lua, int index, SandboxCopy *base, SandboxPlace *place,
                          Value *out) {
    JsonCopy *copy = (JsonCopy *)base;
    if (sandbox_test(lua, index, LUA_JSON)) {
        *out = copy_table(lua, index, copy, place);
        return true;
    }
    if (!lua_islightuserdata(lua, index)) {
        return false;
    }
    Handle handle;
    if (!object_test(lua, index, &handle)) {
        luaL_error(lua, "%s cannot hold a part of an object, such as its `body`", base->name);
    }
    if (!copy->takes_objects) {
        luaL_error(lua, "%s cannot hold an object: keep its `id`", base->name);
    }
    *out = object_as_target(lua, world_self(run_of(lua)->world, handle));
    return true;
}

// A table that is shared, or still packed, costs little to copy, but its full size to use.
static void check_size(lua_State *lua, const Value *value, const char *name, int64_t depth) {
    bool is_packed = value->type == VALUE_PACKED;
    if (depth + (is_packed ? value_packed_depth(value) - 1 : 0) >
        world_limits(run_of(lua)->world)->nesting) {
        luaL_error(lua, "%s is nested too deeply", name);
    }
    int64_t steps = 1 + (is_packed ? value->count / JSON_BYTES_PER_STEP : 0);
    for (uint32_t i = 0; !is_packed && i < value->count; i++) {
        bool is_list = value->type == VALUE_LIST;
        const Value *item = child_of(value, i);
        steps += 1 + (is_list ? 0 : (int64_t)strlen(value->members[i].key) / JSON_BYTES_PER_STEP);
        steps += item->type == VALUE_STRING ? item->count / JSON_BYTES_PER_STEP : 0;
        if (item->type >= VALUE_LIST) {
            check_size(lua, item, name, depth + 1);
        }
    }
    sandbox_charge(lua, steps);
}

static Value copy_checked(lua_State *lua, int index, const char *name, JsonCopy copy) {
    copy.base = (SandboxCopy){&run_of(lua)->scratch, name, .userdata = copy_userdata};
    Value value =
        lua_isnoneornil(lua, index) ? (Value){0} : sandbox_to_value(lua, index, &copy.base);
    if (value.type >= VALUE_LIST) {
        check_size(lua, &value, name, 1);
    }
    return value;
}

Value json_from_lua(lua_State *lua, int index, const char *name, bool takes_objects) {
    return copy_checked(lua, index, name, (JsonCopy){.takes_objects = takes_objects});
}

Value json_to_pack(lua_State *lua, int index, const char *name) {
    return copy_checked(lua, index, name, (JsonCopy){.keeps_packed = true});
}
