// Calls a script's function by its name: at once for the `call` command, or later for `after`.
#include "core/sim/script/run.h"

#include "core/model/data.h"
#include "core/sim/script/script.h"

enum { ARGUMENTS_MAX = 200, DELAY_STEPS = 50 };

#define DELAY_MAX 1e15 // In ms.

typedef struct FunctionCall {
    Atom name, arguments;
    const Delay *delay; // Or NULL.
} FunctionCall;

// Only `after` may name a built-in function such as `destroy`, since a `call` can come from
// outside.
static void push_function(lua_State *lua, const char *name, bool may_be_built_in) {
    if (!sandbox_push_function(lua, name) || (lua_iscfunction(lua, -1) && !may_be_built_in)) {
        luaL_error(lua, "the scripts define no global function \"%s\"", name);
    }
}

// Puts the objects of a delayed call in their places on the stack. False if one of them is gone.
static bool place_objects(lua_State *lua, World *world, const Delay *delay, int function) {
    uint32_t living = 0;
    for (uint32_t index = 0; delay->objects && index < world->scene_count; index++) {
        const Scene *scene = &world->scenes[index];
        const DelayObject *rows = scene->delay_objects.items;
        uint32_t at = 0, end = scene->delay_objects.count;
        LOWER_BOUND(at, end, i, rows[i].delay < delay->number)
        for (; at < end && rows[at].delay == delay->number; at++) {
            if (!scene->objects.items[rows[at].object].dead &&
                rows[at].place < (uint32_t)(lua_gettop(lua) - function)) {
                object_push(lua, (Handle){index, rows[at].object});
                lua_replace(lua, function + 1 + (int)rows[at].place);
                living++;
            }
        }
    }
    return living == delay->objects;
}

static void call_function(lua_State *lua, void *argument) {
    const FunctionCall *call = argument;
    Run *run = run_of(lua);
    World *world = run->world;
    push_function(lua, atoms_string(&world->atoms, call->name), call->delay != NULL);
    int function = lua_gettop(lua);
    Value arguments;
    arena_reset(&run->scratch);
    run_need(lua, data_open(&world->atoms, call->arguments, &run->scratch, &arguments));
    int count = arguments.type == VALUE_LIST ? (int)arguments.count : 0;
    luaL_checkstack(lua, count + LUA_MINSTACK, "too many arguments");
    for (int i = 0; i < count; i++) {
        sandbox_push_value(lua, &arguments.items[i]);
    }
    if (!call->delay || place_objects(lua, world, call->delay, function)) {
        lua_call(lua, count, 0);
    }
}

bool script_call(World *world, Atom name, Atom arguments, Error *err) {
    if (!world->document->program) {
        return program_check_function(world->document, atoms_string(&world->atoms, name), err);
    }
    return run_enter(world, call_function, &(FunctionCall){name, arguments, NULL}, false, NULL,
                     err) &&
           script_settle(world, err);
}

int call_after(lua_State *lua) {
    Run *run = run_to_change(lua);
    World *world = run->world;
    Scene *scene = world_scene(world);
    double ms = luaL_checknumber(lua, 1);
    luaL_argcheck(lua, !isnan(ms), 1, "the time is not a number");
    luaL_argexpected(lua, lua_type(lua, 2) == LUA_TSTRING, 2, "name of a global function");
    uint32_t count = (uint32_t)lua_gettop(lua) - 2;
    luaL_argcheck(lua, count <= ARGUMENTS_MAX, ARGUMENTS_MAX + 3, "too many arguments");
    push_function(lua, lua_tostring(lua, 2), true);
    sandbox_charge(lua, DELAY_STEPS);
    Error err;
    if (scene->delays.count >= world_limits(world)->tweens) {
        LIMIT_FAIL(&err, tweens, "more calls wait in `after` than there may be tweens");
        sandbox_raise(lua, &err);
    }
    arena_reset(&run->scratch);
    Value arguments = {VALUE_LIST, count, .items = ARENA_NEW(&run->scratch, Value, count)};
    run_need(lua, arguments.items);
    Handle handle;
    for (uint32_t i = 0; i < count; i++) {
        if (!object_test(lua, (int)i + 3, &handle)) {
            arguments.items[i] = json_from_lua(lua, (int)i + 3, "an argument of `after`", false);
        }
    }
    const char *name = json_from_lua(lua, 2, "the function's name", false).string;
    Delay delay = {.number = ++world->delays_made,
                   .due = scene->clock +
                          document_tick_at_or_after(world->document, fmin(ms, DELAY_MAX)),
                   .name = atoms_add_string(&world->atoms, name),
                   .arguments = data_intern(&world->atoms, &arguments)};
    run_need(lua, delay.name && delay.arguments);
    for (uint32_t i = 0; i < count; i++) {
        if (object_test(lua, (int)i + 3, &handle)) {
            run_need(lua, ARRAY_PUSH(&world->scenes[handle.scene].delay_objects,
                                     (DelayObject){handle.object, i, delay.number}));
            delay.objects++;
        }
    }
    run_need(lua, ARRAY_PUSH(&scene->delays, delay));
    return 0;
}

// The script that an error lies in, since the rule that called `after` is long past.
static const char *script_pointer(const Document *document, const Error *err) {
    const Assets *assets = document->assets;
    ARRAY_EACH(script, &assets->scripts) {
        if (assets->scripts.count == 1 ||
            (script->file && strcmp(script->file, err->file.path) == 0)) {
            return script->pointer;
        }
    }
    return "/scripts";
}

static bool is_waiting(const World *world, int64_t number) {
    for (const Scene *scene = world->scenes; scene < world->scenes + world->scene_count; scene++) {
        uint32_t at = 0;
        LOWER_BOUND(at, scene->delays.count, i, scene->delays.items[i].number < number)
        if (at < scene->delays.count && scene->delays.items[at].number == number) {
            return true;
        }
    }
    return false;
}

static void drop_made_calls(World *world, Scene *scene) {
    uint32_t kept = 0;
    ARRAY_EACH(delay, &scene->delays) {
        if (delay->name) {
            scene->delays.items[kept++] = *delay;
        }
    }
    scene->delays.count = kept;
    for (scene = world->scenes; scene < world->scenes + world->scene_count; scene++) {
        kept = 0;
        ARRAY_EACH(row, &scene->delay_objects) {
            if (is_waiting(world, row->delay)) {
                scene->delay_objects.items[kept++] = *row;
            }
        }
        scene->delay_objects.count = kept;
    }
}

bool script_delays_step(World *world, Scene *scene, Error *err) {
    // A call that these calls put off waits for the next tick at least, so they cannot go on for
    // ever.
    int64_t last = world->delays_made;
    bool any = false;
    for (uint32_t i = 0; i < scene->delays.count && scene == world_scene(world); i++) {
        Delay delay = scene->delays.items[i];
        if (delay.due > scene->clock || delay.number > last) {
            continue;
        }
        any = true;
        scene->delays.items[i].name = 0;
        FunctionCall call = {delay.name, delay.arguments, &delay};
        if (!run_enter(world, call_function, &call, false, NULL, err) ||
            !script_settle(world, err)) {
            return error_place(err, script_pointer(world->document, err));
        }
    }
    if (any) {
        drop_made_calls(world, scene);
    }
    return true;
}

int64_t script_next_delay(const Scene *scene) {
    int64_t next = TICK_NEVER;
    ARRAY_EACH(delay, &scene->delays) {
        next = delay->due < next ? delay->due : next;
    }
    return next;
}
