#include "api/problem/warning.h"

#include "core/draw/missing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MORE " and more"

static void add_missing(Warning *warning, uint32_t code) {
    int named = 0;
    for (const char *at = warning->text; (at = strstr(at, "U+")); named++) {
        at += strlen("U+");
        if (strtoul(at, NULL, 16) == code) {
            return;
        }
    }
    size_t size = strlen(warning->text), room = sizeof warning->text - size;
    if (named < MISSING_NAMED_MAX) {
        snprintf(warning->text + size, room, "%sU+%04X", named ? ", " : "no font has a glyph for ",
                 code);
    } else if (!strstr(warning->text, MORE)) {
        snprintf(warning->text + size, room, MORE);
    }
}

Warning warning_of(const DrawList *list) {
    Warning warning = {0};
    size_t count = 0;
    const uint32_t *missing = draw_list_missing(list, &count);
    for (size_t i = 0; i < count; i++) {
        add_missing(&warning, missing[i]);
    }
    return warning;
}

void warning_add(Warning *warning, const char *text) {
    for (const char *at = text; (at = strstr(at, "U+"));) {
        at += strlen("U+");
        add_missing(warning, (uint32_t)strtoul(at, NULL, 16));
    }
    if (strstr(text, MORE)) {
        add_missing(warning, UINT32_MAX);
    }
}
