// The commonest things that scripts do, without the call of a C function, which costs Lua some 200
// instructions: reading and writing a number through a reference, one query, and the small
// functions of `math`.
//
// A shortcut gives what the call would have given. Anything unusual, and every error, it leaves to
// that call. Steps are counted by which way is taken, so no cache may decide that.
#include "core/lua/internal.h"

#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names.
void __real_luaT_callTMres(lua_State *lua, const LuaValue *metamethod, const LuaValue *self,
                           const LuaValue *key, LuaValue *result);
void __real_luaT_callTM(lua_State *lua, const LuaValue *metamethod, const LuaValue *self,
                        const LuaValue *key, const LuaValue *value);
LuaCall *__real_luaD_precall(lua_State *lua, LuaValue *function, int result_count);
const char *__real_luaT_objtypename(lua_State *lua, const LuaValue *value);

static bool is_number(const LuaValue *value) {
    return (value->tag & TAG_TYPE_MASK) == LUA_TNUMBER;
}

static double to_number(const LuaValue *value) {
    return value->tag == TAG_FLOAT ? value->number : (double)value->integer;
}

static LuaValue of_float(double number) {
    return (LuaValue){.number = number, .tag = TAG_FLOAT};
}

static LuaValue of_number(double number) {
    return sandbox_is_integer(number)
               ? (LuaValue){.integer = (lua_Integer)number, .tag = TAG_INTEGER}
               : of_float(number);
}

static LuaValue of_plain(Plain plain) {
    return plain.kind == PLAIN_NUMBER ? of_number(plain.number)
           : plain.kind == PLAIN_REFERENCE
               ? (LuaValue){.reference = plain.reference, .tag = TAG_REFERENCE}
           : plain.kind == PLAIN_BOOLEAN ? (LuaValue){.tag = plain.boolean ? TAG_TRUE : TAG_FALSE}
                                         : (LuaValue){0};
}

// References

static const char *to_name(const LuaValue *value) {
    bool is_name = value->tag == TAG_SHORT_STRING && value->object->marks & MARK_CONSTANT;
    return is_name ? ((const LuaString *)value->object)->text : NULL;
}

Plain sandbox_peek(lua_State *lua, int index) {
    const LuaThread *thread = (LuaThread *)lua;
    const LuaValue *value = thread->call->function + index;
    if (value >= thread->top) {
        return (Plain){.kind = PLAIN_NONE};
    }
    return value->tag == TAG_REFERENCE ? (Plain){PLAIN_REFERENCE, .reference = value->reference}
           : to_name(value)            ? (Plain){PLAIN_NAME, .name = to_name(value)}
                                       : (Plain){.kind = PLAIN_NONE};
}

// A metamethod in Lua counts its own instructions.
static void count_call(const LuaValue *metamethod) {
    enum { METAMETHOD_STEPS = 6 };
    if (running_sandbox && metamethod->tag == TAG_C_FUNCTION) {
        running_sandbox->meter.steps += METAMETHOD_STEPS;
    }
}

// Of the metamethods that come here, only __index has a string after its own value.
INTERPOSED void __wrap_luaT_callTMres(lua_State *lua, const LuaValue *metamethod,
                                      const LuaValue *self, const LuaValue *key, LuaValue *result) {
    if (self->tag == TAG_REFERENCE && to_name(key)) {
        const Sandbox *sandbox = sandbox_of(lua);
        Plain got = sandbox->references->get(sandbox->context, self->reference, to_name(key));
        if (got.kind != PLAIN_NONE) {
            value_assign(result, of_plain(got));
            return;
        }
    }
    count_call(metamethod);
    __real_luaT_callTMres(lua, metamethod, self, key, result);
}

INTERPOSED void __wrap_luaT_callTM(lua_State *lua, const LuaValue *metamethod, const LuaValue *self,
                                   const LuaValue *key, const LuaValue *value) {
    if (self->tag == TAG_REFERENCE && to_name(key) && is_number(value)) {
        const Sandbox *sandbox = sandbox_of(lua);
        if (sandbox->references->set(sandbox->context, self->reference, to_name(key),
                                     to_number(value))) {
            return;
        }
    }
    count_call(metamethod);
    __real_luaT_callTM(lua, metamethod, self, key, value);
}

// Lua's messages take __name only from a table's or a full userdata's metatable.
INTERPOSED const char *__wrap_luaT_objtypename(lua_State *lua, const LuaValue *value) {
    return value->tag == TAG_REFERENCE ? sandbox_of(lua)->references->name
                                       : __real_luaT_objtypename(lua, value);
}

// `math`

typedef enum MathShortcut { SIN, COS, ATAN, SQRT, ABS, FLOOR, MIN, MAX } MathShortcut;
static const char *const MATH_NAMES[MATH_SHORTCUTS] = {"sin", "cos",   "atan", "sqrt",
                                                       "abs", "floor", "min",  "max"};

void shortcuts_note_math(lua_State *lua) {
    for (int i = 0; i < MATH_SHORTCUTS; i++) {
        lua_getfield(lua, -1, MATH_NAMES[i]);
        sandbox_of(lua)->math[i] = lua_tocfunction(lua, -1);
        lua_pop(lua, 1);
    }
}

// For two of one variant, since an integer may be more exact than any float.
static bool is_less(const LuaValue *a, const LuaValue *b) {
    return a->tag == TAG_FLOAT ? a->number < b->number : a->integer < b->integer;
}

// `a` is a number, and so is `b` unless it is NULL. Nil if there is no shortcut for these.
static LuaValue compute(MathShortcut function, const LuaValue *a, const LuaValue *b) {
    double x = to_number(a);
    switch (function) {
    case SIN:
        return of_float(interposed_sin(x));
    case COS:
        return of_float(interposed_cos(x));
    case ATAN:
        return of_float(interposed_atan2(x, b ? to_number(b) : 1));
    case SQRT:
        return x >= 0 ? of_float(sqrt(x)) : (LuaValue){0};
    case ABS:
        return a->tag == TAG_FLOAT ? of_float(fabs(x))
               : fabs(x) < 0x1p53  ? of_number(fabs(x))
                                   : (LuaValue){0};
    case FLOOR:
        return fabs(x) < 0x1p53 ? of_number(floor(x)) : (LuaValue){0};
    case MIN:
    case MAX:
        return !b || a->tag != b->tag                              ? (LuaValue){0}
               : (function == MIN ? is_less(b, a) : is_less(a, b)) ? *b
                                                                   : *a;
    }
    return (LuaValue){0};
}

// The `count` arguments follow the function on the stack. Nil if there is no shortcut.
static LuaValue call_math(const Sandbox *sandbox, const LuaValue *function, ptrdiff_t count) {
    int which = 0;
    while (which < MATH_SHORTCUTS && sandbox->math[which] != function->function) {
        which++;
    }
    bool fits = which < MATH_SHORTCUTS && (count == 1 || count == 2) && is_number(&function[1]) &&
                is_number(&function[count]);
    return fits ? compute((MathShortcut)which, &function[1], count == 2 ? &function[2] : NULL)
                : (LuaValue){0};
}

// Calls

// The interpreter's every call. NULL tells it that a C function has run, and has left its result in
// its own place.
INTERPOSED LuaCall *__wrap_luaD_precall(lua_State *lua, LuaValue *function, int result_count) {
    const Sandbox *sandbox = running_sandbox;
    LuaThread *thread = (LuaThread *)lua;
    if (function->tag == TAG_C_FUNCTION && sandbox) {
        ptrdiff_t count = thread->top - function - 1;
        const SandboxShortcut *shortcut = &sandbox->desc.shortcut;
        LuaValue result = {0};
        if (function->function != shortcut->function &&
            (result_count == 1 || result_count == LUA_MULTRET)) {
            result = call_math(sandbox, function, count);
        } else if (result_count == 1 && count == 2 && function[1].tag == TAG_REFERENCE &&
                   to_name(&function[2])) {
            result = of_plain(
                shortcut->call(sandbox->context, function[1].reference, to_name(&function[2])));
        }
        if (result.tag != LUA_TNIL) {
            value_assign(function, result);
            thread->top = function + 1;
            return NULL;
        }
    }
    return __real_luaD_precall(lua, function, result_count);
}

// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
