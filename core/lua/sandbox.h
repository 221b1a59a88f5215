// A sandbox is a Lua state that has run a document's scripts and then frozen all that they made.
// It keeps nothing from one run to the next: sandbox_end puts back, byte for byte, the heap that
// sandbox_create left. So any sandbox of a document gives the same results, and hits the same
// limits, whatever it ran before.
//
//     Sandbox *sandbox = sandbox_take(pool, err);
//     sandbox_begin(sandbox, &(SandboxRun){.context = world});
//     ok = sandbox_protect(sandbox, call_a_rule, rule, err);       // As often as needed.
//     steps = sandbox_end(sandbox);
//     sandbox_give_back(pool, sandbox);
//
// One thread at a time may use a sandbox. Whatever takes a lua_State may raise a Lua error, which
// unwinds by longjmp: hold nothing that must be freed across such a call.
#pragma once

#include "core/base/halt.h"
#include "core/base/limits.h"
#include "core/lua/dice.h"

#include <lauxlib.h>
#include <lua.h>
#include <math.h>

typedef struct Sandbox Sandbox;

typedef struct SandboxSource {
    const char *text;
    size_t size;
    const char *file;    // For errors; NULL for text that stands in the document.
    const char *pointer; // For errors while loading; may be NULL.
    // Only for chunks:
    const char *parameters; // Such as "a, b, event".
    bool is_expression;     // The chunk returns its value. If not, it is statements.
} SandboxSource;

// A value that passes between Lua and C without the stack.
typedef struct Plain {
    enum { PLAIN_NONE, PLAIN_BOOLEAN, PLAIN_NUMBER, PLAIN_REFERENCE, PLAIN_NAME } kind;
    union {
        bool boolean;
        double number;
        // A light userdata: it takes no memory, and equals any other with the same bits.
        uint64_t reference;
        // A short string without NULs that the loaded scripts hold, as they do every name in their
        // text. While the sandbox lasts, this address has this text.
        const char *name;
    };
} Plain;

// A kind of userdata, or of reference. Any function may be NULL. The userdata is at index 1 in each
// lua_CFunction.
typedef struct SandboxType {
    const char *name; // As in "attempt to call a NAME value".
    lua_CFunction index, newindex, length;
    lua_CFunction text; // Returns what `tostring` gives. The default is `name`.
    // Returns a new list of the keys, in any order. `pairs` and `next` read them through `index`.
    lua_CFunction keys;
    // Ranks it among the keys of a table, after numbers and strings. If NULL, `pairs` refuses it.
    uint64_t (*order)(const void *userdata);
    bool is_table; // `type` says "table", and rawget, rawset and rawlen use the functions above.
    // The one type that has these is that of all references. They are tried before `index` and
    // `newindex`, if the key is a name and the value a number. They cannot raise, and decline by
    // PLAIN_NONE or false. `get` gives no PLAIN_NAME.
    Plain (*get)(void *context, uint64_t reference, const char *name);
    bool (*set)(void *context, uint64_t reference, const char *name, double number);
} SandboxType;

// Another way to the first result of `function`, when its arguments are a reference and a name. It
// cannot raise, and declines as a type's `get` does.
typedef struct SandboxShortcut {
    lua_CFunction function;
    Plain (*call)(void *context, uint64_t reference, const char *name);
} SandboxShortcut;

// All of it is borrowed, and must outlive the sandboxes.
typedef struct SandboxDesc {
    const SandboxSource *scripts; // Run once, in order, with a NULL context.
    size_t script_count;
    const SandboxSource *chunks; // Only compiled.
    size_t chunk_count;
    const SandboxType *types;
    size_t type_count;
    const luaL_Reg *functions; // Globals; ends at the row with no name.
    SandboxShortcut shortcut;  // For one of them; or zero.
    lua_CFunction global;      // Gives a global that is not defined, whose name is at index 2.
    // Runs before the scripts. What it puts in the registry is there, unfrozen, in every run.
    void (*prepare)(lua_State *lua);
    Dice *(*dice)(lua_State *lua); // The dice that math.random is about to roll. May raise.
    const Limits *limits;          // NULL for the defaults.
    size_t memo_size;
} SandboxDesc;

Sandbox *sandbox_create(const SandboxDesc *desc, Error *err); // NULL on failure.
void sandbox_destroy(Sandbox *sandbox);                       // Accepts NULL.
// Whether the scripts defined a global function of that name. Only outside a run.
bool sandbox_defines(Sandbox *sandbox, const char *name);
// Its `memo_size` bytes, at first zero, which outlast runs: for caches of what a name means.
void *sandbox_memo(Sandbox *sandbox);

// The idle sandboxes of one document. Any thread may use a pool.
typedef struct SandboxPool SandboxPool;
// Copies `desc` itself, and makes the first sandbox, so mistakes in the sources are found here.
SandboxPool *sandbox_pool_create(const SandboxDesc *desc, Error *err);
void sandbox_pool_destroy(SandboxPool *pool);  // Accepts NULL. All must have been given back.
size_t sandbox_pool_weight(SandboxPool *pool); // The bytes that its sandboxes hold between runs.
Sandbox *sandbox_take(SandboxPool *pool, Error *err); // Makes another if none is idle.
void sandbox_give_back(SandboxPool *pool, Sandbox *sandbox);

typedef struct SandboxRun {
    void *context;
    const Halt *halt; // May be NULL.
} SandboxRun;

// A run costs a copy of the loaded heap, about a microsecond, so let one span many calls. What is
// put in the registry or on the stack lasts until the run ends, and no longer.
void sandbox_begin(Sandbox *sandbox, const SandboxRun *run);
int64_t sandbox_end(Sandbox *sandbox); // Returns the steps spent.

// The steps spent so far, for code that cannot raise to add to. The next instruction sees them.
int64_t *sandbox_steps(Sandbox *sandbox);

// Calls `work` with an empty stack, and catches what it raises. The error has the file, the line
// and the calls that led there, but no pointer. After a limit or sandbox_abort, all further work
// of the run fails likewise. Calls may nest.
typedef void SandboxWork(lua_State *lua, void *argument);
bool sandbox_protect(Sandbox *sandbox, SandboxWork *work, void *argument, Error *err);

// The rest is for `work`, and for functions that Lua calls.

static inline void *sandbox_context(lua_State *lua) { // NULL while the scripts load.
    return **(void ***)lua_getextraspace(lua);
}

void sandbox_push_chunk(lua_State *lua, size_t index); // To be called with lua_call.
// Pushes a global function, be it the scripts' or one of the library. If there is none, pushes
// nothing.
bool sandbox_push_function(lua_State *lua, const char *name);

// Pushes a userdata of `desc->types[type]`, and returns its bytes, which are not cleared.
void *sandbox_new(lua_State *lua, size_t type, size_t size, int user_values);
void *sandbox_test(lua_State *lua, int index, size_t type); // NULL if it is anything else.
// The reference or name at a positive index; for anything else, PLAIN_NONE.
Plain sandbox_peek(lua_State *lua, int index);

// Whether Lua gets it as an integer.
static inline bool sandbox_is_integer(double number) {
    return fabs(number) <= 0x1p53 && (double)(lua_Integer)number == number;
}

void sandbox_charge(lua_State *lua, int64_t steps); // For work in C. A step is about 10 ns.
// Raises `error` with its code and limit, placed at the line that is running. `pcall` catches it
// unless it is ERROR_LIMIT, ERROR_MEMORY or ERROR_CANCELLED. luaL_error gives an ERROR_VALUE.
_Noreturn void sandbox_raise(lua_State *lua, const Error *error);
_Noreturn void sandbox_abort(lua_State *lua, const Error *error); // `pcall` never catches it.

// Pushes a list of the keys of a table, or of a userdata with `keys`, in the order of `pairs`.
// Returns how many there are.
lua_Integer sandbox_push_keys(lua_State *lua, int index);
// Pushes and returns what `tostring` gives, which never has an address.
const char *sandbox_push_text(lua_State *lua, int index, size_t *size);
