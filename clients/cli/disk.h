// Reads and writes the files that the user names. "-" is standard input or output, and an error
// names the file.
#pragma once

#include "core/base/blob.h"
#include "core/base/error.h"

#include <stdio.h>

// Takes a pipe as well as a regular file, of any size that the memory's budget can hold.
Blob *disk_read(const char *path, Error *err);

// A file being written. It takes its name only once it is whole, so that a failure or a signal
// leaves what was there before. Only one may be open at a time.
typedef struct AtomicFile {
    const char *path; // Borrowed.
    FILE *stream;     // NULL unless it is open.
    bool is_unnamed;  // It is in no folder yet, so that even SIGKILL leaves nothing behind.
} AtomicFile;

bool atomic_file_open(AtomicFile *file, const char *path, Error *err);
bool atomic_file_write(AtomicFile *file, const Rope *bytes, Error *err);
bool atomic_file_commit(AtomicFile *file, Error *err);
void atomic_file_discard(AtomicFile *file); // Does nothing unless it is open.

bool disk_write(const char *path, const Rope *bytes, Error *err);
