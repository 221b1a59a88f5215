// Where Lua has no hook for what the sandbox needs, the linker provides one.
//
// CMakeLists.txt has two lists. Calls between Lua's own files reach the __wrap_ functions, and
// Lua's calls of the C library reach the interposed_ ones.
#include "core/base/maths.h"
#include "core/lua/internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names.

enum { SHORT_STRING_MAX = 40, CALL_DEPTH_MAX = 20000 };

int __real_luaG_traceexec(lua_State *lua, const uint32_t *instruction);
lua_Alloc __real_lua_getallocf(lua_State *lua, void **data);
void __real_luaS_init(lua_State *lua);
void *__real_luaS_new(lua_State *lua, const char *text);
void *__real_luaS_newlstr(lua_State *lua, const char *text, size_t size);
unsigned luaH_realasize(const LuaTable *table);
int __real_luaH_next(lua_State *lua, LuaTable *table, LuaValue *key);
void __real_luaH_finishset(lua_State *lua, LuaTable *table, void *key, void *slot, void *value);
void __real_luaH_set(lua_State *lua, LuaTable *table, void *key, void *value);
void __real_luaH_setint(lua_State *lua, LuaTable *table, lua_Integer key, void *value);
const LuaValue *luaH_getint(void *table, lua_Integer key);
const LuaValue *__real_luaT_gettm(void *metatable, int event, void *name);
const LuaValue *__real_luaT_gettmbyobj(lua_State *lua, const LuaValue *value, int event);
void __real_luaT_getvarargs(lua_State *lua, void *call, void *where, int wanted);
void *__real_luaE_extendCI(lua_State *lua);
_Noreturn void luaG_runerror(lua_State *lua, const char *format, ...);
size_t __real_luaO_str2num(const char *text, LuaValue *out);
_Noreturn void __real_luaD_throw(lua_State *lua, int status);
const char *__real_luaL_tolstring(lua_State *lua, int index, size_t *size);

// For work inside one instruction. The next instruction sees whether it was too much.
static void add_steps(size_t steps) {
    if (running_sandbox) {
        running_sandbox->meter.steps += (int64_t)steps;
    }
}

// Steps

static void on_instruction(lua_State *lua, lua_Debug *frame) {
    (void)frame;
    meter_spend(lua, 0);
    if (sandbox_of(lua)->refused_store) {
        constants_refuse_store(lua, sandbox_of(lua)->refused_store);
    }
}

void interpose_count_steps(lua_State *lua) {
    lua_sethook(lua, on_instruction, LUA_MASKCOUNT, 1);
}

static const bool IS_STORE[OPCODE_COUNT] = {[OP_SETUPVAL] = true,
                                            [OP_SETTABUP] = true,
                                            [OP_SETTABLE] = true,
                                            [OP_SETI] = true,
                                            [OP_SETFIELD] = true};

static bool changes_constant(const LuaValue *function, uint32_t store) {
    const LuaClosure *closure = (const LuaClosure *)function->object;
    return opcode_of(store) == OP_SETUPVAL
               ? closure->upvalues[operand_b(store)]->marks & MARK_CONSTANT
               : is_constant_table(store_table(function, store));
}

// Only the few instructions that need on_instruction go on to Lua's machinery for hooks.
__attribute__((noinline)) static int look_closer(lua_State *lua, const uint32_t *instruction) {
    Sandbox *sandbox = running_sandbox;
    bool is_refused = IS_STORE[opcode_of(*instruction)] &&
                      changes_constant(((LuaThread *)lua)->call->function, *instruction);
    if (sandbox->meter.steps < sandbox->meter.checkpoint && !is_refused) {
        return 1;
    }
    sandbox->refused_store = is_refused ? *instruction : 0;
    return __real_luaG_traceexec(lua, instruction);
}

// The interpreter calls this before every instruction, since a hook is set.
INTERPOSED int __wrap_luaG_traceexec(lua_State *lua, const uint32_t *instruction) {
    Sandbox *sandbox = running_sandbox;
    if (!sandbox) { // A plain Lua state, which the tests compare with.
        return __real_luaG_traceexec(lua, instruction);
    }
    bool is_plain =
        ++sandbox->meter.steps < sandbox->meter.checkpoint && !IS_STORE[opcode_of(*instruction)];
    return is_plain ? 1 : look_closer(lua, instruction);
}

INTERPOSED void __wrap_luaT_getvarargs(lua_State *lua, void *call, void *where, int wanted) {
    __real_luaT_getvarargs(lua, call, where, wanted);
    if (wanted == LUA_MULTRET) {
        add_steps((size_t)lua_gettop(lua) / 4);
    }
}

INTERPOSED size_t __wrap_luaO_str2num(const char *text, LuaValue *out) {
    add_steps(8 + strlen(text) / 4);
    return __real_luaO_str2num(text, out);
}

INTERPOSED int interposed_memcmp(const void *a, const void *b, size_t size) {
    if (size >= 1024) {
        add_steps(size / 128);
    }
    return memcmp(a, b, size);
}

// Lua calls no message handler when memory is refused, so this is the last sight of the line.
INTERPOSED _Noreturn void __wrap_luaD_throw(lua_State *lua, int status) {
    if (status == LUA_ERRMEM && running_sandbox && running_sandbox->lua == lua) {
        meter_settle(lua);
    }
    __real_luaD_throw(lua, status);
}

// Lua calls this when calls nest deeper than before. Its own limit lies beyond --max-script-mb, and
// a stack that cannot grow leaves no trace of the line.
INTERPOSED void *__wrap_luaE_extendCI(lua_State *lua) {
    void *call = __real_luaE_extendCI(lua);
    if (running_sandbox && ((LuaThread *)lua)->call_count == CALL_DEPTH_MAX) {
        luaG_runerror(lua, "stack overflow: calls are nested %d deep", CALL_DEPTH_MAX);
    }
    return call;
}

// A luaL_Buffer calls the allocator itself, and gives up without collecting garbage.
INTERPOSED lua_Alloc __wrap_lua_getallocf(lua_State *lua, void **data) {
    lua_Alloc allocate = __real_lua_getallocf(lua, data);
    return allocate == meter_allocate ? meter_allocate_buffer : allocate;
}

// Lua's upkeep of tables and strings

enum {
    // A smaller table's upkeep is free, since its size may hang on addresses.
    COUNTED_SLOTS_MIN = 64,
    SCANNED_SLOTS_PER_STEP = 2,
    MOVED_NODE_STEPS = 2,
    INTERN_STEPS = 16,
};

// A pass over all slots of a table, the empty ones too, which also spends `node_steps` on each
// node.
static void count_pass(const LuaTable *table, size_t node_steps) {
    size_t nodes = (size_t)1 << table->log2_nodes, slots = nodes + luaH_realasize(table);
    if (slots >= COUNTED_SLOTS_MIN) {
        add_steps(slots / SCANNED_SLOTS_PER_STEP + nodes * node_steps);
    }
}

// A rehash leaves a table with new nodes. One whose keys come and go may need it for each new key.
static void count_rehash(const LuaTable *table, const void *nodes_before) {
    if (table->nodes != nodes_before) {
        count_pass(table, MOVED_NODE_STEPS);
    }
}

INTERPOSED void __wrap_luaH_finishset(lua_State *lua, LuaTable *table, void *key, void *slot,
                                      void *value) {
    const void *nodes = table->nodes;
    __real_luaH_finishset(lua, table, key, slot, value);
    count_rehash(table, nodes);
}

INTERPOSED void __wrap_luaH_set(lua_State *lua, LuaTable *table, void *key, void *value) {
    const void *nodes = table->nodes;
    __real_luaH_set(lua, table, key, value);
    count_rehash(table, nodes);
}

INTERPOSED void __wrap_luaH_setint(lua_State *lua, LuaTable *table, lua_Integer key, void *value) {
    const void *nodes = table->nodes;
    __real_luaH_setint(lua, table, key, value);
    count_rehash(table, nodes);
}

// A walk pays at its start, since a table keeps its slots when it is emptied.
INTERPOSED int __wrap_luaH_next(lua_State *lua, LuaTable *table, LuaValue *key) {
    if ((key->tag & TAG_TYPE_MASK) == LUA_TNIL) {
        count_pass(table, 0);
    }
    return __real_luaH_next(lua, table, key);
}

// A short string is looked up among all others. Whether it is found hangs on the collector's
// timing, so it costs the same either way.
INTERPOSED void *__wrap_luaS_newlstr(lua_State *lua, const char *text, size_t size) {
    add_steps(INTERN_STEPS);
    return __real_luaS_newlstr(lua, text, size);
}

// Tables and strings

// Lua seeds its hash of strings from the clock and from addresses. The hash decides when a table
// grows, and so how much memory a script needs.
INTERPOSED void __wrap_luaS_init(lua_State *lua) {
    LuaGlobals *globals = ((LuaThread *)lua)->globals;
    if (globals->allocate != __real_lua_getallocf(lua, NULL)) {
        abort(); // This is not the Lua that layout.h describes.
    }
    globals->seed = 0x9E3779B9;
    __real_luaS_init(lua);
}

// Lua caches C strings by their addresses, and a miss makes another copy of a long one.
INTERPOSED void *__wrap_luaS_new(lua_State *lua, const char *text) {
    size_t size = strlen(text);
    return size > SHORT_STRING_MAX ? __real_luaS_newlstr(lua, text, size)
                                   : __real_luaS_new(lua, text);
}

static bool has_item(void *table, lua_Unsigned key) {
    return key <= LUA_MAXINTEGER &&
           (luaH_getint(table, (lua_Integer)key)->tag & TAG_TYPE_MASK) != LUA_TNIL;
}

// `#`. Which border Lua finds in a table with holes hangs on how the table grew. The one that this
// finds hangs only on what is in it.
INTERPOSED lua_Unsigned __wrap_luaH_getn(void *table) {
    lua_Unsigned present = 0, absent = 1;
    while (has_item(table, absent)) {
        present = absent;
        absent *= 2;
    }
    if (present) {
        add_steps((size_t)(64 - __builtin_clzll(present)) / 2);
    }
    while (absent - present > 1) {
        lua_Unsigned middle = present + (absent - present) / 2;
        *(has_item(table, middle) ? &present : &absent) = middle;
    }
    return present;
}

// A __newindex that is a table gets the write, without any instruction that names that table.
static const LuaValue *spare_constants(int event, const LuaValue *metamethod) {
    static const LuaValue REFUSAL = {.function = constants_refuse_forwarding,
                                     .tag = TAG_C_FUNCTION};
    return event == EVENT_NEWINDEX && metamethod && is_constant_table(metamethod) ? &REFUSAL
                                                                                  : metamethod;
}

// No table is weak, even if __mode is put in its metatable after setmetatable has looked. One
// instruction may follow 2,000 links of __index or __newindex, so each is a step.
INTERPOSED const LuaValue *__wrap_luaT_gettm(void *metatable, int event, void *name) {
    add_steps(event <= EVENT_NEWINDEX);
    return event == EVENT_MODE ? NULL
                               : spare_constants(event, __real_luaT_gettm(metatable, event, name));
}

// The same for what is no table. Those of references are known without a search.
INTERPOSED const LuaValue *__wrap_luaT_gettmbyobj(lua_State *lua, const LuaValue *value,
                                                  int event) {
    if (value->tag == TAG_REFERENCE && event <= EVENT_NEWINDEX) {
        return &sandbox_of(lua)->reference_access[event];
    }
    return spare_constants(event, __real_luaT_gettmbyobj(lua, value, event));
}

// `<` on strings goes by their bytes in any locale.
INTERPOSED int interposed_strcoll(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same]) {
        same++;
    }
    add_steps(1 + same / 8);
    return (uint8_t)a[same] - (uint8_t)b[same];
}

// Text

const char *sandbox_push_text(lua_State *lua, int index, size_t *size) {
    int type = lua_type(lua, index);
    if (type != LUA_TLIGHTUSERDATA && type < LUA_TTABLE) {
        return __real_luaL_tolstring(lua, index, size);
    }
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        return __real_luaL_tolstring(lua, index, size);
    }
    const SandboxType *ours = sandbox_type_at(lua, index);
    lua_pushstring(lua, ours ? ours->name : lua_typename(lua, type));
    return lua_tolstring(lua, -1, size);
}

INTERPOSED const char *__wrap_luaL_tolstring(lua_State *lua, int index, size_t *size) {
    return sandbox_push_text(lua, index, size);
}

// Lua prints one value at a time. The sign of a NaN differs between processors, so it is dropped.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static int print_value(char *out, size_t room, const char *format, va_list arguments) {
    int size;
    if (format[0] == '%' && strchr("aAeEfFgG", format[strlen(format) - 1])) {
        double number = va_arg(arguments, double);
        size = snprintf(out, room, format, isnan(number) ? fabs(number) : number);
        add_steps(40 + 2 * (size_t)size);
    } else {
        size = vsnprintf(out, room, format, arguments);
        add_steps(12);
    }
    return size;
}

INTERPOSED int interposed_snprintf(char *out, size_t room, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = print_value(out, room, format, arguments);
    va_end(arguments);
    return size;
}

// What _FORTIFY_SOURCE makes of snprintf.
INTERPOSED int interposed___snprintf_chk(char *out, size_t room, int flag, size_t known_room,
                                         const char *format, ...) {
    (void)flag;
    va_list arguments;
    va_start(arguments, format);
    int size = print_value(out, room < known_room ? room : known_room, format, arguments);
    va_end(arguments);
    return size;
}

// Arithmetic: `math`, and `^` both at run time and where the compiler folds constants.

enum { FUNCTION_STEPS = 4 };

static double charged(double result) {
    add_steps(FUNCTION_STEPS);
    return result;
}

INTERPOSED double interposed_pow(double base, double exponent) {
    return charged(maths_pow(base, exponent));
}

// A script that takes one of the two mostly takes the other next.
static SineCosine sincos_of(double x) {
    static _Thread_local double angle = NAN;
    static _Thread_local SineCosine both;
    if (x != angle || x == 0) { // The two zeros have different sines.
        angle = x;
        both = maths_sincos(x);
    }
    return both;
}

INTERPOSED double interposed_sin(double x) {
    return charged(sincos_of(x).sine);
}

INTERPOSED double interposed_cos(double x) {
    return charged(sincos_of(x).cosine);
}

INTERPOSED double interposed_tan(double x) {
    SineCosine both = maths_sincos(x);
    return charged(both.sine / both.cosine);
}

INTERPOSED double interposed_asin(double x) {
    return charged(maths_atan2(x, sqrt((1 - x) * (1 + x))));
}

INTERPOSED double interposed_acos(double x) {
    return charged(maths_atan2(sqrt((1 - x) * (1 + x)), x));
}

INTERPOSED double interposed_atan2(double y, double x) {
    return charged(maths_atan2(y, x));
}

INTERPOSED double interposed_exp(double x) {
    return charged(maths_exp(x));
}

INTERPOSED double interposed_log(double x) {
    return charged(maths_log(x));
}

// Exact at the base's powers, where people take its floor to count digits.
static double logarithm(double x, double base) {
    double result = maths_log(x) / maths_log(base), whole = floor(result + 0.5);
    return charged(isfinite(whole) && maths_pow(base, whole) == x ? whole : result);
}

INTERPOSED double interposed_log2(double x) {
    return logarithm(x, 2);
}

INTERPOSED double interposed_log10(double x) {
    return logarithm(x, 10);
}

// Exact everywhere, but it takes a turn for each bit between the two exponents.
INTERPOSED double interposed_fmod(double x, double y) {
    if (isnormal(x) && isfinite(y) && y != 0 && fabs(x) > fabs(y)) {
        add_steps((size_t)(ilogb(x) - ilogb(y)) / 4);
    }
    return fmod(x, y);
}

// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
