// The files that a run reads, so that none of them is written over.
#pragma once

#include "clients/cli/options.h"
#include "clients/cli/source.h"

#include <sys/stat.h>

typedef struct Input {
    dev_t device;
    ino_t inode;
    // In place of those, for a file that was found by its id or base name: it is known by its
    // bytes.
    const Blob *bytes;
} Input;

typedef ARRAY(Input) Inputs;

// The document, the files that it uses, the fonts and the plugins. Borrows from `source`, which has
// been read. Call ARRAY_FREE either way.
bool inputs_list(Inputs *inputs, const Options *options, const SourceFile *source, Error *err);
bool inputs_add(Inputs *inputs, const char *path, Error *err); // Unless there is no such file.
// Fails if `path` is an input, under any name.
bool inputs_check_output(const Inputs *inputs, const char *path, Error *err);
