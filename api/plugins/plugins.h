// Loads `--plugin FILE`. One thread, before any document is read.
#pragma once

#include "core/model/engine.h"

// Adds the generated texture of the shared library at `path` to the engine, and the library's
// bytes to the engine's key. The library stays loaded until the process ends. An error names the
// file.
bool plugin_load(Engine *engine, const char *path, Error *err);
