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
// Leaves the errors to report in `ours`. Those are the server's, but for two cases. If both sides
// found the same errors, the local ones know their lines. And if a local limit kept a file from
// being sent, that limit is the cause, and not the file that the server misses.
// `name` is the document's, or NULL. Takes over `theirs`.
void remote_merge_errors(const char *name, Errors *ours, Errors *theirs);
