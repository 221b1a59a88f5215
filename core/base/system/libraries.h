// A list of other people's libraries, with the versions that are in use.
#pragma once

#include <stddef.h>

typedef struct LibraryVersion {
    const char *name;
    char version[96];
} LibraryVersion;

enum { LIBRARIES_MAX = 16 };

// Zero is empty.
typedef struct Libraries {
    LibraryVersion items[LIBRARIES_MAX];
    size_t count;
} Libraries;

// Keeps `name`, and prints the version as printf does.
__attribute__((format(printf, 3, 4))) void libraries_add(Libraries *libraries, const char *name,
                                                         const char *format, ...);
