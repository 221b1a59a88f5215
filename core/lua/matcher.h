// Matches Lua's patterns, as its manual defines them, and charges a step for each thing it tries.
#pragma once

#include "core/lua/sandbox.h"

enum { CAPTURES_MAX = 32 };

typedef struct Capture {
    const char *start, *end; // `end` is NULL while the capture is open.
    bool is_position;        // It is "()".
} Capture;

// The caller sets the first five, and keeps both strings alive.
typedef struct Matcher {
    lua_State *lua;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end; // Without the ^ that anchors it.
    int depth, capture_count;
    Capture captures[CAPTURES_MAX];
} Matcher;

// The end of a match that begins just at `start`, or NULL. Raises if the pattern is malformed.
const char *matcher_try(Matcher *matcher, const char *start);
