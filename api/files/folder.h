// Reads files from a folder on disk.
#pragma once

#include "api/files/paths.h"
#include "core/base/blob.h"
#include "core/base/limits.h"

// Returns one reference to the regular file at the resolved `path`. Unless the folder is `trusted`,
// a dot file, or anything outside the folder, is ERROR_NOT_FOUND just as a missing file is, so that
// nobody learns what exists there.
Blob *folder_read(const char *folder, bool trusted, const char *path, const Limits *limits,
                  Error *err);

// These return false when memory runs out. The text that they give lives in `arena`.

// Gives up to two files that folder_read would read, whose paths equal `path` but for case, and
// NULL for those that it lacks.
bool folder_find_any_case(const char *folder, bool trusted, const char *path, Arena *arena,
                          const char *out[2]);
// Adds the names of the regular files in a trusted folder, but for dot files.
bool folder_list(const char *folder, Arena *arena, Listing *out);
