// The life of a run, and the chunks of rules and binds.
#include "core/sim/script/run.h"

#include "core/base/memory.h"
#include "core/sim/script/script.h"
#include "core/sim/world/event_show.h"

enum { DICE_HALVES = 2 * COUNT_OF(((Dice *)0)->words) };

void run_refuse(lua_State *lua) {
    Error err;
    error_set(
        &err, ERROR_VALUE, "%s",
        sandbox_context(lua)
            ? "an `if` or a bound expression cannot change the world or roll dice: do that in a "
              "`run`"
            : "there is no world while the scripts load: do this in a function that a rule calls");
    sandbox_raise(lua, &err);
}

void run_need(lua_State *lua, bool has_memory) {
    if (!has_memory) {
        Error err;
        error_no_memory(&err);
        sandbox_abort(lua, &err);
    }
}

Atom run_recall_name(Run *run, const char *name) {
    KnownName *known = &run->memo->names[(uintptr_t)name / 16 % COUNT_OF(run->memo->names)];
    if (known->name != name) {
        *known = (KnownName){name, atoms_find_string(&run->world->document->atoms, name)};
    }
    return known->atom ? known->atom : atoms_find_string(&run->world->atoms, name);
}

Atom run_find_name(lua_State *lua, int index) {
    Run *run = run_of(lua);
    Plain plain = sandbox_peek(lua, index);
    if (plain.kind == PLAIN_NAME) {
        return run_recall_name(run, plain.name);
    }
    size_t size;
    const char *text = lua_tolstring(lua, index, &size);
    sandbox_charge(lua, 2 + (int64_t)size / 32);
    return strlen(text) == size ? atoms_find_string(&run->world->atoms, text) : 0;
}

Dice *run_dice(lua_State *lua) {
    Run *run = run_to_change(lua);
    World *world = run->world;
    if (!run->has_rolled && world->dice.count == DICE_HALVES) {
        for (size_t i = 0; i < COUNT_OF(run->dice.words); i++) {
            run->dice.words[i] =
                (uint64_t)world->dice.items[2 * i].bits << 32 | world->dice.items[2 * i + 1].bits;
        }
    } else if (!run->has_rolled) {
        run_need(lua, array_splice(&world->dice.any, sizeof(DiceBits), 0, world->dice.count,
                                   DICE_HALVES));
        run->dice = dice_from_seed((int64_t)world->seed);
    }
    run->has_rolled = true;
    return &run->dice;
}

static void run_destroy(void *data) {
    Run *run = data;
    ARRAY_FREE(&run->roots);
    ARRAY_FREE(&run->changed);
    ARRAY_FREE(&run->names);
    ARRAY_FREE(&run->found);
    mem_free(run);
}

static Run *run_begin(World *world, Error *err) {
    if (!world->script.data) {
        world->script = (Workspace){MEM_NEW(Run), run_destroy};
    }
    Run *run = world->script.data;
    if (!run) {
        error_no_memory(err);
        return NULL;
    }
    if (!run->sandbox) {
        if (!(run->sandbox = sandbox_take(world->document->program->pool, err))) {
            return NULL;
        }
        run->world = world;
        run->memo = sandbox_memo(run->sandbox);
        sandbox_begin(run->sandbox, &(SandboxRun){.context = run, .halt = world->halt});
    }
    return run;
}

void script_end(World *world) {
    Run *run = world->script.data;
    if (!run || !run->sandbox) {
        return;
    }
    for (size_t i = 0; run->has_rolled && i < DICE_HALVES; i++) {
        world->dice.items[i].bits = (uint32_t)(run->dice.words[i / 2] >> (i % 2 ? 0 : 32));
    }
    sandbox_end(run->sandbox);
    sandbox_give_back(world->document->program->pool, run->sandbox);
    run->sandbox = NULL;
    run->is_judging = run->has_rolled = run->has_players = false;
    run->roots.count = run->changed.count = 0;
    arena_free(&run->opened);
    arena_free(&run->scratch);
}

static bool protect(Run *run, SandboxWork *work, void *argument, Error *err) {
    run->depth++;
    run->world->script_steps = sandbox_steps(run->sandbox);
    bool ok = sandbox_protect(run->sandbox, work, argument, err);
    if (--run->depth == 0) {
        run->world->script_steps = NULL;
    }
    if (ok) {
        return true;
    }
    err->is_from_script = true;
    return error_place(err, run->depth ? NULL : run->pointer);
}

bool run_enter(World *world, SandboxWork *work, void *argument, bool is_read_only,
               const char *pointer, Error *err) {
    Run *run = run_begin(world, err);
    if (!run) {
        return false;
    }
    run->is_read_only = is_read_only;
    run->pointer = run->depth ? run->pointer : pointer;
    return protect(run, work, argument, err);
}

static void settle(lua_State *lua, void *unused) {
    (void)unused;
    data_settle(lua);
}

bool script_settle(World *world, Error *err) {
    Run *run = world->script.data;
    if (!run) {
        return true;
    }
    run->has_players = false;
    // A `call` that a script has given is a part of that script's rule.
    return !run->changed.count || run->depth || protect(run, settle, NULL, err);
}

typedef struct ChunkCall {
    uint32_t chunk;
    const Event *event;    // For a rule.
    Handles members;       // For one with `each`.
    const BoundRow *bound; // For a bind.
    bool result;
} ChunkCall;

static void push_event(lua_State *lua, const Event *event) {
    Run *run = run_of(lua);
    Member members[EVENT_MEMBERS_MAX];
    Value shown;
    arena_reset(&run->scratch);
    run_need(lua, event_show(run->world, event, members, &run->scratch, &shown));
    sandbox_push_value(lua, &shown);
}

static void call_with_event(lua_State *lua, uint32_t chunk, const Event *event, int result_count) {
    sandbox_push_chunk(lua, chunk);
    object_push(lua, (Handle){event->scene, event->a});
    object_push(lua, (Handle){event->scene, event->b});
    bool names_event = run_of(lua)->world->document->program->names_event[chunk];
    if (names_event) {
        push_event(lua, event);
    }
    lua_call(lua, 2 + names_event, result_count);
}

static void call_for_rule(lua_State *lua, void *argument) {
    ChunkCall *call = argument;
    call_with_event(lua, call->chunk, call->event, 1);
    call->result = lua_toboolean(lua, -1);
}

static void call_for_members(lua_State *lua, void *argument) {
    const ChunkCall *call = argument;
    World *world = run_of(lua)->world;
    Event event = *call->event;
    ARRAY_EACH(member, &call->members) {
        if (world->current == event.scene && !world_self(world, *member).object->dead) {
            event.a = member->object;
            call_with_event(lua, call->chunk, &event, 0);
        }
    }
}

static void call_for_bind(lua_State *lua, void *argument) {
    const ChunkCall *call = argument;
    World *world = run_of(lua)->world;
    Handle handle = {world->current, call->bound->object};
    sandbox_push_chunk(lua, call->chunk);
    object_push(lua, handle);
    lua_call(lua, 1, 1);
    object_write(lua, world_self(world, handle), call->bound->property, lua_gettop(lua), true);
}

static bool call_chunk(World *world, Atom code, SandboxWork *work, ChunkCall *call, Error *err) {
    call->chunk = document_named(world->document, code)->chunk - 1;
    const SandboxSource *source = &world->document->program->chunks[call->chunk];
    return run_enter(world, work, call, source->is_expression, source->pointer, err);
}

bool script_test(World *world, Atom code, const Event *event, bool *holds, Error *err) {
    Run *run = world->script.data;
    const char *writer = run && run->changed.count ? run->pointer : NULL;
    ChunkCall call = {.event = event};
    bool ok = call_chunk(world, code, call_for_rule, &call, err);
    if (writer) {
        run->pointer = writer;
    }
    *holds = call.result;
    return ok;
}

bool script_run(World *world, Atom code, const Event *event, Error *err) {
    return call_chunk(world, code, call_for_rule, &(ChunkCall){.event = event}, err);
}

bool script_run_each(World *world, Atom code, const Event *event, Handles members, Error *err) {
    return call_chunk(world, code, call_for_members,
                      &(ChunkCall){.event = event, .members = members}, err);
}

bool script_binds_step(World *world, Error *err) {
    Scene *scene = world_scene(world);
    ARRAY_EACH(bound, &scene->expressions) {
        if (!scene->objects.items[bound->object].dead &&
            !call_chunk(world, bound->code, call_for_bind, &(ChunkCall){.bound = bound}, err)) {
            return false;
        }
    }
    return true;
}
