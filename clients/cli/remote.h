// Has the server that `--server` names do the work.
#pragma once

#include "clients/cli/output.h"
#include "clients/cli/source.h"

// Sends the document with the files that were found for it. It need not have been readable here:
// the server may have plugins and assets that we lack.
bool remote_run(const Source *source, Output *output, Errors *errors);
