#include "api/problem/warning.h"

#include <stdio.h>

Warning warning_of(const DrawList *list) {
    Warning warning = {0};
    size_t count = 0, size = 0;
    const uint32_t *missing = draw_list_missing(list, &count);
    for (size_t i = 0; i < count && size + sizeof ", U+10FFFF" <= sizeof warning.text; i++) {
        size += (size_t)snprintf(warning.text + size, sizeof warning.text - size, "%sU+%04X",
                                 i ? ", " : "no font has a glyph for ", missing[i]);
    }
    return warning;
}
