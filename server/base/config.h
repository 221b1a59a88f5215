// The daemon's settings, from its flags and from FLIPBOOK_* variables.
#pragma once

#include "api/params/flags.h"

// A text that was not given is NULL.
typedef struct Config {
    const char *listen;
    int64_t threads;
    const char *assets;
    const char *store;      // NULL for the file in the user's data folder.
    const char *store_sync; // "full" or "relaxed".
    int64_t cache_mb, memory_mb, store_mb;
    int64_t max_queue, max_queue_ms, max_connections, max_videos, drain_ms;
    Texts tokens, signing_keys, cors, fonts, plugins;
    bool is_public, has_public_scripts, is_quiet, is_store_relaxed;
    const char *isa, *ffmpeg;
    Limits limits;

    bool wants_help, wants_version;
    Arena arena;
} Config;

// A flag overrides its variable. Borrows from `argv` and `environment`, which both end with NULL.
// Call config_free either way.
bool config_read(Config *config, char *const *argv, char *const *environment, Error *err);
void config_free(Config *config);
void config_print_help(FILE *out);
