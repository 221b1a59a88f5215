// From arguments to Params.
#include "api/params/params.h"
#include "core/base/text/suggest.h"
#include "core/base/text/utf8.h"

#include <math.h>
#include <stdlib.h>

// As a time in seconds this is the year 5138, and in milliseconds 1973.
static const double EXPIRES_IN_MS = 1e11;

static bool refuse(const ParamInfo *info, const char *expected, const char *text, Error *err) {
    return error_set(err, ERROR_PARAMETER, "%s: expected %s, got %s", info->name, expected,
                     value_show_text(text).text);
}

static bool read_number(const ParamInfo *info, const char *text, double *out, Error *err) {
    bool is_whole = info->kind == PARAM_WHOLE;
    char *end;
    double number = strtod(text, &end);
    // strtod alone would also take blanks, hexadecimal, "inf" and "nan".
    bool is_decimal = *text && !*end && !text[strspn(text, "0123456789+-.eE")];
    if (!is_decimal || number < info->min || number > info->max ||
        (is_whole && number != floor(number))) {
        return error_set(err, ERROR_PARAMETER, "%s: expected a %snumber from %g to %g, got %s",
                         info->name, is_whole ? "whole " : "", info->min, info->max,
                         value_show_text(text).text);
    }
    *out = number + 0.0; // -0 becomes 0.
    return true;
}

// Of `names`, those that are NULL cannot be chosen.
static bool choose(const ParamInfo *info, const char *const *names, size_t count, const char *text,
                   int *out, Error *err) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && strcmp(names[i], text) == 0) {
            *out = (int)i;
            return true;
        }
    }
    Buffer expected = {0};
    for (size_t i = 0; i < count; i++) {
        if (names[i]) {
            buffer_printf(&expected, "%s%s", expected.size ? ", " : "one of ", names[i]);
        }
    }
    refuse(info, buffer_string(&expected), text, err);
    buffer_free(&expected);
    return false;
}

static bool read_choice(const ParamInfo *info, const char *text, int *out, Error *err) {
    size_t count = 0;
    while (info->choices[count]) {
        count++;
    }
    return choose(info, info->choices, count, text, out, err);
}

static bool read_format(const ParamInfo *info, unsigned uses, const char *text, int *out,
                        Error *err) {
    const char *names[FORMAT_COUNT];
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        bool fits = FORMAT_INFO[i].uses & (uses & USE_STEP ? USE_FRAME : uses);
        names[i] = fits ? FORMAT_INFO[i].name : NULL;
    }
    return choose(info, names, FORMAT_COUNT, strcmp(text, "jpg") == 0 ? "jpeg" : text, out, err);
}

static bool read_bool(const ParamInfo *info, const char *text, bool *out, Error *err) {
    *out = !text || strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *out || strcmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           refuse(info, "true or false", text, err);
}

static bool read_text(const char *text, Arena *arena, const char **out, Error *err) {
    *out = arena_text(arena, text);
    return *out || error_no_memory(err);
}

static bool read_names(const char *text, Arena *arena, Names *out, Error *err) {
    char *copy = arena_text(arena, text), *rest;
    out->items = ARENA_NEW(arena, const char *, strlen(text) / 2 + 1);
    if (!copy || !out->items) {
        return error_no_memory(err);
    }
    for (char *name = strtok_r(copy, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        out->items[out->count++] = name;
    }
    return true;
}

// `most` is how many overrides there can be in all.
static bool read_override(Params *params, const ParamInfo *info, const char *key, const char *text,
                          size_t most, Error *err) {
    for (size_t i = 0; i < params->override_count; i++) {
        if (params->overrides[i].kind == info->override &&
            strcmp(params->overrides[i].key, key) == 0) {
            return error_set(err, ERROR_PARAMETER, "%s%s is given twice", info->name, key);
        }
    }
    if (!params->overrides && !(params->overrides = ARENA_NEW(&params->arena, Override, most))) {
        return error_no_memory(err);
    }
    Override *override = &params->overrides[params->override_count++];
    override->kind = info->override;
    return read_text(key, &params->arena, &override->key, err) &&
           read_text(text, &params->arena, &override->text, err);
}

static bool read_value(Params *params, const ParamInfo *info, const Argument *argument,
                       size_t argument_count, Error *err) {
    void *member = (char *)params + info->offset;
    const char *text = argument->value ? argument->value : "";
    switch (info->kind) {
    case PARAM_NUMBER:
    case PARAM_WHOLE:
        return read_number(info, text, member, err);
    case PARAM_BOOL:
        return read_bool(info, argument->value, member, err);
    case PARAM_CHOICE:
        return read_choice(info, text, member, err);
    case PARAM_FORMAT:
        return read_format(info, params->uses, text, member, err);
    case PARAM_TEXT:
        return read_text(text, &params->arena, member, err);
    case PARAM_NAMES:
        return read_names(text, &params->arena, member, err);
    case PARAM_OVERRIDE:
        break;
    }
    return read_override(params, info, argument->name + strlen(info->name), text, argument_count,
                         err);
}

static bool refuse_unknown(const char *name, unsigned uses, Error *err) {
    if (param_find(name)) {
        return error_set(err, ERROR_PARAMETER, "the parameter %s does not apply here",
                         value_show_text(name).text);
    }
    Suggestion suggestion = {.wrong = name};
    for (const ParamInfo *info = PARAM_INFO; info->name; info++) {
        if (info->uses & uses) {
            suggestion_offer(&suggestion, info->name);
        }
    }
    return error_set(err, ERROR_PARAMETER, "the parameter %s is unknown%s",
                     value_show_text(name).text, suggestion_hint(&suggestion, "\"", "\"").text);
}

static bool is_utf8(const char *text) {
    return !text || utf8_valid_size(text, strlen(text)) == strlen(text);
}

// A set of rows of the table.
typedef uint64_t Given;

static Given row_bit(const ParamInfo *info) {
    return (Given)1 << (info - PARAM_INFO);
}

static bool read_arguments(Params *params, const Argument *arguments, size_t count, Given *given,
                           Error *err) {
    for (const Argument *argument = arguments; count && argument < arguments + count; argument++) {
        if (argument->name[0] == '_') {
            continue;
        }
        if (!is_utf8(argument->name) || !is_utf8(argument->value)) {
            return error_set(err, ERROR_PARAMETER, "a parameter is not UTF-8");
        }
        const ParamInfo *info = param_find(argument->name);
        if (!info || !(info->uses & params->uses)) {
            return refuse_unknown(argument->name, params->uses, err);
        }
        if (*given & row_bit(info) && info->kind != PARAM_OVERRIDE) {
            return error_set(err, ERROR_PARAMETER, "%s is given twice", info->name);
        }
        *given |= row_bit(info);
        if (!read_value(params, info, argument, count, err)) {
            return false;
        }
    }
    return true;
}

static bool settle_format(Params *params, const char *ending, Error *err) {
    int given = params->format;
    if (ending && !read_format(param_find("format"), params->uses, ending, &params->format, err)) {
        return false;
    }
    if (given && given != params->format) {
        return error_set(err, ERROR_PARAMETER, "format=%s contradicts the ending .%s",
                         FORMAT_INFO[given].name, ending);
    }
    for (int format = 0; !params->format && format < FORMAT_COUNT; format++) {
        params->format = FORMAT_INFO[format].uses & params->uses ? format : FORMAT_NONE;
    }
    return true;
}

static bool check_rivals(Given given, Error *err) {
    static const char *const RIVALS[][2] = {
        {"tick", "t"},    {"from", "fromTick"}, {"to", "toTick"},
        {"fps", "every"}, {"scale", "width"},   {"scale", "height"},
    };
    bool has_several = given & (given - 1);
    for (size_t i = 0; has_several && i < COUNT_OF(RIVALS); i++) {
        if (given & row_bit(param_find(RIVALS[i][0])) &&
            given & row_bit(param_find(RIVALS[i][1]))) {
            return error_set(err, ERROR_PARAMETER, "give %s or %s, not both", RIVALS[i][0],
                             RIVALS[i][1]);
        }
    }
    return true;
}

// What is wrong with how the values go together, or NULL.
static const char *find_misfit(const Params *params, bool has_end) {
    const FormatInfo *format = params_format(params);
    bool is_movie = format->movie;
    bool is_many = params->uses & (USE_FRAMES | USE_STATES | USE_SOCKET);
    if (params->expires >= EXPIRES_IN_MS) {
        return "expires: expected Unix seconds, but this is a time in milliseconds";
    }
    if (is_movie && !has_end) {
        return "an animation or video needs an end: give to or toTick";
    }
    if (is_movie && params->pace == PACE_REALTIME) {
        return "an animation or video cannot have pace=realtime";
    }
    if (is_many && params->pace == PACE_FAST && !has_end) {
        return "pace=fast needs an end: give to or toTick";
    }
    if (!isnan(params->loop) && (!is_movie || format->movie->is_video)) {
        return "loop is only for the formats gif, apng and webp";
    }
    if (params->dither && !format->has_dither) {
        return "dither is only for the format gif";
    }
    if (!isnan(params->quality) && !format->has_quality) {
        return "quality is only for the formats jpeg, webp, mp4 and webm";
    }
    if (params->compression && !format->has_compression) {
        return "compression is only for PNG and WebP";
    }
    return NULL;
}

bool params_read(Params *params, unsigned uses, const Argument *arguments, size_t count,
                 const char *ending, Error *err) {
    *params = (Params){.uses = uses, .pace = -1, .players = -1};
    for (const ParamInfo *info = PARAM_INFO; info->name; info++) {
        if (info->kind == PARAM_NUMBER || info->kind == PARAM_WHOLE) {
            *(double *)((char *)params + info->offset) = NAN;
        }
    }
    Given given = 0;
    if (!read_arguments(params, arguments, count, &given, err) || !check_rivals(given, err) ||
        !settle_format(params, ending, err)) {
        return false;
    }
    if (params->background && !background_parse(params->background, &(Background){0})) {
        return refuse(param_find("background"), "map, or a colour such as ff8800 or teal",
                      params->background, err);
    }
    bool has_end = !isnan(params->to) || !isnan(params->to_tick);
    if (params->pace < 0) {
        params->pace = has_end || uses & (USE_FRAME | USE_STATE) ? PACE_FAST : PACE_REALTIME;
    }
    if (params->players < 0) {
        params->players = params->sig || params->view ? PLAYERS_OWN : PLAYERS_ALL;
    }
    const char *misfit = find_misfit(params, has_end);
    return !misfit || error_set(err, ERROR_PARAMETER, "%s", misfit);
}

void params_free(Params *params) {
    arena_free(&params->arena);
    *params = (Params){0};
}
