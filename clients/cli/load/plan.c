#include "clients/cli/load/plan.h"

#include "api/params/params.h"
#include "core/base/array.h"
#include "core/base/memory.h"

#include <math.h>
#include <stdlib.h>

const char *const LOAD_MODE_NAMES[] = {"frame", "state", "stream", "session", NULL};
static const unsigned MODE_USES[] = {USE_FRAME | USE_DOCUMENT, USE_STATE | USE_DOCUMENT,
                                     USE_FRAMES | USE_DOCUMENT, USE_STEP};

const char LOAD_HELP[] =
    "Usage: flipbook load FILE [OPTION...] [--PARAMETER VALUE...]\n"
    "\n"
    "Stores the document on a server, drives the server with it, and reports how it held up.\n"
    "\n"
    "  --server URL         the server (http://localhost:8080)\n"
    "  --token TOKEN        its token ($FLIPBOOK_TOKEN)\n"
    "  --mode MODE          frame, state, stream or session (frame)\n"
    "  --connections N      requests under way at once, and sessions (16)\n"
    "  --rate N             requests a second (none: each as soon as the last is answered)\n"
    "  --duration SECONDS   of the run, or of each run of a ramp (10)\n"
    "  --timeout SECONDS    for an answer, from when it was due, or for a stream's frame (30)\n"
    "  --span TICKS         frames and states go round this many ticks (3600)\n"
    "  --cache              ask for one tick, and let the server's cache answer\n"
    "  --step JSON          the body of a session's steps ({})\n"
    "  --sample N           frames to decode afterwards, picked at random (16)\n"
    "  --max-p99 MS         fail if the successes' 99th percentile is higher\n"
    "  --max-errors PERCENT fail if more are refused or fail (with --max-p99: 1)\n"
    "  --ramp               find the highest rate that meets both, starting at --rate (50)\n"
    "  --json               print the report as JSON\n"
    "  --html FILE          also write it as a page with plots\n"
    "\n"
    "Any other flag is a parameter of the requests, such as --scale 2.\n"
    "\n"
    "  flipbook load examples/julia.json --rate 100 --max-p99 50\n"
    "  flipbook load examples/julia.json --ramp --max-p99 50 --duration 3 --html load.html\n"
    "  flipbook load examples/platformer.json --mode stream --connections 100 --fps 30\n";

typedef enum FlagKind { FLAG_SWITCH, FLAG_TEXT, FLAG_NUMBER, FLAG_WHOLE } FlagKind;

typedef struct Flag {
    const char *name;
    FlagKind kind;
    size_t offset;
    double min, max;
} Flag;

static const Flag FLAGS[] = {
    {"server", FLAG_TEXT, .offset = offsetof(LoadPlan, server)},
    {"token", FLAG_TEXT, .offset = offsetof(LoadPlan, token)},
    {"mode", FLAG_TEXT, .offset = offsetof(LoadPlan, mode_name)},
    {"connections", FLAG_WHOLE, offsetof(LoadPlan, connections), 1, 50000},
    {"rate", FLAG_NUMBER, offsetof(LoadPlan, rate), 0.01, 1e6},
    {"duration", FLAG_NUMBER, offsetof(LoadPlan, duration), 0.01, 1e6},
    {"timeout", FLAG_NUMBER, offsetof(LoadPlan, timeout), 0.01, 3600},
    {"span", FLAG_WHOLE, offsetof(LoadPlan, span), 1, 1e9},
    {"cache", FLAG_SWITCH, .offset = offsetof(LoadPlan, cache)},
    {"step", FLAG_TEXT, .offset = offsetof(LoadPlan, step)},
    {"sample", FLAG_WHOLE, offsetof(LoadPlan, sample), 0, 10000},
    {"max-p99", FLAG_NUMBER, offsetof(LoadPlan, max_p99), 0.001, 3.6e6},
    {"max-errors", FLAG_NUMBER, offsetof(LoadPlan, max_errors), 0, 100},
    {"ramp", FLAG_SWITCH, .offset = offsetof(LoadPlan, ramp)},
    {"json", FLAG_SWITCH, .offset = offsetof(LoadPlan, json)},
    {"html", FLAG_TEXT, .offset = offsetof(LoadPlan, html)},
    {"help", FLAG_SWITCH, .offset = offsetof(LoadPlan, help)},
};

static const Flag *find_flag(const char *name) {
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (strcmp(FLAGS[i].name, name) == 0) {
            return &FLAGS[i];
        }
    }
    return NULL;
}

static bool set_flag(LoadPlan *plan, const Flag *flag, const char *value, Error *err) {
    void *member = (char *)plan + flag->offset;
    if (flag->kind == FLAG_SWITCH) {
        *(bool *)member = true;
        return !value || error_set(err, ERROR_PARAMETER, "--%s takes no value", flag->name);
    }
    if (flag->kind == FLAG_TEXT) {
        *(const char **)member = value;
        return true;
    }
    char *end;
    double number = *(double *)member = strtod(value, &end);
    bool whole = flag->kind == FLAG_WHOLE;
    if (*end || end == value || !(number >= flag->min && number <= flag->max) ||
        (whole && number != floor(number))) {
        return error_set(err, ERROR_PARAMETER,
                         "--%s: expected a %snumber from %.10g to %.10g, got \"%s\"", flag->name,
                         whole ? "whole " : "", flag->min, flag->max, value);
    }
    return true;
}

static bool read_words(LoadPlan *plan, char **words, Argument *arguments, size_t *count,
                       Error *err) {
    for (; *words; words++) {
        if (strncmp(*words, "--", 2) != 0) {
            if (plan->file) {
                return error_set(err, ERROR_PARAMETER, "one document only: \"%s\"", *words);
            }
            plan->help |= strcmp(*words, "-h") == 0;
            plan->file = *words;
            continue;
        }
        char *value = *words + 2;
        const char *name = strsep(&value, "=");
        const Flag *flag = find_flag(name);
        const ParamInfo *param = flag ? NULL : param_find(name);
        if (!flag && !param) {
            return error_set(err, ERROR_PARAMETER, "unknown flag --%s", name);
        }
        bool stands_alone = flag ? flag->kind == FLAG_SWITCH : param->kind == PARAM_BOOL;
        if (!value && !stands_alone && !(value = *++words)) {
            return error_set(err, ERROR_PARAMETER, "--%s needs a value", name);
        }
        if (param) {
            plan->params[2 * *count] = name;
            plan->params[2 * *count + 1] = value ? value : "true";
            arguments[(*count)++] = (Argument){name, value};
        } else if (!set_flag(plan, flag, value, err)) {
            return false;
        }
    }
    return true;
}

static bool settle(LoadPlan *plan, const Argument *arguments, size_t count, Error *err) {
    while (strcmp(LOAD_MODE_NAMES[plan->mode], plan->mode_name) != 0) {
        if (!LOAD_MODE_NAMES[++plan->mode]) {
            return error_set(err, ERROR_PARAMETER,
                             "--mode: expected frame, state, stream or session, got \"%s\"",
                             plan->mode_name);
        }
    }
    if (!plan->file) {
        return error_set(err, ERROR_PARAMETER, "name a document");
    }
    if (plan->ramp && isnan(plan->max_p99)) {
        return error_set(err, ERROR_PARAMETER, "--ramp needs --max-p99");
    }
    if (isnan(plan->max_errors) && !isnan(plan->max_p99)) {
        plan->max_errors = 1; // Or a server could be quick by refusing nearly everything.
    }
    Params params;
    bool ok = params_read(&params, MODE_USES[plan->mode], arguments, count, NULL, err);
    bool is_endless = isnan(params.to) && isnan(params.to_tick);
    if (ok && plan->mode == LOAD_STREAM && params.format != FORMAT_MULTIPART) {
        ok = error_set(err, ERROR_PARAMETER, "--mode stream measures only the format multipart");
    } else if (ok && plan->mode == LOAD_STREAM && is_endless && (plan->ramp || plan->rate > 0)) {
        ok = error_set(err, ERROR_PARAMETER, "streams at a rate need an end, such as --to 1000");
    }
    params_free(&params);
    return ok;
}

bool load_plan_read(LoadPlan *plan, int argc, char **argv, Error *err) {
    *plan = (LoadPlan){
        .server = "http://localhost:8080",
        .token = getenv("FLIPBOOK_TOKEN"),
        .step = "{}",
        .mode_name = "frame",
        .connections = 16,
        .rate = NAN,
        .duration = 10,
        .timeout = 30,
        .span = 3600,
        .sample = 16,
        .max_p99 = NAN,
        .max_errors = NAN,
        .params = mem_zeroed(2 * (size_t)argc, sizeof(char *)),
    };
    Argument *arguments = mem_zeroed((size_t)argc, sizeof *arguments);
    size_t count = 0;
    bool ok = plan->params && arguments ? read_words(plan, argv + 1, arguments, &count, err)
                                        : error_no_memory(err);
    ok = ok && (plan->help || settle(plan, arguments, count, err));
    mem_free(arguments);
    return ok;
}

void load_plan_free(LoadPlan *plan) {
    mem_free(plan->params);
}

const char *load_plan_param(const LoadPlan *plan, const char *name) {
    for (const char **param = plan->params; *param; param += 2) {
        if (strcmp(*param, name) == 0) {
            return param[1];
        }
    }
    return NULL;
}
