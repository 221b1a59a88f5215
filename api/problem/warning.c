#include "api/problem/warning.h"

#include <stdio.h>

Warning warning_of(const DrawList *list) {
    Warning warning = {0};
    size_t count = 0;
    const uint32_t *missing = draw_list_missing(list, &count);
    for (size_t i = 0; i < count; i++) {
        missing_note(&warning.glyphs, missing[i]);
    }
    return warning;
}

void warning_merge(Warning *warning, const Warning *other) {
    for (uint32_t i = 0; i < other->glyphs.count; i++) {
        missing_note(&warning->glyphs, other->glyphs.code_points[i]);
    }
}

WarningText warning_text(const Warning *warning) {
    WarningText out = {""};
    size_t size = 0;
    for (uint32_t i = 0; i < warning->glyphs.count && size < sizeof out.text; i++) {
        char *end = out.text + size;
        size_t room = sizeof out.text - size;
        size += (size_t)(i == MISSING_NAMED_MAX ? snprintf(end, room, " and more")
                                                : snprintf(end, room, "%sU+%04X",
                                                           i ? ", " : "no font has a glyph for ",
                                                           warning->glyphs.code_points[i]));
    }
    return out;
}
