#include "clients/cli/load/plan.h"

#include <stdlib.h>

const char *const LOAD_MODE_NAMES[] = {"frame", "state", "stream", "session", NULL};
static const unsigned MODE_USES[] = {USE_FRAME | USE_DOCUMENT, USE_STATE | USE_DOCUMENT,
                                     USE_FRAMES | USE_DOCUMENT, USE_STEP};

#define AT(member) offsetof(LoadPlan, member)

// clang-format off
static const Flag FLAGS[] = {
    {"server", "URL", FLAG_TEXT, AT(server), .help = "the server (http://localhost:8080)"},
    {"token", "TOKEN", FLAG_TEXT, AT(token), .help = "its token ($FLIPBOOK_TOKEN)"},
    {"mode", "MODE", FLAG_TEXT, AT(mode_name), .help = "frame, state, stream or session (frame)"},
    {"connections", "N", FLAG_WHOLE, AT(connections),
     "requests under way at once, and sessions (16)", .min = 1, .max = 50000},
    {"rate", "N", FLAG_NUMBER, AT(rate),
     "requests a second (none: each as soon as the last is answered)", .min = 0.01, .max = 1e6},
    {"duration", "SECONDS", FLAG_SECONDS, AT(duration),
     "of the run, or of each run of a ramp; also as 500ms, 2s, 5m or 1h (10)",
     .min = 0.01, .max = 1e6},
    {"timeout", "SECONDS", FLAG_SECONDS, AT(timeout),
     "for an answer, from when it was due, or for a stream's frame (30)", .min = 0.01, .max = 3600},
    {"span", "TICKS", FLAG_WHOLE, AT(span),
     "frames and states go round this many ticks (3600)", .min = 1, .max = 1e9},
    {"cache", NULL, FLAG_SWITCH, AT(cache),
     .help = "ask for one tick, and let the server's cache answer"},
    {"step", "JSON", FLAG_TEXT, AT(step), .help = "the body of a session's steps ({})"},
    {"sample", "N", FLAG_WHOLE, AT(sample),
     "frames to decode afterwards, picked at random (16)", .max = 10000},
    {"max-p99", "MS", FLAG_NUMBER, AT(max_p99),
     "fail if the successes' 99th percentile is higher", .min = 0.001, .max = 3.6e6},
    {"max-errors", "PERCENT", FLAG_NUMBER, AT(max_errors),
     "fail if more are refused or fail (with --max-p99: 1)", .max = 100},
    {"ramp", NULL, FLAG_SWITCH, AT(ramp),
     .help = "find the highest rate that meets both, starting at --rate (50)"},
    {"json", NULL, FLAG_SWITCH, AT(json), .help = "print the report as JSON"},
    {"html", "FILE", FLAG_TEXT, AT(html), .help = "also write it as a page with plots"},
    {"help", NULL, FLAG_FINAL, AT(help), "print this", .letter = 'h'},
    {0},
};
// clang-format on

void load_plan_print_help(FILE *out) {
    fputs("Usage: flipbook load FILE [OPTION...] [--PARAMETER VALUE...]\n\n"
          "Stores the document on a server, drives the server with it, and reports how it held "
          "up.\n\n",
          out);
    flags_print(&(FlagsDesc){.flags = FLAGS}, out);
    fputs("\nAny other flag is a parameter of the requests, such as --scale 2.\n\n"
          "  flipbook load examples/julia.json --rate 100 --max-p99 50\n"
          "  flipbook load examples/julia.json --ramp --max-p99 50 --duration 3 --html load.html\n"
          "  flipbook load examples/platformer.json --mode stream --connections 100 --fps 30\n",
          out);
}

static bool settle(LoadPlan *plan, const Texts *files, const Arguments *arguments, Error *err) {
    while (strcmp(LOAD_MODE_NAMES[plan->mode], plan->mode_name) != 0) {
        if (!LOAD_MODE_NAMES[++plan->mode]) {
            return error_set(err, ERROR_PARAMETER,
                             "--mode: expected frame, state, stream or session, got \"%s\"",
                             plan->mode_name);
        }
    }
    if (files->count != 1) {
        return error_set(err, ERROR_PARAMETER,
                         files->count ? "one document only" : "name a document");
    }
    plan->file = files->items[0];
    if (!(plan->params = ARENA_NEW(&plan->arena, const char *, 2 * (size_t)arguments->count + 1))) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < arguments->count; i++) {
        plan->params[2 * i] = arguments->items[i].name;
        plan->params[2 * i + 1] = arguments->items[i].value;
    }
    if (plan->ramp && isnan(plan->max_p99)) {
        return error_set(err, ERROR_PARAMETER, "--ramp needs --max-p99");
    }
    if (isnan(plan->max_errors) && !isnan(plan->max_p99)) {
        plan->max_errors = 1; // Or a server could be quick by refusing nearly everything.
    }
    Params params;
    bool ok =
        params_read(&params, MODE_USES[plan->mode], arguments->items, arguments->count, NULL, err);
    bool is_endless = isnan(params.to) && isnan(params.to_tick);
    if (ok && plan->mode == LOAD_STREAM && params.format != FORMAT_MULTIPART) {
        ok = error_set(err, ERROR_PARAMETER, "--mode stream measures only the format multipart");
    } else if (ok && plan->mode == LOAD_STREAM && is_endless && (plan->ramp || plan->rate > 0)) {
        ok = error_set(err, ERROR_PARAMETER, "streams at a rate need an end, such as --to 1000");
    }
    params_free(&params);
    return ok;
}

bool load_plan_read(LoadPlan *plan, char *const *words, Error *err) {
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
    };
    Texts files = {0};
    Arguments arguments = {0};
    FlagsDesc desc = {FLAGS,
                      plan,
                      .param_uses = ~0U,
                      .params = &arguments,
                      .operands = &files,
                      .arena = &plan->arena};
    bool ok =
        flags_read(&desc, words, err) && (plan->help || settle(plan, &files, &arguments, err));
    ARRAY_FREE(&files);
    ARRAY_FREE(&arguments);
    return ok;
}

void load_plan_free(LoadPlan *plan) {
    arena_free(&plan->arena);
}

const char *load_plan_param(const LoadPlan *plan, const char *name) {
    for (const char **param = plan->params; *param; param += 2) {
        if (strcmp(*param, name) == 0) {
            return param[1];
        }
    }
    return NULL;
}
