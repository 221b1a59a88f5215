#include "clients/cli/options.h"

#include "clients/cli/plan.h"
#include "core/base/system/machine.h"
#include "core/base/values/suggest.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    THREADS_MAX = 1024,
    MEMORY_MB_MAX = 1 << 30,
    ACTION_ANY = ACTION_RENDER | ACTION_STATE | ACTION_CHECK
};

typedef enum FlagKind { FLAG_TEXT, FLAG_TEXTS, FLAG_THREADS, FLAG_MEGABYTES } FlagKind;

typedef struct Flag {
    const char *name, *value;
    FlagKind kind;
    unsigned actions;
    size_t offset; // In Options.
    const char *help;
} Flag;

static const Flag FLAGS[] = {
    {"output", "OUT", FLAG_TEXT, ACTION_RENDER | ACTION_STATE, offsetof(Options, output),
     "Where to write, or - for standard output; also -o"},
    {"compare", "OLD.png", FLAG_TEXT, ACTION_RENDER, offsetof(Options, compare),
     "Exits with 1 unless the picture has exactly these pixels"},
    {"diff", "OUT.png", FLAG_TEXT, ACTION_RENDER, offsetof(Options, diff),
     "Where to write a picture of the differences, if there are any"},
    {"server", "URL", FLAG_TEXT, ACTION_ANY, offsetof(Options, server),
     "Has this flipbookd do the work"},
    {"token", "TOKEN", FLAG_TEXT, ACTION_ANY, offsetof(Options, token),
     "The server's token; by default $FLIPBOOK_TOKEN"},
    {"font", "FILE", FLAG_TEXTS, ACTION_ANY, offsetof(Options, fonts),
     "A font for characters that the document's and the built-in one lack; may be repeated"},
    {"plugin", "FILE", FLAG_TEXTS, ACTION_ANY, offsetof(Options, plugins),
     "A shared library that adds a generated texture; may be repeated"},
    {"threads", "N", FLAG_THREADS, ACTION_RENDER, offsetof(Options, threads),
     "Threads that draw; by default the usable cores"},
    {"memory-mb", "N", FLAG_MEGABYTES, ACTION_ANY, offsetof(Options, memory_mb),
     "The memory budget in MiB; by default three quarters of the usable memory"},
    {0},
};

// The others bound what only a server has.
static bool limit_applies(const LimitInfo *info) {
    return info->offset != offsetof(Limits, body_bytes) &&
           info->offset <= offsetof(Limits, work_ms);
}

// Only memory bounds the size of the user's own document, which may be a long replay.
static Limits default_limits(void) {
    Limits limits = LIMITS_DEFAULT;
    limits.json_values = limit_info(offsetof(Limits, json_values))->highest;
    return limits;
}

static unsigned uses_of(Action action) {
    unsigned outputs = action == ACTION_RENDER ? USE_FRAME | USE_FRAMES : USE_STATE | USE_STATES;
    return action == ACTION_CHECK ? 0 : outputs | USE_DOCUMENT;
}

static bool read_count(const char *name, const char *text, int64_t highest, void *out, Error *err) {
    char *end;
    long long count = strtoll(text, &end, 10);
    if (*end || count < 1 || count > highest) {
        return error_set(err, ERROR_PARAMETER,
                         "--%s: expected a whole number from 1 to %" PRId64 ", got \"%s\"", name,
                         highest, text);
    }
    *(int64_t *)out = count;
    return true;
}

static bool read_flag(Options *options, const Flag *flag, const char *text, Error *err) {
    void *member = (char *)options + flag->offset;
    if (flag->kind == FLAG_THREADS || flag->kind == FLAG_MEGABYTES) {
        return read_count(flag->name, text,
                          flag->kind == FLAG_THREADS ? THREADS_MAX : MEMORY_MB_MAX, member, err);
    }
    if (flag->kind == FLAG_TEXTS) {
        return ARRAY_PUSH((Words *)member, text) || error_no_memory(err);
    }
    const char **single = member;
    if (*single) {
        return error_set(err, ERROR_PARAMETER, "--%s is given twice", flag->name);
    }
    *single = text;
    return true;
}

// What the name of a flag stands for: at most one of these is set.
typedef struct Meaning {
    const Flag *flag;
    const LimitInfo *limit;
    const ParamInfo *param;
} Meaning;

static bool find_meaning(Action action, const char *name, Meaning *meaning, Error *err) {
    Suggestion nearest = {.wrong = name};
    *meaning = (Meaning){0};
    for (const Flag *flag = FLAGS; flag->name; flag++) {
        if (flag->actions & action) {
            suggestion_offer(&nearest, flag->name);
            meaning->flag = strcmp(flag->name, name) == 0 ? flag : meaning->flag;
        }
    }
    for (const LimitInfo *limit = LIMIT_INFO; limit->flag; limit++) {
        if (limit_applies(limit)) {
            suggestion_offer(&nearest, limit->flag);
            meaning->limit = strcmp(limit->flag, name) == 0 ? limit : meaning->limit;
        }
    }
    for (const ParamInfo *param = PARAM_INFO; param->name; param++) {
        if (param->uses & uses_of(action)) {
            suggestion_offer(&nearest, param->name);
            meaning->param = param == param_find(name) ? param : meaning->param;
        }
    }
    return meaning->flag || meaning->limit || meaning->param ||
           error_set(err, ERROR_PARAMETER, "there is no flag --%s here%s", name,
                     suggestion_hint(&nearest, "--", "").text);
}

// Reads `--name=value`, `--name value` or a switch, and moves `*argv` to its last word.
static bool read_named(Options *options, char *const **argv, Error *err) {
    const char *word = strcmp(**argv, "-o") == 0 ? "--output" : **argv;
    word += word[1] == '-' ? 2 : 1;
    size_t length = strcspn(word, "=");
    const char *name = arena_string(&options->arena, word, length);
    Meaning meaning;
    if (!name) {
        return error_no_memory(err);
    }
    if (!find_meaning(options->action, name, &meaning, err)) {
        return false;
    }
    const char *value = word[length] ? word + length + 1 : NULL, *next = (*argv)[1];
    bool is_switch = meaning.param && meaning.param->kind == PARAM_BOOL;
    if (!value && is_switch && !(next && (!strcmp(next, "true") || !strcmp(next, "false")))) {
        value = "true";
    }
    if (!value && !(value = *++*argv)) {
        return error_set(err, ERROR_PARAMETER, "--%s needs a value", name);
    }
    if (meaning.limit) {
        return read_count(name, value, meaning.limit->highest,
                          (char *)&options->limits + meaning.limit->offset, err);
    }
    return meaning.flag
               ? read_flag(options, meaning.flag, value, err)
               : ARRAY_PUSH(&options->arguments, (Argument){name, value}) || error_no_memory(err);
}

bool options_read(Options *options, Action action, char *const *argv, Error *err) {
    *options = (Options){.action = action,
                         .memory_mb = machine_memory_bytes() / 4 * 3 >> 20,
                         .limits = default_limits()};
    bool takes_flags = true, ok = true;
    for (; ok && *argv; argv++) {
        const char *word = *argv;
        if (!takes_flags || word[0] != '-' || word[1] == '\0') {
            ok = ARRAY_PUSH(&options->documents, word) || error_no_memory(err);
        } else if (strcmp(word, "--") == 0) {
            takes_flags = false;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            options->wants_help = true;
            return true;
        } else {
            ok = read_named(options, &argv, err);
        }
    }
    return ok && plan_settle(options, err);
}

void options_free(Options *options) {
    ARRAY_FREE(&options->documents);
    ARRAY_FREE(&options->fonts);
    ARRAY_FREE(&options->plugins);
    ARRAY_FREE(&options->arguments);
    params_free(&options->params);
    arena_free(&options->arena);
}

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

static void print_flag(const char *name, const char *value, const char *help, FILE *out) {
    int column = fprintf(out, "  --%s%s", name, value);
    while (*help) {
        int length = (int)strcspn(help, " ");
        if (column + length >= HELP_WIDTH) {
            column = fprintf(out, "\n") - 1;
        }
        column += fprintf(out, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "",
                          length, help);
        help += length + (help[length] == ' ');
    }
    fputc('\n', out);
}

static void print_param(const ParamInfo *param, Buffer *value, FILE *out) {
    static const char *const VALUES[] = {
        [PARAM_NUMBER] = " N",    [PARAM_WHOLE] = " N",
        [PARAM_BOOL] = "",        [PARAM_CHOICE] = " ",
        [PARAM_FORMAT] = " NAME", [PARAM_TEXT] = " ID",
        [PARAM_NAMES] = " A,B",   [PARAM_OVERRIDE] = "ID.PROPERTY VALUE",
    };
    buffer_clear(value);
    buffer_add_string(value, VALUES[param->kind]);
    for (int i = 0; param->choices && param->choices[i]; i++) {
        buffer_printf(value, "%s%s", i ? "|" : "", param->choices[i]);
    }
    print_flag(param->name, buffer_string(value), param->help, out);
}

void options_print_flags(Action action, FILE *out) {
    char text[128];
    fputs("\nFlags:\n", out);
    for (const Flag *flag = FLAGS; flag->name; flag++) {
        if (flag->actions & action) {
            snprintf(text, sizeof text, " %s", flag->value);
            print_flag(flag->name, text, flag->help, out);
        }
    }
    fputs(uses_of(action) ? "\nParameters, as in the HTTP interface:\n" : "", out);
    Buffer value = {0};
    for (const ParamInfo *param = PARAM_INFO; param->name; param++) {
        if (param->uses & uses_of(action)) {
            print_param(param, &value, out);
        }
    }
    buffer_free(&value);
    fputs("\nLimits, with their defaults:\n", out);
    Limits defaults = default_limits();
    for (const LimitInfo *limit = LIMIT_INFO; limit->flag; limit++) {
        if (limit_applies(limit)) {
            snprintf(text, sizeof text, "%" PRId64 " %s", limit_value(&defaults, limit->offset),
                     limit->counts);
            print_flag(limit->flag, " N", text, out);
        }
    }
}
