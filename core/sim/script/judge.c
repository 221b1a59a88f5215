// Runs a view's `if` for the objects of a scene.
#include "core/sim/script/run.h"

#include "core/sim/script/script.h"
#include "core/sim/world/dirty_list.h"

#include <lualib.h>

// Whether the functions of `math` that formulas know are still Lua's own.
static void compare_math(lua_State *lua, void *is_plain) {
    static const char *const NAMES[] = {"abs", "sqrt", "floor", "min", "max"};
    enum { ORIGINAL = 1, PRESENT };
    lua_pushcfunction(lua, luaopen_math);
    lua_call(lua, 0, 1);
    bool is_same = lua_getglobal(lua, "math") == LUA_TTABLE;
    for (size_t i = 0; is_same && i < COUNT_OF(NAMES); i++) {
        lua_getfield(lua, ORIGINAL, NAMES[i]);
        lua_pushstring(lua, NAMES[i]);
        lua_rawget(lua, PRESENT);
        is_same = lua_rawequal(lua, -1, -2);
        lua_pop(lua, 2);
    }
    *(bool *)is_plain = is_same;
}

bool judge_prepare(Program *program, Document *document, const Chunk *chunks, size_t count,
                   Error *err) {
    Sandbox *sandbox = sandbox_take(program->pool, err);
    if (!sandbox) {
        return false;
    }
    bool has_plain_math = false;
    sandbox_begin(sandbox, &(SandboxRun){0});
    bool ok = sandbox_protect(sandbox, compare_math, &has_plain_math, err);
    sandbox_end(sandbox);
    sandbox_give_back(program->pool, sandbox);
    Formula *formulas = ARENA_NEW(&document->arena, Formula, count + 1);
    ok = ok && (formulas || error_no_memory(err));
    for (size_t i = 0; ok && formulas && i < count; i++) {
        ok = !chunks[i].is_of_view ||
             formula_parse(program->chunks[i].text, document->engine, has_plain_math,
                           &document->arena, &formulas[i]) ||
             error_no_memory(err);
    }
    program->formulas = formulas;
    return ok;
}

typedef struct Judging {
    Sight *sight;
    uint32_t own, chunk;
} Judging;

static void judge_all(lua_State *lua, void *argument) {
    enum { CHUNK = 1, PLAYER, OWN };
    const Judging *judging = argument;
    Sight *sight = judging->sight;
    Run *run = run_of(lua);
    uint32_t scene = (uint32_t)(sight->scene - run->world->scenes);
    sandbox_push_chunk(lua, judging->chunk);
    run->is_judging = true;
    lua_pushstring(lua, sight->player_name);
    object_push(lua, (Handle){scene, judging->own});
    for (uint32_t i = 0; i < sight->verdicts.count; i++) {
        if (sight->verdicts.items[i] == VERDICT_ASKED) {
            lua_pushvalue(lua, CHUNK);
            object_push(lua, (Handle){scene, i});
            lua_pushvalue(lua, PLAYER);
            lua_pushvalue(lua, OWN);
            lua_call(lua, 3, 1);
            sight->verdicts.items[i] = lua_toboolean(lua, -1) ? VERDICT_SHOWN : VERDICT_HIDDEN;
            lua_settop(lua, OWN);
        }
    }
}

bool script_judge(Sight *sight, uint32_t own, Error *err) {
    World *world = sight->scene->world;
    const Document *document = world->document;
    Judging judging = {sight, own, document_named(document, sight->view->test)->chunk - 1};
    formula_judge(&document->program->formulas[judging.chunk], sight, own);
    if (!memchr(sight->verdicts.items, VERDICT_ASKED, sight->verdicts.count)) {
        return true;
    }
    bool ok = run_enter(world, judge_all, &judging, true,
                        document->program->chunks[judging.chunk].pointer, err);
    script_end(world);
    // What queries have cached would change the work that the next tick counts.
    dirty_list_reset(world);
    return ok;
}
