// Files by their paths, to be found exactly or in any case.
#pragma once

#include "core/base/blob.h"
#include "core/base/values/atoms.h"

typedef struct FileEntry {
    const char *path;
    Blob *bytes;            // Borrowed.
    const char *src;        // In place of `bytes`, for an entry of `files`.
    const char *stands_for; // The path, from the root, that it was last taken to be.
    bool is_repeated;       // Another part has its name, and other bytes.
} FileEntry;

// Zero is empty.
typedef struct FileIndex {
    Atoms paths; // Atom n names entry n - 1.
    ARRAY(FileEntry) entries;
    Atoms folded; // The paths in lower case. Atom n names spelling n - 1.
    ARRAY(struct Spellings) spellings;
} FileIndex;

// The entry's path is not in the index yet. False when memory runs out.
bool file_index_add(FileIndex *index, FileEntry entry);
FileEntry *file_index_find(const FileIndex *index, const char *path);
// Gives up to two entries whose paths equal `path` but for case, and NULL for those that it lacks.
// False when memory runs out.
bool file_index_find_any_case(const FileIndex *index, const char *path, FileEntry *out[2]);
void file_index_free(FileIndex *index);
