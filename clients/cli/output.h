// Where pictures and states go, whether they were made here or by a server.
#pragma once

#include "api/problem/warning.h"
#include "clients/cli/disk.h"
#include "clients/cli/inputs.h"
#include "clients/cli/options.h"
#include "clients/cli/terminal.h"

typedef struct Output {
    const Options *options;
    int64_t total; // Items to come, for the progress bar; 0 if that is not known.
    int64_t count;
    ProgressBar bar;
    Inputs inputs;
    AtomicFile file;
    Rope compared;   // The picture, if it is to be compared.
    Warning warning; // Of all pictures, and printed at the end.
} Output;

// Fails early if the output cannot be written, or is an input of `source`, which has been read and
// is borrowed. Call output_close either way.
bool output_open(Output *output, const Options *options, const SourceFile *source, Error *err);
// Takes a picture, a state with its line end, or what one more frame adds to a movie.
bool output_put(Output *output, const Rope *item, Error *err);
bool output_put_buffer(Output *output, Buffer *bytes, Error *err); // Empties it.
// Also fails if the picture is not what `--compare` names.
bool output_finish(Output *output, Error *err);
void output_close(Output *output);
