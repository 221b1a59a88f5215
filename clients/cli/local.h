// Makes pictures and states in this process, with no server.
#pragma once

#include "clients/cli/output.h"
#include "clients/cli/source.h"

// `source` has been read, and its world is stepped.
bool local_run(SourceFile *source, Output *output, Error *err);
