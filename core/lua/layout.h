// How Lua 5.4 lays out its values and objects, as far as the sandbox looks at them. Debian ships no
// header for this. Each struct is the beginning of the one of Lua's that its comment names, and
// tests/core/lua checks the effect of every use.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

_Static_assert(LUA_VERSION_NUM == 504, "these are the insides of Lua 5.4 only");

// For a function that the linker puts in the place of one of Lua's: CMakeLists.txt lists them.
// Link-time optimisation must keep it, though it sees no call of it.
#define INTERPOSED __attribute__((used))

// A value's tag is its type, a variant, and a bit for what the collector manages.
enum {
    TAG_TYPE_MASK = 0x0F,
    TAG_VARIANT = 0x10,
    TAG_COLLECTED = 0x40,
    TAG_FALSE = LUA_TBOOLEAN,
    TAG_TRUE = LUA_TBOOLEAN | TAG_VARIANT,
    TAG_REFERENCE = LUA_TLIGHTUSERDATA,
    TAG_INTEGER = LUA_TNUMBER,
    TAG_FLOAT = LUA_TNUMBER | TAG_VARIANT,
    TAG_SHORT_STRING = LUA_TSTRING | TAG_COLLECTED,
    TAG_TABLE = LUA_TTABLE | TAG_COLLECTED,
    TAG_C_FUNCTION = LUA_TFUNCTION | TAG_VARIANT,
};

enum { EVENT_INDEX, EVENT_NEWINDEX, EVENT_GC, EVENT_MODE }; // Of metamethods.

// The collector leaves this bit of `marks` alone. The sandbox sets it on all that loading has made.
enum { MARK_CONSTANT = 0x80 };

#define LUA_HEADER          \
    struct LuaObject *next; \
    uint8_t type, marks

// GCObject. `next` leads to all that were made before it.
typedef struct LuaObject {
    LUA_HEADER;
} LuaObject;

// TValue, which is also a place on the stack.
typedef struct LuaValue {
    union {
        LuaObject *object;
        uint64_t reference;
        lua_CFunction function;
        lua_Integer integer;
        double number;
    };
    uint8_t tag;
} LuaValue;

// Table.
typedef struct LuaTable {
    LUA_HEADER;
    uint8_t flags, log2_nodes;
    unsigned array_limit;
    void *array, *nodes;
} LuaTable;

// TString.
typedef struct LuaString {
    LUA_HEADER;
    uint8_t reserved, size;
    unsigned hash;
    void *same_hash;
    char text[];
} LuaString;

// UpVal.
typedef struct LuaUpvalue {
    LUA_HEADER;
    LuaValue *value;
} LuaUpvalue;

// Proto.
typedef struct LuaCode {
    LUA_HEADER;
    uint8_t frame[3];
    int sizes[7], lines[2];
    const LuaValue *literals;
} LuaCode;

// LClosure.
typedef struct LuaClosure {
    LUA_HEADER;
    void *gray;
    const LuaCode *code;
    LuaUpvalue *upvalues[];
} LuaClosure;

// CallInfo. The function's registers follow it on the stack.
typedef struct LuaCall {
    LuaValue *function;
} LuaCall;

// global_State.
typedef struct LuaGlobals {
    lua_Alloc allocate;
    void *allocator_data;
    size_t collector[4], strings[2];
    LuaValue registry, nil;
    unsigned seed;
} LuaGlobals;

// lua_State.
typedef struct LuaThread {
    LUA_HEADER;
    uint8_t status, allows_hook;
    unsigned short call_count;
    LuaValue *top;
    LuaGlobals *globals;
    LuaCall *call;
} LuaThread;

static inline bool is_constant_table(const LuaValue *value) {
    return value->tag == TAG_TABLE && value->object->marks & MARK_CONSTANT;
}

// Only these two members: the bytes after the tag have other uses on the stack and in tables.
static inline void value_assign(LuaValue *to, LuaValue from) {
    to->reference = from.reference;
    to->tag = from.tag;
}

// Instructions.

enum { OP_SETUPVAL = 10, OP_SETTABUP = 15, OP_SETTABLE, OP_SETI, OP_SETFIELD, OPCODE_COUNT = 128 };

static inline unsigned opcode_of(uint32_t instruction) {
    return instruction % OPCODE_COUNT;
}

static inline uint8_t operand_a(uint32_t instruction) {
    return (uint8_t)(instruction >> 7);
}

static inline uint8_t operand_b(uint32_t instruction) {
    return (uint8_t)(instruction >> 16);
}

// The table that an instruction from OP_SETTABUP to OP_SETFIELD writes to, in a call of `function`.
static inline const LuaValue *store_table(const LuaValue *function, uint32_t store) {
    return opcode_of(store) == OP_SETTABUP
               ? ((const LuaClosure *)function->object)->upvalues[operand_a(store)]->value
               : &function[1 + operand_a(store)];
}
