#include "core/base/system/libraries.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

void libraries_add(Libraries *libraries, const char *name, const char *format, ...) {
    assert(libraries->count < LIBRARIES_MAX);
    LibraryVersion *library = &libraries->items[libraries->count++];
    library->name = name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(library->version, sizeof library->version, format, arguments);
    va_end(arguments);
}
