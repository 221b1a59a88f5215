// Has the server that `--server` names do the work.
#pragma once

#include "clients/cli/output.h"
#include "clients/cli/source.h"

#include <flipbook/client.h>

// Sends the document with the files that were found for it. It need not have been readable here:
// the server may have plugins and assets that we lack.
bool remote_run(const SourceFile *source, Output *output, Errors *errors);

// The document and those files, borrowed, as the client sends them. False when memory runs out.
bool remote_source(const SourceFile *source, Arena *arena, FlipbookSource *out);
// Turns a failed call back into errors, so that they read just as our own do.
void remote_errors(const FlipbookError *failure, const char *server, Errors *errors);
