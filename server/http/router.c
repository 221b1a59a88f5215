#include "server/http/router.h"

#include <stdio.h>
#include <string.h>

enum { ID_LENGTH_MAX = 128 };

bool router_is_id(const char *text, size_t length) {
    static const char ALPHABET[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    return length > 0 && length <= ID_LENGTH_MAX && strspn(text, ALPHABET) >= length;
}

static bool match_path(const Route *route, const char *path, Match *match) {
    const char *pattern = route->path, *id = NULL;
    size_t id_length = 0;
    while (*pattern) {
        if (*pattern == '{') {
            id = path;
            id_length = strcspn(path, "/");
            path += id_length;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    bool has_ending = route->source && *path == '.' && !strchr(path, '/');
    if ((*path && !has_ending) || (id && !router_is_id(id, id_length))) {
        return false;
    }
    match->id = id;
    match->id_length = id_length;
    match->ending = has_ending ? path + 1 : NULL;
    return true;
}

Match router_match(const Route *routes, const char *method, const char *path) {
    Match match = {0};
    method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (const Route *route = routes; route->path && !match.route; route++) {
        if (!match_path(route, path, &match)) {
            continue;
        }
        bool is_get = strcmp(route->method, "GET") == 0;
        match.get = is_get ? route : match.get;
        match.is_public = route->is_public;
        if (strcmp(route->method, method) == 0) {
            match.route = route;
        } else {
            size_t used = strlen(match.allow);
            snprintf(match.allow + used, sizeof match.allow - used, "%s%s%s", used ? ", " : "",
                     route->method, is_get ? ", HEAD" : "");
        }
    }
    return match;
}
