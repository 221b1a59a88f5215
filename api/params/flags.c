#include "api/params/flags.h"

#include "core/base/text/suggest.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { OPTIONS_MAX = 128, HELP_COLUMN = 28, HELP_WIDTH = 100 };

// A flag or a limit that the program takes.
typedef struct Option {
    Flag flag;
    void *member;
    bool is_given;
} Option;

typedef struct FlagReader {
    const FlagsDesc *desc;
    Option options[OPTIONS_MAX];
    size_t count;
    bool is_finished;
} FlagReader;

static bool takes_flag(const FlagsDesc *desc, const Flag *flag) {
    return !flag->commands || (flag->commands & desc->command);
}

static bool takes_limit(const FlagsDesc *desc, const LimitInfo *limit) {
    return desc->limits && (!desc->takes_limit || desc->takes_limit(limit));
}

static void add_option(FlagReader *reader, Flag flag, void *base) {
    assert(reader->count < OPTIONS_MAX);
    reader->options[reader->count++] = (Option){flag, .member = (char *)base + flag.offset};
}

static bool is_truth(const char *text) {
    return text && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0);
}

static double seconds_in(const char *unit) {
    return !*unit || strcmp(unit, "s") == 0 ? 1
           : strcmp(unit, "ms") == 0        ? 0.001
           : strcmp(unit, "m") == 0         ? 60
           : strcmp(unit, "h") == 0         ? 3600
                                            : NAN;
}

static bool set_number(const Option *option, const char *text, Error *err) {
    const Flag *flag = &option->flag;
    bool is_whole = flag->kind == FLAG_WHOLE, is_time = flag->kind == FLAG_SECONDS;
    char *end;
    double number = strtod(text, &end);
    number *= is_time ? seconds_in(end) : *end ? NAN : 1;
    if (end == text || !(number >= flag->min && number <= flag->max) ||
        (is_whole && number != floor(number))) {
        return error_set(err, ERROR_PARAMETER, "expected a %s from %.15g to %.15g, got \"%s\"",
                         is_whole  ? "whole number"
                         : is_time ? "number of seconds"
                                   : "number",
                         flag->min, flag->max, text);
    }
    if (is_whole) {
        *(int64_t *)option->member = (int64_t)number;
    } else {
        *(double *)option->member = number;
    }
    return true;
}

static bool set(const FlagsDesc *desc, const Option *option, const char *text, Error *err) {
    if (!*text && desc->refuses_empty) {
        return error_set(err, ERROR_PARAMETER, "the value is empty");
    }
    switch (option->flag.kind) {
    case FLAG_SWITCH:
    case FLAG_FINAL:
        *(bool *)option->member = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return *(bool *)option->member || is_truth(text) || strcmp(text, "0") == 0 ||
               error_set(err, ERROR_PARAMETER, "expected true or false, got \"%s\"", text);
    case FLAG_TEXT:
        *(const char **)option->member = text;
        return !option->is_given || !desc->refuses_repeats ||
               error_set(err, ERROR_PARAMETER, "it is given twice");
    case FLAG_TEXTS:
        return ARRAY_PUSH((Texts *)option->member, text) || error_no_memory(err);
    default:
        return set_number(option, text, err);
    }
}

// Sets either `*option` or `*param`.
static bool find(FlagReader *reader, const char *name, Option **option, const ParamInfo **param,
                 Error *err) {
    Suggestion nearest = {.wrong = name};
    for (Option *each = reader->options; each < reader->options + reader->count; each++) {
        if (strcmp(each->flag.name, name) == 0 ||
            (*name && *name == each->flag.letter && !name[1])) {
            *option = each;
            return true;
        }
        suggestion_offer(&nearest, each->flag.name);
    }
    for (*param = PARAM_INFO; (*param)->name; ++*param) {
        if ((*param)->uses & reader->desc->param_uses) {
            if (*param == param_find(name)) {
                return true;
            }
            suggestion_offer(&nearest, (*param)->name);
        }
    }
    return error_set(err, ERROR_PARAMETER, "--%s is unknown%s", name,
                     suggestion_hint(&nearest, "--", "").text);
}

// Moves `*words` to the flag's last word.
static bool read_flag(FlagReader *reader, char *const **words, Error *err) {
    const FlagsDesc *desc = reader->desc;
    const char *word = **words + ((**words)[1] == '-' ? 2 : 1);
    size_t length = strcspn(word, "=");
    const char *name = arena_string(desc->arena, word, length);
    Option *option = NULL;
    const ParamInfo *param = PARAM_INFO;
    if (!(name ? find(reader, name, &option, &param, err) : error_no_memory(err))) {
        return false;
    }
    bool is_switch = option ? !option->flag.value : param->kind == PARAM_BOOL;
    const char *text = word[length]                          ? word + length + 1
                       : is_switch && !is_truth((*words)[1]) ? "true"
                                                             : *++*words;
    if (!text) {
        return error_set(err, ERROR_PARAMETER, "--%s needs a value",
                         option ? option->flag.name : name);
    }
    if (!option) {
        return ARRAY_PUSH(desc->params, (Argument){name, text}) || error_no_memory(err);
    }
    if (!set(desc, option, text, err)) {
        return error_prefix(err, "--%s: ", option->flag.name);
    }
    option->is_given = true;
    reader->is_finished = option->flag.kind == FLAG_FINAL && *(bool *)option->member;
    return true;
}

static bool read_words(FlagReader *reader, char *const *words, Error *err) {
    Texts *operands = reader->desc->operands;
    bool takes_flags = true, ok = true;
    for (char *const *at = words; ok && !reader->is_finished && *at; at++) {
        const char *word = *at;
        // Where there are no operands, a stray "-word" may be a secret, and is not to be quoted.
        if (!takes_flags || word[0] != '-' || !word[1] ||
            (!operands && word[1] != '-' && word[2])) {
            ok = operands ? ARRAY_PUSH(operands, word) || error_no_memory(err)
                          : error_set(err, ERROR_PARAMETER, "argument %td is not a flag",
                                      at - words + 1);
        } else if (strcmp(word, "--") == 0) {
            takes_flags = false;
        } else {
            ok = read_flag(reader, &at, err);
        }
    }
    return ok;
}

static bool set_each(const FlagsDesc *desc, const Option *option, const char *list, Error *err) {
    char *rest = arena_text(desc->arena, list);
    bool ok = rest || error_no_memory(err);
    while (ok && rest) {
        char *item = strsep(&rest, ",");
        ok = set(desc, option, item + strspn(item, " "), err);
    }
    return ok;
}

static bool read_variable(const FlagsDesc *desc, const Option *option, Error *err) {
    char name[64];
    size_t length = (size_t)snprintf(name, sizeof name, "FLIPBOOK_%s", option->flag.name);
    for (char *c = name; *c; c++) {
        *c = (char)(*c == '-' ? '_' : toupper(*c));
    }
    for (char *const *entry = desc->environment; entry && *entry; entry++) {
        // Compose files and unit files set a variable to nothing when they mean to leave it out.
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=' && (*entry)[length + 1]) {
            const char *text = *entry + length + 1;
            return (option->flag.kind == FLAG_TEXTS ? set_each : set)(desc, option, text, err) ||
                   error_prefix(err, "%s: ", name);
        }
    }
    return true;
}

bool flags_read(const FlagsDesc *desc, char *const *words, Error *err) {
    FlagReader reader = {.desc = desc};
    for (const Flag *flag = desc->flags; flag->name; flag++) {
        if (takes_flag(desc, flag)) {
            add_option(&reader, *flag, desc->settings);
        }
    }
    for (const LimitInfo *limit = LIMIT_INFO; limit->name; limit++) {
        if (takes_limit(desc, limit)) {
            Flag flag = {limit->name,   "N",      FLAG_WHOLE,
                         limit->offset, .min = 1, .max = (double)limit->highest};
            add_option(&reader, flag, desc->limits);
        }
    }
    bool ok = read_words(&reader, words, err);
    for (size_t i = 0; ok && !reader.is_finished && i < reader.count; i++) {
        const Option *option = &reader.options[i];
        ok =
            option->is_given || option->flag.kind == FLAG_FINAL || read_variable(desc, option, err);
    }
    return ok;
}

// Ends a line that has reached `column`, wrapping `help` at its spaces.
static void print_help(int column, const char *help, FILE *out) {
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

void flags_print(const FlagsDesc *desc, FILE *out) {
    for (const Flag *flag = desc->flags; flag->name; flag++) {
        if (takes_flag(desc, flag)) {
            print_help(fprintf(out, "  --%s %s", flag->name, flag->value ? flag->value : ""),
                       flag->help, out);
        }
    }
}

void flags_print_params(const FlagsDesc *desc, FILE *out) {
    static const char *const VALUES[] = {
        [PARAM_NUMBER] = " N",    [PARAM_WHOLE] = " N",
        [PARAM_BOOL] = "",        [PARAM_CHOICE] = " ",
        [PARAM_FORMAT] = " NAME", [PARAM_TEXT] = " ID",
        [PARAM_NAMES] = " A,B",   [PARAM_OVERRIDE] = "ID.PROPERTY VALUE",
    };
    static const char *const OVERRIDES[] = {
        [OVERRIDE_DATA] = "NAME VALUE", [OVERRIDE_ASSET] = "NAME FILE", [OVERRIDE_SEED] = " SEED"};
    for (const ParamInfo *param = PARAM_INFO; param->name; param++) {
        if (param->uses & desc->param_uses) {
            const char *value = param->override ? OVERRIDES[param->override] : VALUES[param->kind];
            int column = fprintf(out, "  --%s%s", param->name, value);
            for (int i = 0; param->choices && param->choices[i]; i++) {
                column += fprintf(out, "%s%s", i ? "|" : "", param->choices[i]);
            }
            print_help(column, param->help, out);
        }
    }
}

void flags_print_limits(const FlagsDesc *desc, FILE *out) {
    for (const LimitInfo *limit = LIMIT_INFO; limit->name; limit++) {
        if (takes_limit(desc, limit)) {
            char help[128];
            snprintf(help, sizeof help, "%s (%" PRId64 ")", limit->counts,
                     limit_value(desc->limits, limit->offset));
            print_help(fprintf(out, "  --%s N", limit->name), help, out);
        }
    }
}
