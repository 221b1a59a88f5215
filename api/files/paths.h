// Paths as text. Nothing here touches a disk.
#pragma once

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/buffer.h"

#include <stdbool.h>

typedef ARRAY(const char *) Listing; // Names of files.

// `path` as seen from the folder of the file `holder`, which may be NULL. The result has only
// forward slashes, no `.`, and `..` only at its start. NULL when memory runs out.
char *path_resolve(const char *holder, const char *path, Arena *arena);

// These take a resolved path.
const char *path_base(const char *path);
bool path_is_absolute(const char *path); // It starts with a slash or a drive letter.

// Case is that of any alphabet, as on Windows and macOS.
void path_fold(const char *path, Buffer *out); // Appends it in lower case.
bool path_equals_any_case(const char *path, const char *other);
