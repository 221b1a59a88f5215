// Turns Lua's errors into Errors, with a file, a line and the calls that led there. Describing an
// error takes none of Lua's memory, which may be what has run out.
#include "core/base/text/utf8.h"
#include "core/lua/internal.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_MAX = 5, LEVELS_MAX = 32, CAUSE_BYTES = 220 };

// The innermost calls of functions that are written in Lua.
typedef struct Trace {
    lua_Debug frames[FRAMES_MAX];
    int count;
    bool has_more;
} Trace;

static void read_trace(lua_State *lua, Trace *trace) {
    trace->count = 0;
    trace->has_more = false;
    lua_Debug frame;
    for (int level = 0; level < LEVELS_MAX && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sln", &frame);
        if (frame.currentline < 0) {
            continue;
        }
        if (trace->count == FRAMES_MAX) {
            trace->has_more = true;
            return;
        }
        trace->frames[trace->count++] = frame;
    }
}

// A chunk's name is "@FILE", or "=POINTER" for text that stands in the document.
static void set_place(Error *error, const char *chunk_name, int line) {
    error->file = (FilePlace){.line = line, .is_lua = true};
    if (chunk_name[0] == '@') {
        snprintf(error->file.path, sizeof error->file.path, "%s", chunk_name + 1);
    }
}

// A script's own message may be any bytes.
static void set_cause(Error *error, const char *text) {
    size_t size = strlen(text), at = 0;
    while (at < size && at < CAUSE_BYTES) {
        size_t start = at;
        if (utf8_next(text, size, &at) < 0) {
            error->message[start] = '?';
        } else {
            memcpy(error->message + start, text + start, at - start);
        }
    }
    snprintf(error->message + at, sizeof error->message - at, "%s", at < size ? "..." : "");
}

// Whether the error's own pointer leads to this call's text: a chunk's, or a script's that is
// loading.
static bool is_pointed_at(const SandboxDesc *desc, const lua_Debug *frame) {
    bool is_found = frame->what[0] == 'm';
    for (size_t i = 0; !is_found && i < desc->chunk_count; i++) {
        is_found =
            desc->chunks[i].pointer && strcmp(desc->chunks[i].pointer, frame->source + 1) == 0;
    }
    return is_found;
}

static void add_trace(Error *error, const Trace *trace) {
    size_t size = strlen(error->message);
    for (int i = 0; i < trace->count; i++) {
        const lua_Debug *frame = &trace->frames[i];
        char call[160];
        size_t length =
            (size_t)snprintf(call, sizeof call, "%s %.40s%s%s:%d", i ? ", from" : " (in",
                             frame->name ? frame->name : "", frame->name ? " at " : "",
                             frame->short_src, frame->currentline);
        if (size + length + sizeof ", ...)" > sizeof error->message) {
            break;
        }
        for (size_t valid; (valid = utf8_valid_size(call, length)) < length;) {
            call[valid] = '?'; // Lua cuts long names anywhere.
        }
        memcpy(error->message + size, call, length);
        size += length;
    }
    if (trace->count) {
        snprintf(error->message + size, sizeof error->message - size, "%s)",
                 trace->has_more ? ", ..." : "");
    }
}

// Lua puts "NAME:LINE: " before a message. That is the place, if it is one of the trace's.
static void describe(lua_State *lua, const Error *kind, const char *text) {
    Trace trace;
    read_trace(lua, &trace);
    Error error = {.code = kind->code, .limit = kind->limit};
    for (int i = 0; i < trace.count; i++) {
        const lua_Debug *frame = &trace.frames[i];
        char prefix[LUA_IDSIZE + 16];
        size_t length = (size_t)snprintf(prefix, sizeof prefix, "%s:%d: ", frame->short_src,
                                         frame->currentline);
        bool is_named = strncmp(text, prefix, length) == 0;
        if (is_named || i == 0) {
            set_place(&error, frame->source, frame->currentline);
        }
        if (is_named) {
            text += length;
            break;
        }
    }
    set_cause(&error, text);
    if (trace.count != 1 || !is_pointed_at(&sandbox_of(lua)->desc, &trace.frames[0])) {
        add_trace(&error, &trace);
    }
    sandbox_of(lua)->fault = error;
}

int fault_describe(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->is_aborted) {
        return 1;
    }
    char other[64];
    const char *text = other;
    if (lua_isstring(lua, 1)) {
        text = lua_tostring(lua, 1);
    } else {
        snprintf(other, sizeof other, "error was called with a %s value", luaL_typename(lua, 1));
    }
    bool is_ours = sandbox->raised.code && strcmp(text, sandbox->raised.message) == 0;
    describe(lua, is_ours ? &sandbox->raised : &(Error){.code = ERROR_VALUE}, text);
    return 1;
}

void fault_abort(lua_State *lua, const Error *error) {
    Sandbox *sandbox = sandbox_of(lua);
    if (!sandbox->is_aborted) {
        describe(lua, error, error_text(error).text);
        sandbox->is_aborted = true;
        sandbox->meter.checkpoint = 0;
    }
}

static _Noreturn void raise_top(lua_State *lua) {
    lua_error(lua);
    abort();
}

void fault_unwind(lua_State *lua) {
    lua_pushnil(lua);
    raise_top(lua);
}

void sandbox_abort(lua_State *lua, const Error *error) {
    fault_abort(lua, error);
    fault_unwind(lua);
}

void sandbox_raise(lua_State *lua, const Error *error) {
    if (error->code == ERROR_LIMIT || error->code == ERROR_MEMORY ||
        error->code == ERROR_CANCELLED) {
        sandbox_abort(lua, error);
    }
    Error *raised = &sandbox_of(lua)->raised;
    error_set(raised, error->code, "%s", error_text(error).text);
    lua_pushstring(lua, raised->message);
    raise_top(lua);
}

void fault_raise(lua_State *lua, const char *format, ...) {
    Error error = {0};
    va_list arguments;
    va_start(arguments, format);
    error_vset(&error, ERROR_VALUE, format, arguments);
    va_end(arguments);
    sandbox_raise(lua, &error);
}

void fault_raise_syntax(lua_State *lua, const char *name) {
    Sandbox *sandbox = sandbox_of(lua);
    meter_check(lua);
    const char *text = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "it is nested too deeply";
    Error error = {.code = ERROR_VALUE};
    set_place(&error, name, 0);
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        char *end;
        long line = strtol(colon + 1, &end, 10);
        if (line > 0 && end[0] == ':' && end[1] == ' ') {
            error.file.line = (int)line;
            text = end + 2;
            break;
        }
    }
    set_cause(&error, text);
    sandbox->fault = error;
    sandbox->is_aborted = true;
    fault_unwind(lua);
}
