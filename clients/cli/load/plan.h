// What the command line asks for.
#pragma once

#include "core/base/error.h"

typedef enum LoadMode { LOAD_FRAME, LOAD_STATE, LOAD_STREAM, LOAD_SESSION } LoadMode;

extern const char *const LOAD_MODE_NAMES[]; // Ends with NULL.
extern const char LOAD_HELP[];

// Its texts point into the arguments. A number that was not given, and has no default, is NAN.
typedef struct LoadPlan {
    const char *file, *server, *token, *step, *html;
    const char *mode_name;
    LoadMode mode;
    double connections, rate, duration, timeout, span, sample, max_p99, max_errors;
    bool cache, ramp, json, help;
    const char **params; // Of the requests: names and values in turn, and then NULL.
} LoadPlan;

// Splits `--name=value` in place. Call load_plan_free either way.
bool load_plan_read(LoadPlan *plan, int argc, char **argv, Error *err);
void load_plan_free(LoadPlan *plan);
const char *load_plan_param(const LoadPlan *plan, const char *name); // Or NULL.
