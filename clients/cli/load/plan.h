// The arguments of `flipbook load`.
#pragma once

#include "clients/cli/load/vary/vary.h"

typedef enum LoadMode {
    LOAD_FRAME,
    LOAD_STATE,
    LOAD_STREAM,
    LOAD_MOVIE,
    LOAD_SESSION,
    LOAD_PLAYERS,
    LOAD_MODE_COUNT,
} LoadMode;

typedef struct LoadModeInfo {
    const char *name;
    const char *output; // The end of its requests' paths.
    unsigned uses;      // The parameters that it takes, as ParamUse bits.
    bool has_pictures;
} LoadModeInfo;

extern const LoadModeInfo LOAD_MODES[LOAD_MODE_COUNT];

enum { LOAD_MATCHES_MAX = 20000, LOAD_RATE_MAX = 1000000 };

// Its texts point into the arguments. What was not given, and has no default, is NULL, or NAN for
// a double and 0 for a count.
typedef struct LoadPlan {
    const char *subject; // A document's path, or a URL to ask for as it is.
    bool is_url;
    const char *server, *token, *step, *html, *mode_name;
    LoadMode mode;
    Texts headers, files, vary;
    int64_t connections, requests, sample;
    int64_t span;    // 0 if all requests are for the same tick.
    double duration; // INFINITY if `requests` alone ends the run.
    double rate, timeout, max_p99, max_errors;
    bool post, reuse, cache, ramp, json, help;
    bool is_endless; // Each request is a stream that lasts for the whole run.

    // For LOAD_PLAYERS.
    int64_t matches, bots;
    double rollback, late;
    const char *keys, *join;
    bool compress;

    Arguments params; // Those that all requests have.
    Variation variation;
    Arena arena;
} LoadPlan;

// `words` begins after "load", and ends with NULL. Call load_plan_free either way.
bool load_plan_read(LoadPlan *plan, char *const *words, Error *err);
void load_plan_print_help(FILE *out);
void load_plan_free(LoadPlan *plan);
