#include "server/http/query.h"

#include <ctype.h>
#include <stdlib.h>

// In place. As in a browser, a percent sign that starts no escape stands for itself.
static bool decode(char *text, Error *err) {
    char *out = text;
    for (const char *in = text; *in; out++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 3;
            if (!*out) {
                return error_set(err, ERROR_PARAMETER, "a parameter holds %%00");
            }
        } else {
            *out = (char)(*in == '+' ? ' ' : *in);
            in++;
        }
    }
    *out = '\0';
    return true;
}

bool query_read(const char *target, Arena *arena, Query *query, Error *err) {
    *query = (Query){0};
    const char *mark = strchr(target, '?');
    if (!mark) {
        return true;
    }
    size_t most = 1;
    for (const char *c = mark; *c; c++) {
        most += *c == '&';
    }
    char *text = arena_string(arena, mark + 1, strlen(mark + 1)), *rest;
    query->arguments = ARENA_NEW(arena, Argument, most);
    if (!text || !query->arguments) {
        return error_no_memory(err);
    }
    for (char *name = strtok_r(text, "&", &rest); name; name = strtok_r(NULL, "&", &rest)) {
        char *value = strchr(name, '=');
        if (value) {
            *value++ = '\0';
        }
        if (!decode(name, err) || (value && !decode(value, err))) {
            return false;
        }
        query->arguments[query->count++] = (Argument){name, value};
    }
    return true;
}
