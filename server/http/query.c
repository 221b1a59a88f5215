#include "server/http/query.h"

#include "core/base/text/percent.h"

static bool decode(char *text, Error *err) {
    for (char *plus = text; (plus = strchr(plus, '+'));) {
        *plus = ' ';
    }
    size_t size = percent_decode(text, strlen(text));
    text[size] = '\0';
    return strlen(text) == size || error_set(err, ERROR_PARAMETER, "a parameter holds %%00");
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
