// Reads files from a folder on disk.
#pragma once

#include "core/base/blob.h"
#include "core/base/limits.h"

// Returns one reference to the regular file at the resolved `path`. Unless the folder is `trusted`,
// a dot file, or anything outside the folder, is ERROR_NOT_FOUND just as a missing file is, so that
// nobody learns what exists there.
Blob *folder_read(const char *folder, bool trusted, const char *path, const Limits *limits,
                  Error *err);
