// What the files of this folder share: one tick's or command's use of a sandbox.
// Whatever takes a lua_State may raise a Lua error, so all storage belongs to the Run.
#pragma once

#include "core/lua/values.h"
#include "core/sim/script/formula.h"
#include "core/sim/script/meanings.h"
#include "core/sim/script/program.h"
#include "core/sim/world/scene.h"

struct Program {
    SandboxPool *pool;
    const SandboxSource *chunks; // By a Named's `chunk`, less one.
    const bool *names_event;     // By chunk: whether its text has the word "event".
    const Formula *formulas;     // By chunk. Only those of views have terms.
    CommandRunner *obey;
};

// The kinds of userdata.
enum { LUA_OBJECT, LUA_JSON, LUA_WORLD_DATA, LUA_OBJECTS, LUA_TYPE_COUNT };

// Places in Lua's registry, well above those that luaL_ref hands out.
enum {
    REGISTRY_ROOTS = 1 << 20, // From a DataRoot's number to its value.
    REGISTRY_ROOT_NUMBERS,    // To that number, from an object or a key of the world's `data`.
    REGISTRY_WORLD_DATA,
    REGISTRY_OBJECTS,
    REGISTRY_PLAYERS,
};

typedef struct KnownName {
    const char *name;
    Atom atom; // 0 unless the document itself has it.
} KnownName;

// What a sandbox remembers of its names, from one run to the next. Sandboxes differ in this, so a
// miss must cost the same steps as a hit.
typedef struct NameCache {
    Meanings meanings;
    KnownName names[64];
} NameCache;

// An object's `data`, or a member of the world's, which a script has opened. Numbered from 1.
typedef struct DataRoot {
    Handle owner;
    const char *key; // For a member of the world's; else NULL.
    Atom packed;     // What the world had when it was opened.
    bool is_changed;
    bool is_closed; // It has been copied to the world, so its tables lead nowhere now.
} DataRoot;

typedef struct Run {
    World *world;
    Sandbox *sandbox; // NULL between runs.
    NameCache *memo;  // The sandbox's.
    bool is_read_only;
    // A view's `if` prints nothing, and may read an object that has just been destroyed.
    bool is_judging;
    uint32_t depth;      // Of calls into Lua.
    const char *pointer; // Of what last ran, for the errors that only show when `data` is copied.

    Dice dice;
    bool has_rolled;
    bool has_players; // REGISTRY_PLAYERS is up to date.

    ARRAY(DataRoot) roots;
    ARRAY(uint32_t) changed; // The numbers of the roots that are to be copied to the world.

    Arena opened;  // Lasts for the run.
    Arena scratch; // Lasts for one function that Lua calls.
    ARRAY(Atom) names;
    Handles found;
} Run;

// run.c

_Noreturn void run_refuse(lua_State *lua); // For the two below.

// Raises while the scripts load.
static inline Run *run_of(lua_State *lua) {
    Run *run = sandbox_context(lua);
    if (!run) {
        run_refuse(lua);
    }
    return run;
}

// Also raises in an `if` or a bound expression.
static inline Run *run_to_change(lua_State *lua) {
    Run *run = run_of(lua);
    if (run->is_read_only) {
        run_refuse(lua);
    }
    return run;
}

void run_need(lua_State *lua, bool has_memory); // Raises if memory has run out.
// Of a string at a positive index; 0 if the world has no such name.
Atom run_find_name(lua_State *lua, int index);
Atom run_recall_name(Run *run, const char *name); // The same of a PLAIN_NAME.
// Runs `work` in the world's sandbox. An error is placed at `pointer`, unless that is NULL.
bool run_enter(World *world, SandboxWork *work, void *argument, bool is_read_only,
               const char *pointer, Error *err);
Dice *run_dice(lua_State *lua);

// objects.c

extern const SandboxType OBJECT_TYPE;
void object_push(lua_State *lua, Handle handle);          // Nil if its `object` is NO_INDEX.
bool object_test(lua_State *lua, int index, Handle *out); // False for anything else.
Self object_check(lua_State *lua, int argument);          // A living one.
// Raises that the argument is not what was `expected`.
int object_refuse(lua_State *lua, int argument, const char *expected);
Value object_as_target(lua_State *lua, Self self); // In the run's `scratch`.
// Writes the value at `index`. With `only_changes`, one that the object has already is skipped.
void object_write(lua_State *lua, Self self, const Property *row, int index, bool only_changes);

// json.c

enum { JSON_BYTES_PER_STEP = 4 };

extern const SandboxType JSON_TYPE;
// `value` is borrowed for the run. It is a part of that DataRoot; or, with 0, a constant.
void json_push(lua_State *lua, const Value *value, uint32_t root);
void json_unpack_level(lua_State *lua, Value *value); // If it is packed: to the run's `opened`.
// Of a value that is about to be stored. Refuses at once, and so at the right line, what is plainly
// no JSON. Makes a whole number the integer that it will be in the next rule.
void json_admit(lua_State *lua, int index, const char *name);
// Copies the value at `index` to the run's `scratch`. Objects are refused, or else become ids.
Value json_from_lua(lua_State *lua, int index, const char *name, bool takes_objects);
// The same for value_pack alone, since parts of the copy may be VALUE_PACKED.
Value json_to_pack(lua_State *lua, int index, const char *name);

// data.c

extern const SandboxType WORLD_DATA_TYPE;
// These two are for the object at index 1.
void data_push_own(lua_State *lua, Handle owner);
void data_replace_own(lua_State *lua, Handle owner, int index);
// `number` is a DataRoot's. Raises if that may not change.
void data_note_change(lua_State *lua, uint32_t number);
void data_settle(lua_State *lua);

// globals.c

extern const SandboxType OBJECTS_TYPE;
void globals_prepare(lua_State *lua);
int global_get(lua_State *lua);

// functions.c

extern const luaL_Reg SCRIPT_FUNCTIONS[];
extern const SandboxShortcut NEAREST_SHORTCUT;
void command_give(lua_State *lua, const char *verb, Member *fields, uint32_t count);

// judge.c

// Sets the `formulas` of a program that has its `pool`.
bool judge_prepare(Program *program, Document *document, const Chunk *chunks, size_t count,
                   Error *err);

// calls.c

int call_after(lua_State *lua);
