// The arguments of `flipbook load`.
#pragma once

#include "api/params/flags.h"

typedef enum LoadMode { LOAD_FRAME, LOAD_STATE, LOAD_STREAM, LOAD_SESSION } LoadMode;

extern const char *const LOAD_MODE_NAMES[]; // Ends with NULL.

// Its texts point into the arguments. A number that was not given, and has no default, is NAN.
typedef struct LoadPlan {
    const char *file, *server, *token, *step, *html;
    const char *mode_name;
    LoadMode mode;
    int64_t connections, span, sample;
    double rate, duration, timeout, max_p99, max_errors;
    bool cache, ramp, json, help;
    const char **params; // Of the requests: names and values in turn, and then NULL.
    Arena arena;
} LoadPlan;

// `words` begins after "load", and ends with NULL. Call load_plan_free either way.
bool load_plan_read(LoadPlan *plan, char *const *words, Error *err);
void load_plan_print_help(FILE *out);
void load_plan_free(LoadPlan *plan);
const char *load_plan_param(const LoadPlan *plan, const char *name); // Or NULL.
