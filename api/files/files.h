// Finds the files that a document names. One thread at a time may use a Files.
#pragma once

#include "api/files/paths.h"
#include "core/base/blob.h"
#include "core/base/limits.h"
#include "core/base/values/value.h"

typedef struct Files Files;
typedef struct FileCache FileCache; // See file_cache.h.

typedef struct File {
    const char *path;
    Blob *bytes;
} File;

typedef struct AssetId {
    char text[72]; // "sha256:" and 64 hex digits.
} AssetId;

AssetId asset_id_of(const void *bytes, size_t size);
bool asset_id_is_valid(const char *text);

// All of it is borrowed, and may be zero.
typedef struct FilesDesc {
    const File *parts; // A request's, or a stored document's own copies.
    size_t part_count;
    const char *folder; // Searched last.
    // The folder is the user's own, as on the command line: `..`, links and dot files are allowed.
    bool folder_is_trusted;
    // Returns one reference to an uploaded asset; ERROR_NOT_FOUND if there is none.
    Blob *(*fetch)(void *user, const char *id, Error *err);
    void *user;
    FileCache *cache; // Shares what is decoded from the files.
} FilesDesc;

Files *files_create(const FilesDesc *desc, const Limits *limits); // NULL when memory runs out.
void files_destroy(Files *files);                                 // Accepts NULL.

FileCache *files_cache(const Files *files); // Or NULL.

// What has been read from a part, the folder or an upload, each once: by its resolved path, or its
// "sha256:" id. Given as `parts` of a document of the same name, these find the very same files.
// Valid until `files` is next used.
const File *files_used(const Files *files, size_t *count);

// Adds to the `files` of `document` the id of each of files_used that it names by a path, so that
// it needs neither its name, nor parts, nor the folder. False when memory runs out.
bool files_write_ids(const Files *files, Value *document, Arena *arena);

// Starts on a document whose own path is `name`, or NULL. `declared` is its `files`, or NULL, and
// is borrowed until the next call.
bool files_begin(Files *files, const char *name, const Value *declared, Errors *errors);

// Finds `src`: a data: URI, an id, or a path from the folder of `holder` (NULL for the document).
// `out` is valid as long as `files` is. Its path is an id, or starts at the document's folder; for
// a data: URI it is NULL.
bool files_open(Files *files, const File *holder, const char *src, File *out, Error *err);
// The same, but if no file has the path `src`, the one at the path `other` will do. That may be
// NULL.
bool files_open_either(Files *files, const File *holder, const char *src, const char *other,
                       File *out, Error *err);

// Adds, sorted, the names of what lies beside the document: parts, and the files of a trusted
// folder. Any other folder keeps its names to itself. False when memory runs out.
bool files_list(Files *files, Listing *out);
