// What the files of core/lua share. Nothing outside the folder includes this.
#pragma once

#include "core/lua/heap.h"
#include "core/lua/layout.h"
#include "core/lua/sandbox.h"

#include <string.h>

enum { SANDBOX_TYPES_MAX = 16, MATH_SHORTCUTS = 8 };

// The sandbox's own tables in Lua's registry.
typedef enum RegistrySlot {
    SLOT_CHUNKS,  // A list of functions.
    SLOT_NAMES,   // From each constant table to what errors call it.
    SLOT_CURSORS, // From a table that `next` is walking, to its sorted keys.
    SLOT_COUNT,
} RegistrySlot;

typedef enum MemoryVerdict {
    MEMORY_FINE,
    MEMORY_COLLECTING, // An allocation was refused so that Lua collects garbage and asks again.
    MEMORY_OVER_LIMIT,
    MEMORY_OVER_BUDGET,
} MemoryVerdict;

// What a run has spent.
typedef struct Meter {
    int64_t steps;
    int64_t checkpoint; // When `steps` reaches this, meter_check is due.
    int64_t step_limit;
    size_t bytes, byte_limit; // As Lua asked for them, so the same with any malloc.
    size_t grace; // What may yet be allocated past the limit before garbage is collected again.
    MemoryVerdict verdict;
    const Halt *halt;
} Meter;

struct Sandbox {
    void *context; // First, for sandbox_context.
    Meter meter;
    lua_State *lua;
    SandboxDesc desc;
    Heap heap;
    size_t saved_bytes;
    int slots[SLOT_COUNT];
    const LuaValue *chunks;            // The items of SLOT_CHUNKS, which never grows.
    int metatables[SANDBOX_TYPES_MAX]; // In the registry.
    const void *metatable_addresses[SANDBOX_TYPES_MAX];
    // The instruction that the hook is called for, if it changes a constant; else 0.
    uint32_t refused_store;
    const SandboxType *references;
    LuaValue reference_access[EVENT_NEWINDEX + 1]; // Their `index` and `newindex`.
    lua_CFunction math[MATH_SHORTCUTS];            // Lua's own.
    bool has_cursors;
    bool is_aborted; // `fault` is final, and every further instruction raises.
    Error fault;
    Error raised; // The latest of sandbox_raise, to find its code again when its text is caught.
    Sandbox *next_idle;
    size_t weight; // As its pool last counted it.
    max_align_t memo[];
};

// The sandbox whose sandbox_protect this thread is in, for code that is given no lua_State.
extern _Thread_local Sandbox *running_sandbox;

static inline Sandbox *sandbox_of(lua_State *lua) {
    return *(Sandbox **)lua_getextraspace(lua);
}

static inline void push_slot(lua_State *lua, RegistrySlot slot) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, sandbox_of(lua)->slots[slot]);
}

const Limits *sandbox_limits(const Sandbox *sandbox);
const SandboxType *sandbox_type_at(lua_State *lua, int index); // NULL unless a userdata of ours.

// meter.c
void meter_start(Sandbox *sandbox, const Halt *halt);
void *meter_allocate(void *owner, void *cell, size_t old_size, size_t size); // A lua_Alloc.
// The same where Lua would not collect garbage after a refusal: it collects first.
void *meter_allocate_buffer(void *owner, void *cell, size_t old_size, size_t size);
void meter_check(lua_State *lua); // Raises at a limit.
// Aborts the run, without raising, if memory was refused or the steps are spent.
void meter_settle(lua_State *lua);

// sandbox_charge for inner loops, where `steps` is small.
static inline void meter_spend(lua_State *lua, int64_t steps) {
    Meter *meter = &sandbox_of(lua)->meter;
    meter->steps += steps;
    if (meter->steps >= meter->checkpoint) {
        meter_check(lua);
    }
}

// faults.c
int fault_describe(lua_State *lua); // A message handler, which fills in the sandbox's `fault`.
void fault_abort(lua_State *lua, const Error *error); // sandbox_abort, but it does not raise.
_Noreturn void fault_unwind(lua_State *lua);          // Raises the fault that aborted the run.
_Noreturn void fault_raise(lua_State *lua, const char *format, ...) PRINTF_LIKE(2);
// Raises the syntax error on top of the stack, which lua_load left for the chunk `name`.
_Noreturn void fault_raise_syntax(lua_State *lua, const char *name);

// constants.c
void constants_freeze(lua_State *lua);
// Raises if the table at `index` is a constant. `key` is the index of what is written, or 0.
void constants_check_table(lua_State *lua, int index, int key);
void constants_check_metatable(lua_State *lua, int index);   // Refuses __gc and __mode.
void constants_refuse_store(lua_State *lua, uint32_t store); // In the hook, for that instruction.
// Is called in place of a __newindex that is a constant table.
int constants_refuse_forwarding(lua_State *lua);

// interpose.c
void interpose_count_steps(lua_State *lua);
double interposed_sin(double x);
double interposed_cos(double x);
double interposed_atan2(double y, double x);

// shortcuts.c
void shortcuts_note_math(lua_State *lua); // Which is on top of the stack.

// The library. Each takes the table that it changes on top of the stack, and leaves it there.
void library_open(lua_State *lua); // But this one makes all the globals.
void library_add_keys(lua_State *lua);
void library_add_tables(lua_State *lua);
void library_add_patterns(lua_State *lua);
// The iterators that have a position of their own.
int pairs_step(lua_State *lua);
int gmatch_step(lua_State *lua);
