// The global functions: commands, queries and `print`.
#include "core/sim/script/run.h"

#include "core/base/text/utf8.h"
#include "core/sim/bodies/queries.h"
#include "core/sim/script/reference.h"
#include "core/sim/world/directory.h"

enum { COMMAND_STEPS = 100, OBJECT_STEPS = 200, QUERY_STEPS = 3, PRINT_STEPS = 200 };

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Commands.

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0) {
        keys++;
    }
    return *keys;
}

static bool is_empty_list(const Value *value) {
    return value_is(value, VALUE_LIST) && !value->count;
}

static Value number_as_text(lua_State *lua, double number) {
    size_t size;
    sandbox_push_number(lua, number);
    const char *digits = sandbox_push_text(lua, lua_gettop(lua), &size);
    const char *text = arena_string(&run_of(lua)->scratch, digits, size);
    run_need(lua, text);
    lua_pop(lua, 2);
    return value_string(text);
}

// What Lua may write and a document may not: `body = {}`, where an empty table is a list but only a
// map makes sense, and `text = 5`. Returns whether `value` has any, and with `converts` mends them.
static bool find_idioms(lua_State *lua, Value *value, bool converts) {
    bool found = false;
    for (uint32_t i = 0; value->type == VALUE_LIST && i < value->count; i++) {
        found |= find_idioms(lua, &value->items[i], converts);
    }
    for (uint32_t i = 0; value->type == VALUE_MAP && i < value->count; i++) {
        const char *key = value->members[i].key;
        Value *member = &value->members[i].value;
        if (member->type == VALUE_NUMBER && strcmp(key, "text") == 0) {
            found = true;
            if (converts) {
                *member = number_as_text(lua, member->number);
            }
        }
        if (member->type < VALUE_LIST || property_is_within(key, "data") ||
            is_among(key, KEYS("data", "args", "message"))) {
            continue;
        }
        if (!is_empty_list(member)) {
            // The keys of `axes` are the script's own names, and its numbers stay numbers.
            found |= strcmp(key, "axes") != 0 && find_idioms(lua, member, converts);
        } else if (is_among(key, KEYS("body", "controller", "keys", "axes", "props", "rates",
                                      "bind", "shadow", "crop", "padding"))) {
            found = true;
            if (converts) {
                member->type = VALUE_MAP;
            }
        }
    }
    return found;
}

// What `group` and `overlapping` give may be empty, which a document's target may not.
static bool has_empty_target(const Value *command) {
    const Value *tween = value_get(command, "tween");
    return is_empty_list(value_get(command, "target")) ||
           (value_is(tween, VALUE_MAP) && is_empty_list(value_get(tween, "targets")));
}

void command_give(lua_State *lua, const char *verb, Member *fields, uint32_t count) {
    Run *run = run_to_change(lua);
    World *world = run->world;
    Value command = {VALUE_MAP, count + 1, .members = ARENA_NEW(&run->scratch, Member, count + 1)};
    run_need(lua, command.members);
    command.members[0] = (Member){"do", value_string(verb)};
    for (uint32_t i = 0; i < count; i++) {
        command.members[i + 1] = fields[i];
    }
    if (has_empty_target(&command)) {
        return;
    }
    if (find_idioms(lua, &command, false)) {
        // Parts of the command may be borrowed from `data`, which must stay as it is.
        run_need(lua, value_copy(&command, &run->scratch, &command));
        find_idioms(lua, &command, true);
    }
    sandbox_charge(lua, COMMAND_STEPS);
    int64_t work = ++world->work, objects = world->live_objects;
    Error err;
    Obeying outcome = LIMIT_CHECK(world_limits(world), rule_commands, work, &err)
                          ? world->document->program->obey(world, &command, &err)
                          : COMMAND_FAILED;
    run->has_players = false;
    if (outcome == COMMAND_REFUSED) {
        sandbox_raise(lua, &err);
    } else if (outcome == COMMAND_FAILED) {
        sandbox_abort(lua, &err);
    }
    int64_t made = world->live_objects - objects;
    sandbox_charge(lua,
                   COMMAND_STEPS * (world->work - work) + OBJECT_STEPS * (made > 0 ? made : 0));
}

// Gives a command whose fields are the arguments, under these keys. `keys` ends with NULL.
static int give_arguments(lua_State *lua, const char *verb, const char *const *keys) {
    enum { FIELDS_MAX = 3 };
    Member fields[FIELDS_MAX];
    uint32_t count = 0;
    arena_reset(&run_to_change(lua)->scratch);
    for (; keys[count]; count++) {
        bool takes_objects = strcmp(keys[count], "data") != 0;
        fields[count] =
            (Member){keys[count], json_from_lua(lua, (int)count + 1, keys[count], takes_objects)};
    }
    command_give(lua, verb, fields, count);
    return 0;
}

static int push_spawned(lua_State *lua, const World *world, uint32_t events_before) {
    // No event means that the id was taken, or that the parent is gone.
    if (world->events.count == events_before) {
        lua_pushnil(lua);
    } else {
        const Event *event = &world->events.items[world->events.count - 1];
        object_push(lua, (Handle){event->scene, event->a});
    }
    return 1;
}

static int do_spawn(lua_State *lua) {
    const World *world = run_of(lua)->world;
    uint32_t events = world->events.count;
    give_arguments(lua, "spawn", KEYS("object", "parent"));
    return push_spawned(lua, world, events);
}

static int do_destroy(lua_State *lua) {
    return give_arguments(lua, "destroy", KEYS("target"));
}

static int do_play(lua_State *lua) {
    return give_arguments(lua, "play", KEYS("target", "animation"));
}

static int do_tween(lua_State *lua) {
    return give_arguments(lua, "tween", KEYS("tween"));
}

static int do_emit(lua_State *lua) {
    return give_arguments(lua, "emit", KEYS("name", "data", "to"));
}

static int do_go_to_scene(lua_State *lua) {
    return give_arguments(lua, "goToScene", KEYS("scene", "restart"));
}

static bool names_data(const Value *props) {
    for (uint32_t i = 0; value_is(props, VALUE_MAP) && i < props->count; i++) {
        const char *key = props->members[i].key;
        if (strcmp(key, "data") == 0 || property_is_within(key, "data")) {
            return true;
        }
    }
    return false;
}

static int do_command(lua_State *lua) {
    Run *run = run_to_change(lua);
    const char *verb = luaL_checkstring(lua, 1);
    arena_reset(&run->scratch);
    json_from_lua(lua, 1, "the command's name", false);
    Value fields = json_from_lua(lua, 2, "the command", true);
    luaL_argexpected(lua,
                     fields.type == VALUE_MAP || fields.type == VALUE_NULL ||
                         (fields.type == VALUE_LIST && !fields.count),
                     2, "table of fields");
    if (run->changed.count && names_data(value_get(&fields, "props"))) {
        // The `set` must see what the script has written. Settling reuses the scratch.
        run_need(lua, value_copy(&fields, &run->opened, &fields));
        data_settle(lua);
    }
    uint32_t events = run->world->events.count;
    command_give(lua, verb, fields.members, fields.count);
    return strcmp(verb, "spawn") == 0 ? push_spawned(lua, run->world, events) : 0;
}

// Queries.

static void add_name(lua_State *lua, Run *run, int index, int argument) {
    Atom name;
    Handle handle;
    if (lua_type(lua, index) == LUA_TSTRING) {
        name = run_find_name(lua, index);
    } else if (object_test(lua, index, &handle)) {
        const Object *object = world_self(run->world, handle).object;
        name = object->dead ? 0 : object->id ? object->id : ATOM_CAMERA;
    } else {
        name = object_refuse(lua, argument, "id, group, object or list of them");
    }
    run_need(lua, !name || ARRAY_PUSH(&run->names, name));
}

// Valid until the next target is read.
static Target check_target(lua_State *lua, int argument) {
    Run *run = run_of(lua);
    run->names.count = 0;
    int type = lua_type(lua, argument);
    if (type == LUA_TTABLE || (type == LUA_TUSERDATA && sandbox_test(lua, argument, LUA_JSON))) {
        // No function of the script's may run here, since it could read a target of its own.
        int (*get)(lua_State *, int, lua_Integer) = type == LUA_TTABLE ? lua_rawgeti : lua_geti;
        for (lua_Integer i = 1; get(lua, argument, i) != LUA_TNIL; i++) {
            sandbox_charge(lua, QUERY_STEPS);
            add_name(lua, run, lua_gettop(lua), argument);
            lua_pop(lua, 1);
        }
    } else {
        add_name(lua, run, argument, argument);
    }
    return (Target){run->names.items, run->names.count};
}

static int push_found(lua_State *lua, const Run *run) {
    sandbox_charge(lua, QUERY_STEPS * (int64_t)run->found.count);
    lua_createtable(lua, (int)run->found.count, 0);
    for (uint32_t i = 0; i < run->found.count; i++) {
        object_push(lua, run->found.items[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int ask_group(lua_State *lua) {
    Run *run = run_of(lua);
    run_need(lua, world_find_here(run->world, check_target(lua, 1), &run->found));
    return push_found(lua, run);
}

static int ask_nearest(lua_State *lua) {
    Self self = object_check(lua, 1);
    QueryHit hit;
    int64_t work = 1;
    run_need(lua, query_nearest(self, check_target(lua, 2), &hit, &work));
    sandbox_charge(lua, QUERY_STEPS * work);
    object_push(lua, hit.handle);
    if (hit.handle.object == NO_INDEX) {
        return 1;
    }
    sandbox_push_number(lua, hit.distance);
    return 2;
}

// Games ask this for every foe in every tick.
static Plain ask_nearest_plainly(void *context, uint64_t reference, const char *name) {
    Run *run = context;
    Self self = world_self(run->world, handle_of(reference));
    Atom target = run_recall_name(run, name);
    QueryHit hit;
    int64_t work = 1;
    bool is_found = target && !part_of(reference) && !self.object->dead &&
                    query_nearest(self, (Target){&target, 1}, &hit, &work) &&
                    hit.handle.object != NO_INDEX;
    world_count_steps(run->world, (size_t)(QUERY_STEPS * work));
    return is_found ? (Plain){PLAIN_REFERENCE, .reference = reference_to(hit.handle)}
                    : (Plain){.kind = PLAIN_NONE};
}

const SandboxShortcut NEAREST_SHORTCUT = {ask_nearest, ask_nearest_plainly};

static int ask_overlapping(lua_State *lua) {
    Self self = object_check(lua, 1);
    Run *run = run_of(lua);
    int64_t work = 1;
    run_need(lua, query_overlapping(self, check_target(lua, 2), &run->found, &work));
    sandbox_charge(lua, QUERY_STEPS * work);
    return push_found(lua, run);
}

static Point check_point(lua_State *lua, int argument) {
    double x = luaL_checknumber(lua, argument);
    return (Point){x, luaL_checknumber(lua, argument + 1)};
}

static int ask_raycast(lua_State *lua) {
    Point from = check_point(lua, 1), to = check_point(lua, 3);
    Target target = check_target(lua, 5);
    QueryHit hit;
    int64_t work = 1;
    run_need(lua, query_raycast(run_of(lua)->world, from, to, target, &hit, &work));
    sandbox_charge(lua, QUERY_STEPS * work);
    if (hit.handle.object == NO_INDEX) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, 0, 4);
    sandbox_push_number(lua, hit.at.x);
    lua_setfield(lua, -2, "x");
    sandbox_push_number(lua, hit.at.y);
    lua_setfield(lua, -2, "y");
    sandbox_push_number(lua, hit.distance);
    lua_setfield(lua, -2, "distance");
    object_push(lua, hit.handle);
    lua_setfield(lua, -2, "object");
    return 1;
}

static int ask_tile_at(lua_State *lua) {
    static const Value NO_PROPERTIES = {.type = VALUE_MAP};
    Self self = lua_type(lua, 1) == LUA_TSTRING
                    ? world_find_id(run_of(lua)->world, run_find_name(lua, 1))
                    : object_check(lua, 1);
    luaL_argcheck(lua, self.object, 1, "no object has this id");
    Point at = check_point(lua, 2);
    TileFacts facts;
    Error err;
    int64_t work = 1;
    bool ok = query_tile(self, at, luaL_optstring(lua, 4, NULL), &facts, &work, &err);
    sandbox_charge(lua, QUERY_STEPS * work);
    if (!ok) {
        sandbox_raise(lua, &err);
    }
    sandbox_push_number(lua, facts.tile);
    lua_pushinteger(lua, facts.collision);
    json_push(lua, facts.properties ? facts.properties : &NO_PROPERTIES, 0);
    return 3;
}

// An event's text is UTF-8 without NULs, and within the limit on a text.
static int do_print(lua_State *lua) {
    Run *run = sandbox_context(lua);
    if (!run || run->is_judging) {
        return 0; // While the scripts load there is no world for the event, and a view adds none.
    }
    int count = lua_gettop(lua);
    lua_pushliteral(lua, "");
    for (int i = 1; i <= count; i++) {
        lua_pushstring(lua, i > 1 ? "\t" : "");
        sandbox_push_text(lua, i, &(size_t){0});
        lua_concat(lua, 3);
    }
    size_t size, most = (size_t)world_limits(run->world)->text_bytes;
    const char *whole = lua_tolstring(lua, -1, &size);
    sandbox_charge(lua, PRINT_STEPS + (int64_t)size);
    size = size < most ? size : most;
    arena_reset(&run->scratch);
    char *text = arena_string(&run->scratch, whole, size);
    run_need(lua, text);
    for (size_t at = 0, start = 0; at < size; start = at) {
        if (utf8_next(text, size, &at) <= 0) {
            text[start] = '?';
        }
    }
    Event event = {.type = EVENT_LOG, .name = atoms_add_string(&run->world->atoms, text)};
    run_need(lua, event.name && world_raise(run->world, event, &(Error){0}));
    return 0;
}

const luaL_Reg SCRIPT_FUNCTIONS[] = {
    {"spawn", do_spawn},      {"destroy", do_destroy},  {"play", do_play},
    {"tween", do_tween},      {"emit", do_emit},        {"goToScene", do_go_to_scene},
    {"command", do_command},  {"after", call_after},    {"print", do_print},
    {"group", ask_group},     {"nearest", ask_nearest}, {"overlapping", ask_overlapping},
    {"raycast", ask_raycast}, {"tileAt", ask_tile_at},  {0},
};
