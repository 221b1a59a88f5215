// Paths as text. Nothing here touches a disk.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>

// `path` as seen from the folder of the file `holder`, which may be NULL. The result has only
// forward slashes, no `.`, and `..` only at its start. NULL when memory runs out.
char *path_resolve(const char *holder, const char *path, Arena *arena);

// These take a resolved path.
const char *path_base(const char *path);
bool path_is_absolute(const char *path); // It starts with a slash or a drive letter.
