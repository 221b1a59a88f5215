// Makes an engine as the flags of the daemon or of the command line ask.
#pragma once

#include "core/model/engine.h"

typedef struct EngineSetup {
    const Limits *limits;
    const char *isa; // Caps the instruction set of the whole process; NULL or "" for no cap.
    const char *const *fonts, *const *plugins; // Paths.
    size_t font_count, plugin_count;
} EngineSetup;

// For engine_destroy. An error names the file; an unknown `isa` is an ERROR_PARAMETER.
Engine *engine_set_up(const EngineSetup *setup, Error *err);
