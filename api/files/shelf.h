// Files by their paths, for files.c.
#pragma once

#include "core/base/blob.h"
#include "core/base/values/atoms.h"

typedef struct Entry {
    const char *path;
    Blob *bytes;       // Borrowed.
    const char *src;   // In place of `bytes`, for an entry of `files`.
    const char *taker; // The path from the root that it has answered for.
    bool is_repeated;  // Another part has its name, and other bytes.
} Entry;

// Zero is empty.
typedef struct Shelf {
    Atoms paths; // Atom n names entry n - 1.
    ARRAY(Entry) entries;
    Atoms folded; // The paths in lower case. Atom n names spelling n - 1.
    ARRAY(struct Spellings) spellings;
} Shelf;

// The entry's path is not on the shelf yet. False when memory runs out.
bool shelf_add(Shelf *shelf, Entry entry);
Entry *shelf_find(const Shelf *shelf, const char *path);
// Gives up to two entries whose paths equal `path` but for case, and NULL for those that it lacks.
// False when memory runs out.
bool shelf_find_any_case(const Shelf *shelf, const char *path, Entry *out[2]);
void shelf_free(Shelf *shelf);
