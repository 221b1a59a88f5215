// string.find, match, gmatch and gsub. Lua's own can backtrack for hours inside one instruction.
#include "core/lua/internal.h"
#include "core/lua/matcher.h"

enum { CALL_STEPS = 8, BYTES_PER_STEP = 16 };

static void start_matcher(Matcher *matcher, lua_State *lua, int subject, int pattern) {
    size_t size;
    matcher->lua = lua;
    matcher->subject = luaL_checklstring(lua, subject, &size);
    matcher->subject_end = matcher->subject + size;
    matcher->pattern = luaL_checklstring(lua, pattern, &size);
    matcher->pattern_end = matcher->pattern + size;
    meter_spend(lua, CALL_STEPS);
}

static bool take_anchor(Matcher *matcher) {
    bool is_anchored = *matcher->pattern == '^';
    matcher->pattern += is_anchored;
    return is_anchored;
}

// The offset that the third argument names. It may lie past the end.
static lua_Integer first_offset(const Matcher *matcher) {
    lua_Integer place = luaL_optinteger(matcher->lua, 3, 1);
    lua_Integer size = matcher->subject_end - matcher->subject;
    if (place >= 0) {
        return place ? place - 1 : 0;
    }
    return place < -size ? 0 : size + place;
}

// A pattern without captures has the whole match as its first.
static void push_capture(const Matcher *matcher, int index, Capture whole) {
    lua_State *lua = matcher->lua;
    if (index && index >= matcher->capture_count) {
        fault_raise(lua, "invalid capture index %%%d in replacement string", index + 1);
    }
    Capture capture = matcher->capture_count ? matcher->captures[index] : whole;
    if (!capture.end) {
        fault_raise(lua, "unfinished capture");
    }
    meter_spend(lua, 3);
    if (capture.is_position) {
        lua_pushinteger(lua, capture.start - matcher->subject + 1);
    } else {
        lua_pushlstring(lua, capture.start, (size_t)(capture.end - capture.start));
    }
}

static int push_captures(const Matcher *matcher, Capture whole) {
    int count = matcher->capture_count ? matcher->capture_count : 1;
    luaL_checkstack(matcher->lua, count + 1, "too many captures");
    for (int i = 0; i < count; i++) {
        push_capture(matcher, i, whole);
    }
    return count;
}

// The first match from `offset` on that does not end at `last_end`. Its `end` is NULL if none does.
static Capture search(Matcher *matcher, lua_Integer offset, bool is_anchored,
                      const char *last_end) {
    for (; offset <= matcher->subject_end - matcher->subject; offset++) {
        const char *start = matcher->subject + offset, *end = matcher_try(matcher, start);
        if (end && end != last_end) {
            return (Capture){.start = start, .end = end};
        }
        if (is_anchored) {
            break;
        }
    }
    return (Capture){0};
}

static Capture search_plain(Matcher *matcher, lua_Integer offset) {
    matcher->capture_count = 0;
    if (offset > matcher->subject_end - matcher->subject) {
        return (Capture){0};
    }
    const char *from = matcher->subject + offset;
    ptrdiff_t size = matcher->pattern_end - matcher->pattern;
    const char *start =
        memmem(from, (size_t)(matcher->subject_end - from), matcher->pattern, (size_t)size);
    sandbox_charge(matcher->lua,
                   ((start ? start : matcher->subject_end) - from + size) / BYTES_PER_STEP);
    return (Capture){.start = start, .end = start ? start + size : NULL};
}

static bool is_plain(const Matcher *matcher) {
    size_t size = strcspn(matcher->pattern, "^$*+?.([%-");
    meter_spend(matcher->lua, (int64_t)size / BYTES_PER_STEP);
    return matcher->pattern + size == matcher->pattern_end;
}

static int string_find(lua_State *lua) {
    Matcher matcher;
    start_matcher(&matcher, lua, 1, 2);
    lua_Integer offset = first_offset(&matcher);
    Capture found = lua_toboolean(lua, 4) || is_plain(&matcher)
                        ? search_plain(&matcher, offset)
                        : search(&matcher, offset, take_anchor(&matcher), NULL);
    if (!found.end) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, found.start - matcher.subject + 1);
    lua_pushinteger(lua, found.end - matcher.subject);
    return 2 + (matcher.capture_count ? push_captures(&matcher, found) : 0);
}

static int string_match(lua_State *lua) {
    Matcher matcher;
    start_matcher(&matcher, lua, 1, 2);
    lua_Integer offset = first_offset(&matcher);
    Capture found = search(&matcher, offset, take_anchor(&matcher), NULL);
    if (!found.end) {
        lua_pushnil(lua);
        return 1;
    }
    return push_captures(&matcher, found);
}

// Its upvalues are the subject, the pattern, the offset to go on from, and whether a match ended
// there.
int gmatch_step(lua_State *lua) {
    Matcher matcher;
    start_matcher(&matcher, lua, lua_upvalueindex(1), lua_upvalueindex(2));
    lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(3));
    const char *last_end =
        lua_toboolean(lua, lua_upvalueindex(4)) ? matcher.subject + offset : NULL;
    Capture found = search(&matcher, offset, false, last_end);
    if (!found.end) {
        return 0;
    }
    lua_pushinteger(lua, found.end - matcher.subject);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(4));
    return push_captures(&matcher, found);
}

static int string_gmatch(lua_State *lua) {
    Matcher matcher;
    start_matcher(&matcher, lua, 1, 2);
    lua_Integer offset = first_offset(&matcher);
    lua_settop(lua, 2);
    lua_pushinteger(lua, offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, gmatch_step, 4);
    return 1;
}

enum { REPLACEMENT = 3 }; // Its place on the stack of gsub.

static void add_span(luaL_Buffer *out, const char *start, const char *end) {
    meter_spend(out->L, 1 + (end - start) / 64);
    luaL_addlstring(out, start, (size_t)(end - start));
}

static void add_template(const Matcher *matcher, Capture found, luaL_Buffer *out) {
    size_t size;
    const char *at = lua_tolstring(matcher->lua, REPLACEMENT, &size), *end = at + size;
    for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))); at = escape + 2) {
        add_span(out, at, escape);
        if (escape[1] == '%') {
            luaL_addchar(out, '%');
        } else if (escape[1] == '0') {
            add_span(out, found.start, found.end);
        } else if (escape[1] >= '1' && escape[1] <= '9') {
            push_capture(matcher, escape[1] - '1', found);
            luaL_addvalue(out);
        } else {
            fault_raise(matcher->lua, "invalid use of '%%' in replacement string");
        }
    }
    add_span(out, at, end);
}

static void add_replacement(const Matcher *matcher, Capture found, luaL_Buffer *out) {
    lua_State *lua = matcher->lua;
    if (lua_isstring(lua, REPLACEMENT)) {
        add_template(matcher, found, out);
        return;
    }
    if (lua_isfunction(lua, REPLACEMENT)) {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, push_captures(matcher, found), 1);
    } else {
        push_capture(matcher, 0, found);
        lua_gettable(lua, REPLACEMENT);
    }
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        add_span(out, found.start, found.end);
    } else if (lua_isstring(lua, -1)) {
        meter_spend(lua, 4 + (int64_t)lua_rawlen(lua, -1) / 64);
        luaL_addvalue(out);
    } else {
        fault_raise(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    }
}

static int string_gsub(lua_State *lua) {
    Matcher matcher;
    start_matcher(&matcher, lua, 1, 2);
    luaL_argexpected(lua,
                     lua_isstring(lua, REPLACEMENT) || lua_type(lua, REPLACEMENT) >= LUA_TTABLE,
                     REPLACEMENT, "string/function/table");
    lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER), count = 0;
    bool is_anchored = take_anchor(&matcher);
    const char *done = matcher.subject;
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    for (; count < most && !(is_anchored && count); count++) {
        Capture found = search(&matcher, done - matcher.subject, is_anchored, count ? done : NULL);
        if (!found.end) {
            break;
        }
        add_span(&out, done, found.start);
        add_replacement(&matcher, found, &out);
        done = found.end;
    }
    add_span(&out, done, matcher.subject_end);
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}

void library_add_patterns(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"find", string_find},
        {"match", string_match},
        {"gmatch", string_gmatch},
        {"gsub", string_gsub},
        {0},
    };
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
