#include "clients/cli/load/plan.h"

#include "clients/cli/inputs.h"

#include <stdlib.h>
#include <strings.h>

const LoadModeInfo LOAD_MODES[LOAD_MODE_COUNT] = {
    [LOAD_FRAME] = {"frame", "frame", USE_FRAME | USE_DOCUMENT, true},
    [LOAD_STATE] = {"state", "state", USE_STATE | USE_DOCUMENT, false},
    [LOAD_STREAM] = {"stream", "frames", USE_FRAMES | USE_DOCUMENT, true},
    [LOAD_MOVIE] = {"movie", "frames", USE_FRAMES | USE_DOCUMENT, true},
    [LOAD_SESSION] = {"session", "step", USE_STEP, false},
    [LOAD_PLAYERS] = {"players", "socket", USE_SOCKET, false},
};

// Each flag's `commands` are the modes that take it.
enum {
    ONE_TICK = 1 << LOAD_FRAME | 1 << LOAD_STATE,
    OUTPUTS = ONE_TICK | 1 << LOAD_STREAM | 1 << LOAD_MOVIE,
    SESSION = 1 << LOAD_SESSION,
    REQUESTS = OUTPUTS | SESSION,
    PLAYERS = 1 << LOAD_PLAYERS,
};

#define AT(member) offsetof(LoadPlan, member)

// clang-format off
static const Flag FLAGS[] = {
    {"server", "URL", FLAG_TEXT, AT(server), .help = "the server (http://localhost:8080)"},
    {"token", "TOKEN", FLAG_TEXT, AT(token), .help = "its token ($FLIPBOOK_TOKEN)"},
    {"header", "'NAME: VALUE'", FLAG_TEXTS, AT(headers),
     "send this with every request; may be repeated", .letter = 'H'},
    {"mode", "MODE", FLAG_TEXT, AT(mode_name),
     .help = "frame, state, stream, movie, session or players (frame)"},
    {"rate", "N", FLAG_NUMBER, AT(rate),
     "requests a second (none: each as soon as the last is answered); or each bot's inputs a "
     "second (5)", .min = 0.01, .max = LOAD_RATE_MAX},
    {"duration", "SECONDS", FLAG_SECONDS, AT(duration),
     "of the run, or of each run of a ramp; also as 500ms, 2s, 5m or 1h (10)",
     .min = 0.01, .max = 1e6},
    {"timeout", "SECONDS", FLAG_SECONDS, AT(timeout),
     "for an answer, from when it was due, or for a stream's frame (30)", .min = 0.01, .max = 3600},

    {"connections", "N", FLAG_WHOLE, AT(connections),
     "requests under way at once, and sessions (16)", .min = 1, .max = 50000, .commands = REQUESTS},
    {"requests", "N", FLAG_WHOLE, AT(requests),
     "end after this many", .min = 1, .max = 1e12, .commands = REQUESTS},
    {"vary", "NAME=TEXT|FILE", FLAG_TEXTS, AT(vary),
     "a parameter in which {n} counts the requests and {COLUMN} is a cell; or a CSV or JSON Lines "
     "file with a row for each request; may be repeated", .commands = REQUESTS},
    {"post", NULL, FLAG_SWITCH, AT(post),
     "send the document and its files with each request, and store nothing", .commands = OUTPUTS},
    {"file", "ASSET=PATH", FLAG_TEXTS, AT(files),
     "send this with each request, in place of that asset's file", .commands = OUTPUTS},
    {"span", "TICKS", FLAG_WHOLE, AT(span),
     "frames and states go round this many ticks (3600; with --vary, one)",
     .min = 1, .max = 1e9, .commands = ONE_TICK},
    {"reuse", NULL, FLAG_SWITCH, AT(reuse),
     "let the server reuse the parts of frames that have not changed", .commands = REQUESTS},
    {"cache", NULL, FLAG_SWITCH, AT(cache),
     "also let its cache answer, and ask for one tick", .commands = REQUESTS},
    {"step", "JSON", FLAG_TEXT, AT(step), "the body of a session's steps ({})", .commands = SESSION},
    {"sample", "N", FLAG_WHOLE, AT(sample),
     "pictures to check afterwards, picked at random (16)", .max = 10000, .commands = REQUESTS},

    {"matches", "N", FLAG_WHOLE, AT(matches),
     "matches played at once (4)", .min = 1, .max = LOAD_MATCHES_MAX, .commands = PLAYERS},
    {"bots", "N", FLAG_WHOLE, AT(bots),
     "in each match (the players that the document names, else 4)",
     .min = 1, .max = 1000, .commands = PLAYERS},
    {"keys", "A,B", FLAG_TEXT, AT(keys),
     "that bots press (those of the document's controllers)", .commands = PLAYERS},
    {"join", "JSON", FLAG_TEXT, AT(join),
     "the step that seats {player} (the document's own way, or a spawn of its hero's prefab)",
     .commands = PLAYERS},
    {"rollback", "MS", FLAG_NUMBER, AT(rollback),
     "the matches' rollback window (200)", .max = 60000, .commands = PLAYERS},
    {"late", "PERCENT", FLAG_NUMBER, AT(late),
     "of inputs are for a tick half that window ago (10)", .max = 100, .commands = PLAYERS},
    {"compress", NULL, FLAG_SWITCH, AT(compress),
     "offer permessage-deflate, as browsers do", .commands = PLAYERS},

    {"max-p99", "MS", FLAG_NUMBER, AT(max_p99),
     "fail if the successes' 99th percentile is higher (for a ramp of players: 100)",
     .min = 0.001, .max = 3.6e6},
    {"max-errors", "PERCENT", FLAG_NUMBER, AT(max_errors),
     "fail if more are refused or fail (with --max-p99: 1)", .max = 100},
    {"ramp", NULL, FLAG_SWITCH, AT(ramp),
     .help = "find the highest rate that meets both, from --rate (50); or the most --matches"},
    {"json", NULL, FLAG_SWITCH, AT(json), .help = "print the report as JSON"},
    {"html", "FILE", FLAG_TEXT, AT(html), .help = "also write it as a page with plots"},
    {"help", NULL, FLAG_FINAL, AT(help), "print this", .letter = 'h'},
    {0},
};
// clang-format on

void load_plan_print_help(FILE *out) {
    fputs("Usage: flipbook load FILE|URL [OPTION...] [--PARAMETER VALUE...]\n\n"
          "Drives a server with a document, or asks for a URL, and reports how it held up.\n\n",
          out);
    flags_print(&(FlagsDesc){.flags = FLAGS, .command = ~0U}, out);
    fputs("\nAny other flag is a parameter of the requests, such as --scale 2.\n\n"
          "  flipbook load examples/scorecard.json --vary 'set.name.text=Player {n}' --rate 100\n"
          "  flipbook load examples/julia.json --ramp --max-p99 50 --duration 3s --html load.html\n"
          "  flipbook load examples/julia.json --mode movie --format mp4 --to 2000 --requests 20\n"
          "  flipbook load examples/coins.json --mode players --ramp\n",
          out);
}

static const char *given_param(const LoadPlan *plan, const char *name) {
    ARRAY_EACH(param, &plan->params) {
        if (strcmp(param->name, name) == 0) {
            return param->value;
        }
    }
    return NULL;
}

// Whether the requests have it: as a flag, by --vary, or in the URL.
static bool has_param(const LoadPlan *plan, const char *name) {
    bool has = given_param(plan, name) != NULL;
    ARRAY_EACH(param, &plan->variation.params) {
        has |= strcmp(param->name, name) == 0;
    }
    for (const char *at = plan->subject; plan->is_url && (at = strpbrk(at, "?&"));) {
        at++;
        has |= strncmp(at, name, strlen(name)) == 0 && at[strlen(name)] == '=';
    }
    return has;
}

static bool default_param(LoadPlan *plan, const char *name, const char *value, Error *err) {
    return has_param(plan, name) || ARRAY_PUSH(&plan->params, (Argument){name, value}) ||
           error_no_memory(err);
}

static bool wrong(Error *err, const char *message) {
    return error_set(err, ERROR_PARAMETER, "%s", message);
}

static bool choose_mode(LoadPlan *plan, Error *err) {
    if (!plan->mode_name) { // Only a movie has both a format and an end.
        bool has_end = has_param(plan, "to") || has_param(plan, "toTick");
        plan->mode = has_end && given_param(plan, "format") ? LOAD_MOVIE : LOAD_FRAME;
        return true;
    }
    while (strcmp(LOAD_MODES[plan->mode].name, plan->mode_name) != 0) {
        if (++plan->mode == LOAD_MODE_COUNT) {
            return error_set(
                err, ERROR_PARAMETER,
                "--mode: expected frame, state, stream, movie, session or players, got \"%s\"",
                plan->mode_name);
        }
    }
    return true;
}

// A flag that would do nothing is a mistake.
static bool check_flags(const LoadPlan *plan, char *const *words, Error *err) {
    for (; *words && strcmp(*words, "--") != 0; words++) {
        for (const Flag *flag = FLAGS; flag->name && strncmp(*words, "--", 2) == 0; flag++) {
            size_t size = strcspn(*words + 2, "=");
            if (flag->commands && !(flag->commands & 1U << plan->mode) &&
                strncmp(flag->name, *words + 2, size) == 0 && !flag->name[size]) {
                return error_set(err, ERROR_PARAMETER, "--%s has no meaning in --mode %s",
                                 flag->name, LOAD_MODES[plan->mode].name);
            }
        }
    }
    ARRAY_EACH(header, &plan->headers) {
        size_t size = strcspn(*header, ": \t");
        if (!size || (*header)[size] != ':' || strpbrk(*header, "\r\n")) {
            return wrong(err, "--header: expected one line, such as 'Accept: image/png'");
        }
    }
    ARRAY_EACH(file, &plan->files) {
        if (**file == '=' || !strchr(*file, '=')) {
            return wrong(err, "--file: expected an asset and a path, such as avatar=face.png");
        }
    }
    if (plan->token && strpbrk(plan->token, "\r\n")) {
        return wrong(err, "the token has a line break");
    }
    if (plan->is_url && (plan->post || plan->server || !(1U << plan->mode & OUTPUTS))) {
        return wrong(
            err, "--post, --server, --mode session and --mode players need a document, not a URL");
    }
    return !(plan->post && plan->files.count) ||
           wrong(err, "--file is for a stored document, and not for --post");
}

// The first request's stand for all. Those of a URL are its server's to judge.
static bool check_params(LoadPlan *plan, Error *err) {
    Arguments arguments = {0};
    Buffer value = {0};
    bool ok = ARRAY_ASSIGN(&arguments, &plan->params);
    ARRAY_EACH(param, &plan->variation.params) {
        buffer_clear(&value);
        if (ok && variation_value(&plan->variation, param, 0, &value)) {
            const char *text = arena_string(&plan->arena, buffer_string(&value), value.size);
            ok = text && ARRAY_PUSH(&arguments, (Argument){param->name, text});
        }
    }
    Params params = {0};
    ok = ok ? params_read(&params, LOAD_MODES[plan->mode].uses, arguments.items, arguments.count,
                          NULL, err)
            : error_no_memory(err);
    if (ok && plan->mode == LOAD_STREAM && params.format != FORMAT_MULTIPART) {
        ok = wrong(err, "--mode stream measures only the format multipart: try --mode movie");
    } else if (ok && plan->mode == LOAD_MOVIE && !format_is_movie(params.format)) {
        ok = wrong(err, "--mode movie measures gif, apng, webp, mp4 and webm");
    }
    params_free(&params);
    buffer_free(&value);
    ARRAY_FREE(&arguments);
    return ok;
}

static bool fill_defaults(LoadPlan *plan, Error *err) {
    if (!plan->is_url) { // A URL may be anyone's, and must not be given the variable's token.
        plan->server = plan->server ? plan->server : "http://localhost:8080";
        plan->token = plan->token ? plan->token : getenv("FLIPBOOK_TOKEN");
    }
    if (isnan(plan->duration)) {
        plan->duration = plan->requests ? INFINITY : 10;
    }
    if (!(1U << plan->mode & ONE_TICK) || has_param(plan, "tick") || has_param(plan, "t")) {
        plan->span = 0;
    } else if (!plan->span && !plan->cache && !plan->is_url && !plan->vary.count) {
        plan->span = 3600;
    }
    plan->is_endless =
        plan->mode == LOAD_STREAM && !has_param(plan, "to") && !has_param(plan, "toTick");
    if (plan->mode == LOAD_PLAYERS) {
        plan->rate = isnan(plan->rate) ? 5 : plan->rate;
        plan->max_p99 = plan->ramp && isnan(plan->max_p99) ? 100 : plan->max_p99;
    }
    if (isnan(plan->max_errors) && !isnan(plan->max_p99)) {
        plan->max_errors = 1; // Or a server could be quick by refusing nearly everything.
    }
    // A real player has a signed link, which shows no other player's input.
    return plan->mode == LOAD_PLAYERS                  ? default_param(plan, "players", "own", err)
           : plan->mode == LOAD_MOVIE && !plan->is_url ? default_param(plan, "format", "gif", err)
                                                       : true;
}

static bool check_run(const LoadPlan *plan, Error *err) {
    if (plan->ramp && isnan(plan->max_p99)) {
        return wrong(err, "--ramp needs --max-p99");
    }
    if (plan->ramp && plan->requests) {
        return wrong(err, "the runs of a ramp last for --duration, and take no --requests");
    }
    if (plan->is_endless && (plan->ramp || plan->rate > 0 || plan->requests)) {
        return wrong(err, "streams at a rate or by count need an end, such as --to 1000");
    }
    return plan->mode != LOAD_PLAYERS || !has_param(plan, "player") ||
           wrong(err, "--player has no meaning in --mode players: each bot is its own");
}

// The page must not take the place of the document, or of a file that a flag names.
static bool check_page(const LoadPlan *plan, Error *err) {
    Inputs inputs = {0};
    bool ok = plan->is_url || inputs_add(&inputs, plan->subject, err);
    ARRAY_EACH(flag, &plan->vary) {
        ok = ok && inputs_add(&inputs, *flag, err);
    }
    ARRAY_EACH(flag, &plan->files) {
        ok = ok && inputs_add(&inputs, strchr(*flag, '=') + 1, err);
    }
    ok = ok && inputs_check_output(&inputs, plan->html, err);
    ARRAY_FREE(&inputs);
    return ok;
}

static bool settle(LoadPlan *plan, const Texts *operands, char *const *words, Error *err) {
    if (operands->count != 1) {
        return wrong(err, operands->count ? "one document only" : "name a document or a URL");
    }
    plan->subject = operands->items[0];
    plan->is_url = strncasecmp(plan->subject, "http://", 7) == 0 ||
                   strncasecmp(plan->subject, "https://", 8) == 0;
    return variation_read(&plan->variation, &plan->vary, err) && choose_mode(plan, err) &&
           fill_defaults(plan, err) && check_flags(plan, words, err) &&
           (plan->is_url || check_params(plan, err)) && check_run(plan, err) &&
           (!plan->html || check_page(plan, err));
}

bool load_plan_read(LoadPlan *plan, char *const *words, Error *err) {
    *plan = (LoadPlan){
        .step = "{}",
        .connections = 16,
        .rate = NAN,
        .duration = NAN,
        .timeout = 30,
        .sample = 16,
        .max_p99 = NAN,
        .max_errors = NAN,
        .matches = 4,
        .rollback = 200,
        .late = 10,
    };
    Texts operands = {0};
    FlagsDesc desc = {FLAGS,
                      plan,
                      .command = ~0U,
                      .param_uses = ~0U,
                      .params = &plan->params,
                      .operands = &operands,
                      .arena = &plan->arena};
    bool ok = flags_read(&desc, words, err) && (plan->help || settle(plan, &operands, words, err));
    ARRAY_FREE(&operands);
    return ok;
}

void load_plan_free(LoadPlan *plan) {
    ARRAY_FREE(&plan->headers);
    ARRAY_FREE(&plan->files);
    ARRAY_FREE(&plan->vary);
    ARRAY_FREE(&plan->params);
    variation_free(&plan->variation);
    arena_free(&plan->arena);
}
