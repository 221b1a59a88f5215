#include "core/base/memory.h"
#include "core/lua/internal.h"

#include <assert.h>
#include <stdio.h>

enum { CALL_STEPS = 4, USUAL_PAUSE = 200, LONGEST_PAUSE = 1000, FREE_GARBAGE_BYTES = 1 << 20 };

_Thread_local Sandbox *running_sandbox;

const Limits *sandbox_limits(const Sandbox *sandbox) {
    return sandbox->desc.limits ? sandbox->desc.limits : &LIMITS_DEFAULT;
}

// Runs

void sandbox_begin(Sandbox *sandbox, const SandboxRun *run) {
    sandbox->context = run->context;
    sandbox->is_aborted = sandbox->has_cursors = false;
    sandbox->raised.code = ERROR_NONE;
    meter_start(sandbox, run->halt);
}

int64_t sandbox_end(Sandbox *sandbox) {
    heap_restore(&sandbox->heap);
    return sandbox->meter.steps;
}

int64_t *sandbox_steps(Sandbox *sandbox) {
    return &sandbox->meter.steps;
}

static void begin_call(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    meter_spend(lua, CALL_STEPS);
    if (sandbox->has_cursors) { // Where `next` stood in one call is nothing to the next call.
        sandbox->has_cursors = false;
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, sandbox->slots[SLOT_CURSORS]);
    }
}

typedef struct Job {
    SandboxWork *work;
    void *argument;
} Job;

static int run_job(lua_State *lua) {
    const Job *job = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    begin_call(lua);
    job->work(lua, job->argument);
    return 0;
}

bool sandbox_protect(Sandbox *sandbox, SandboxWork *work, void *argument, Error *err) {
    lua_State *lua = sandbox->lua;
    Sandbox *outer = running_sandbox;
    running_sandbox = sandbox;
    int top = lua_gettop(lua), status = LUA_ERRERR;
    Job job = {work, argument};
    if (!sandbox->is_aborted && lua_checkstack(lua, 3)) {
        lua_pushcfunction(lua, fault_describe);
        lua_pushcfunction(lua, run_job);
        lua_pushlightuserdata(lua, &job);
        status = lua_pcall(lua, 1, 0, top + 1);
        lua_settop(lua, top);
    }
    meter_settle(lua);
    running_sandbox = outer;
    if (sandbox->is_aborted || status == LUA_ERRRUN) {
        *err = sandbox->fault;
        return false;
    }
    // These two skip the message handler. A script gets the first by raising that very text.
    return status == LUA_OK ||
           error_set(err, ERROR_VALUE, "%s",
                     status == LUA_ERRMEM ? "not enough memory" : "stack overflow");
}

void sandbox_push_chunk(lua_State *lua, size_t index) {
    assert(index < sandbox_of(lua)->desc.chunk_count);
    begin_call(lua);
    value_assign(((LuaThread *)lua)->top++, sandbox_of(lua)->chunks[index]);
}

bool sandbox_push_function(lua_State *lua, const char *name) {
    int top = lua_gettop(lua);
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    bool is_defined = lua_rawget(lua, -2) == LUA_TFUNCTION;
    lua_replace(lua, top + 1);
    lua_settop(lua, top + is_defined);
    return is_defined;
}

// Userdata

void *sandbox_new(lua_State *lua, size_t type, size_t size, int user_values) {
    void *bytes = lua_newuserdatauv(lua, size, user_values);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, sandbox_of(lua)->metatables[type]);
    lua_setmetatable(lua, -2);
    return bytes;
}

static const void *userdata_metatable(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) {
        return NULL;
    }
    const void *address = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    return address;
}

void *sandbox_test(lua_State *lua, int index, size_t type) {
    bool is_of_type = userdata_metatable(lua, index) == sandbox_of(lua)->metatable_addresses[type];
    return is_of_type ? lua_touserdata(lua, index) : NULL;
}

const SandboxType *sandbox_type_at(lua_State *lua, int index) {
    const Sandbox *sandbox = sandbox_of(lua);
    if (lua_islightuserdata(lua, index)) {
        return sandbox->references;
    }
    const void *address = userdata_metatable(lua, index);
    for (size_t type = 0; address && type < sandbox->desc.type_count; type++) {
        if (sandbox->metatable_addresses[type] == address) {
            return &sandbox->desc.types[type];
        }
    }
    return NULL;
}

static void set_metamethod(lua_State *lua, const char *name, lua_CFunction function) {
    if (function) {
        lua_pushcfunction(lua, function);
        lua_setfield(lua, -2, name);
    }
}

// Pushes a metatable that scripts can neither see nor replace.
static void push_hidden_metatable(lua_State *lua, lua_CFunction index) {
    lua_createtable(lua, 0, 8);
    set_metamethod(lua, "__index", index); // First, so that it needs no second probe.
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

static void register_types(lua_State *lua, Sandbox *sandbox) {
    assert(sandbox->desc.type_count <= SANDBOX_TYPES_MAX);
    for (size_t i = 0; i < sandbox->desc.type_count; i++) {
        const SandboxType *type = &sandbox->desc.types[i];
        push_hidden_metatable(lua, type->index);
        set_metamethod(lua, "__newindex", type->newindex);
        set_metamethod(lua, "__len", type->length);
        set_metamethod(lua, "__tostring", type->text);
        lua_pushstring(lua, type->name);
        lua_setfield(lua, -2, "__name");
        if (type->get) {
            sandbox->references = type;
            sandbox->reference_access[EVENT_INDEX] =
                (LuaValue){.function = type->index, .tag = TAG_C_FUNCTION};
            sandbox->reference_access[EVENT_NEWINDEX] =
                (LuaValue){.function = type->newindex, .tag = TAG_C_FUNCTION};
            lua_pushlightuserdata(lua, NULL);
            lua_pushvalue(lua, -2);
            lua_setmetatable(lua, -2);
            lua_pop(lua, 1);
        }
        sandbox->metatable_addresses[i] = lua_topointer(lua, -1);
        sandbox->metatables[i] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
}

// Loading

static void open_globals(lua_State *lua, void *unused) {
    (void)unused;
    Sandbox *sandbox = sandbox_of(lua);
    const SandboxDesc *desc = &sandbox->desc;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        lua_createtable(lua, slot == SLOT_CHUNKS ? (int)desc->chunk_count : 0, 0);
        if (slot == SLOT_CHUNKS) {
            sandbox->chunks = ((const LuaTable *)lua_topointer(lua, -1))->array;
        }
        sandbox->slots[slot] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    register_types(lua, sandbox);
    library_open(lua);
    lua_pushglobaltable(lua);
    if (desc->functions) {
        luaL_setfuncs(lua, desc->functions, 0);
    }
    push_hidden_metatable(lua, desc->global);
    lua_setmetatable(lua, -2);
    lua_settop(lua, 0);
    if (desc->prepare) {
        desc->prepare(lua);
    }
}

enum { PIECES = 3 };

typedef struct Pieces {
    const char *texts[PIECES];
    size_t sizes[PIECES], read;
} Pieces;

static const char *read_piece(lua_State *lua, void *argument, size_t *size) {
    (void)lua;
    Pieces *pieces = argument;
    while (pieces->read < PIECES && !pieces->sizes[pieces->read]) {
        pieces->read++;
    }
    *size = pieces->read < PIECES ? pieces->sizes[pieces->read] : 0;
    return *size ? pieces->texts[pieces->read++] : NULL;
}

// `head` goes on the text's first line, so that lines keep their numbers.
static void push_compiled(lua_State *lua, const char *head, const SandboxSource *source,
                          const char *tail) {
    char name[sizeof(FilePlace){0}.path + 1];
    const char *pointer = source->pointer ? source->pointer : "script";
    snprintf(name, sizeof name, "%c%s", source->file ? '@' : '=',
             source->file ? source->file : pointer);

    static const char MARK[] = "\xEF\xBB\xBF"; // The byte-order mark, which some editors save.
    size_t skip = source->size >= 3 && memcmp(source->text, MARK, 3) == 0 ? 3 : 0;
    Pieces pieces = {
        {head, source->text + skip, tail}, {strlen(head), source->size - skip, strlen(tail)}, 0};
    if (lua_load(lua, read_piece, &pieces, name, "t") != LUA_OK) {
        fault_raise_syntax(lua, name);
    }
}

static void run_script(lua_State *lua, void *source) {
    push_compiled(lua, "", source, "");
    lua_call(lua, 0, 0);
}

// A chunk becomes a function, since parameters are quicker than a main chunk's `...`.
static void add_chunk(lua_State *lua, void *argument) {
    const SandboxSource *source = argument;
    const char *verb = source->is_expression ? "return " : "";
    push_slot(lua, SLOT_CHUNKS);
    // Alone first, so that no `end` of its own passes for ours.
    push_compiled(lua, verb, source, "");
    const char *head = lua_pushfstring(lua, "return function(%s) %s", source->parameters, verb);
    push_compiled(lua, head, source, "\nend");
    lua_call(lua, 0, 1);
    lua_rawseti(lua, 1, source - sandbox_of(lua)->desc.chunks + 1);
}

static bool load_sources(Sandbox *sandbox, const SandboxSource *sources, size_t count,
                         SandboxWork *load, Error *err) {
    for (size_t i = 0; i < count; i++) {
        if (!sandbox_protect(sandbox, load, (void *)&sources[i], err)) {
            return error_place(err, sources[i].pointer);
        }
    }
    return true;
}

static void freeze(lua_State *lua, void *unused) {
    (void)unused;
    constants_freeze(lua);
}

// The end of a run frees its garbage for nothing, so the collector's first cycle is put off.
static void settle_collector(Sandbox *sandbox) {
    lua_State *lua = sandbox->lua;
    lua_gc(lua, LUA_GCCOLLECT);
    size_t pause = USUAL_PAUSE + (size_t)100 * FREE_GARBAGE_BYTES / sandbox->meter.bytes;
    lua_gc(lua, LUA_GCSETPAUSE, (int)(pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE));
    lua_gc(lua, LUA_GCCOLLECT);
    lua_gc(lua, LUA_GCSETPAUSE, USUAL_PAUSE);
}

static bool load(Sandbox *sandbox, Error *err) {
    const SandboxDesc *desc = &sandbox->desc;
    Halt halt = {0};
    halt_allow_ms(&halt, sandbox_limits(sandbox)->work_ms);
    sandbox_begin(sandbox, &(SandboxRun){.halt = &halt});
    lua_State *lua = sandbox->lua = lua_newstate(meter_allocate, sandbox);
    if (!lua) {
        return error_no_memory(err);
    }
    *(Sandbox **)lua_getextraspace(lua) = sandbox;
    interpose_count_steps(lua);
    if (!sandbox_protect(sandbox, open_globals, NULL, err) ||
        !load_sources(sandbox, desc->scripts, desc->script_count, run_script, err) ||
        !load_sources(sandbox, desc->chunks, desc->chunk_count, add_chunk, err)) {
        return false;
    }
    if (!sandbox_protect(sandbox, freeze, NULL, err)) {
        return error_place(err, desc->script_count ? desc->scripts[desc->script_count - 1].pointer
                                                   : NULL);
    }
    settle_collector(sandbox);
    sandbox->saved_bytes = sandbox->meter.bytes;
    return (sandbox->meter.verdict != MEMORY_OVER_BUDGET && heap_save(&sandbox->heap)) ||
           error_no_memory(err);
}

Sandbox *sandbox_create(const SandboxDesc *desc, Error *err) {
    Sandbox *sandbox = mem_zeroed(1, sizeof(Sandbox) + desc->memo_size);
    if (!sandbox) {
        error_no_memory(err);
        return NULL;
    }
    sandbox->desc = *desc;
    if (!load(sandbox, err)) {
        sandbox_destroy(sandbox);
        return NULL;
    }
    return sandbox;
}

void sandbox_destroy(Sandbox *sandbox) {
    if (sandbox) {
        heap_free(&sandbox->heap); // That is all of the state, and it has no finalizers to run.
        mem_free(sandbox);
    }
}

void *sandbox_memo(Sandbox *sandbox) {
    return sandbox->memo;
}

// It walks the globals, because looking a name up could allocate, and so fail.
bool sandbox_defines(Sandbox *sandbox, const char *name) {
    lua_State *lua = sandbox->lua;
    bool is_defined = false;
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); !is_defined && lua_next(lua, -2); lua_pop(lua, 1)) {
        is_defined = lua_type(lua, -2) == LUA_TSTRING && lua_isfunction(lua, -1) &&
                     !lua_iscfunction(lua, -1) && strcmp(lua_tostring(lua, -2), name) == 0;
    }
    lua_settop(lua, 0);
    return is_defined;
}
