// The inside of a Files, for files.c and lookup.c.
#pragma once

#include "api/files/file_index.h"
#include "api/files/files.h"

// A path is known in two ways. Parts and the folder know it from their root, in which the document
// has a path of its own. The document and its `files` know it from the document's folder.
struct Files {
    FilesDesc desc;
    const Limits *limits;
    const char *name;
    FileIndex parts, declared;
    FileIndex read;        // The same as `used`, for looking up.
    FileIndex named;       // What was read by a path, from the document's folder.
    FileIndex substitutes; // Files on disk that stood in for a path which leads nowhere.
    ARRAY(File) used;
    ARRAY(Blob *) held;
    Arena arena;
};

bool src_is_id(const char *src); // It begins as one does, and may still be malformed.
