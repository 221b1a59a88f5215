#include "api/json/locate.h"

#include "api/json/parse.h"
#include "api/json/scan.h"
#include "core/base/text/utf8.h"

#include <stdlib.h>

bool json_map_read(JsonMap *map, const void *bytes, size_t size, const Limits *limits) {
    Error ignored;
    *map = (JsonMap){0};
    return utf8_from_file(bytes, size, &map->written, &ignored) &&
           utf8_from_file(bytes, size, &map->plain, &ignored) && map->plain.size > 0 &&
           json_scan((char *)buffer_string(&map->plain), map->plain.size, limits, &ignored);
}

void json_map_free(JsonMap *map) {
    buffer_free(&map->written);
    buffer_free(&map->plain);
}

// The text is known to be JSON, so what follows only has to find its way, not to check anything.

static const char *skip_separators(const char *at) {
    return at + strspn(at, " \t\r\n,:");
}

// Whether the string at `key` is the step of a pointer at `step`, where "~0" is "~" and "~1" "/".
static bool is_step(const char *key, const char *step) {
    Arena arena = {0};
    Value name;
    Error ignored;
    bool same = json_parse(key, (size_t)(json_skip_string(key) - key), &LIMITS_DEFAULT, &arena,
                           &name, &ignored);
    for (const char *at = same ? name.string : ""; same && *at; at++, step++) {
        if (*at == '~' || *at == '/') {
            same = step[0] == '~' && *++step == (*at == '~' ? '0' : '1');
        } else {
            same = *step == *at;
        }
    }
    arena_free(&arena);
    return same && (*step == '/' || *step == '\0');
}

typedef struct Place {
    const char *key, *value; // The same for an item of a list.
} Place;

// Of a key that is repeated, the last is taken: that is the one to blame.
static Place find_step(const JsonMap *map, const char *parent, const char *step) {
    Place found = {0};
    if (*parent != '{' && *parent != '[') {
        return found;
    }
    long wanted = *step >= '0' && *step <= '9' ? strtol(step, NULL, 10) : -1;
    const char *at = skip_separators(parent + 1);
    for (long index = 0; *at != '}' && *at != ']'; index++) {
        const char *value = *parent == '{' ? skip_separators(json_skip_string(at)) : at;
        if (*parent == '{' ? is_step(at, step) : index == wanted) {
            found = (Place){at, value};
        }
        at = skip_separators(json_skip_value(value, map->plain.bytes + map->plain.size));
    }
    return found;
}

void json_map_locate(const JsonMap *map, Error *error) {
    const char *root = skip_separators(map->plain.bytes);
    Place place = {root, root};
    for (const char *step = strchr(error->pointer, '/'); step; step = strchr(step + 1, '/')) {
        Place inner = find_step(map, place.value, step + 1);
        if (!inner.value) {
            break;
        }
        place = inner;
    }
    const char *text = map->written.bytes;
    ptrdiff_t end = (error->code == ERROR_KEY ? place.key : place.value) - map->plain.bytes;
    error->line = error->column = 1;
    for (ptrdiff_t i = 0; i < end; i++) {
        bool ends_line = text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        error->line += ends_line;
        error->column = ends_line ? 1 : error->column + ((text[i] & 0xC0) != 0x80);
    }
}
