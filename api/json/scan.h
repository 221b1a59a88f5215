// JSON as text: the strict pass that comes before cJSON, and ways through text that has passed it.
#pragma once

#include "core/base/limits.h"

// Checks `text`, which is UTF-8 and ends with a NUL, against JSON's grammar and the limits. On the
// way it turns it into plain JSON in place: comments and trailing commas become spaces.
bool json_scan(char *text, size_t size, const Limits *limits, Error *err);

// Returns the place behind the closing quote.
static inline const char *json_skip_string(const char *at) {
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
    }
    return at + 1;
}

// Returns the comma or bracket behind the value, or `end`.
static inline const char *json_skip_value(const char *at, const char *end) {
    static const bool IS_MARK[256] = {
        ['"'] = true, [','] = true, ['{'] = true, ['}'] = true, ['['] = true, [']'] = true};
    for (int depth = 0; at < end;) {
        if (!IS_MARK[(uint8_t)*at]) {
            at++;
        } else if (*at == '"') {
            at = json_skip_string(at);
        } else if (*at == '{' || *at == '[') {
            depth++, at++;
        } else if (depth) {
            depth -= *at++ != ',';
        } else {
            break;
        }
    }
    return at;
}
