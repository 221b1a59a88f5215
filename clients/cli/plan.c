#include "clients/cli/plan.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool plan_number_name(const char *name, int64_t number, Buffer *out) {
    for (const char *mark = strchr(name, '%'); mark; mark = strchr(mark + 1, '%')) {
        size_t digits = strspn(mark + 1, "0123456789");
        // Neither "my%20doc" nor "100%done" asks for a number.
        if (digits <= 2 && mark[1 + digits] == 'd' && !isalpha((unsigned char)mark[2 + digits])) {
            buffer_printf(out, "%.*s%0*" PRId64 "%s", (int)(mark - name), name,
                          (int)strtol(mark + 1, NULL, 10), number, mark + digits + 2);
            return true;
        }
    }
    buffer_add_string(out, name);
    return false;
}

static bool refuse(const char *reason, Error *err) {
    return error_set(err, ERROR_PARAMETER, "%s", reason);
}

static bool is_standard_output(const Options *options) {
    return options->output && strcmp(options->output, "-") == 0;
}

// The format of that name or file ending, or FORMAT_NONE. Of "webp" it is the still.
static Format format_named(const char *name) {
    for (int format = FORMAT_NONE + 1; format < FORMAT_COUNT; format++) {
        if (strcasecmp(FORMAT_INFO[format].name, strcasecmp(name, "jpg") ? name : "jpeg") == 0) {
            return (Format)format;
        }
    }
    return FORMAT_NONE;
}

static Format format_of_file(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return format_named(dot ? dot + 1 : "");
}

// Removes the argument, and returns its value or NULL.
static const char *take_argument(Options *options, const char *name) {
    for (uint32_t i = 0; i < options->arguments.count; i++) {
        Argument argument = options->arguments.items[i];
        if (strcmp(argument.name, name) == 0) {
            array_splice(&options->arguments.any, sizeof argument, i, 1, 0);
            return argument.value;
        }
    }
    return NULL;
}

static bool asks_for_range(const Options *options) {
    bool asks = false;
    ARRAY_EACH(argument, &options->arguments) {
        unsigned uses = param_find(argument->name)->uses;
        asks |= !(uses & (USE_FRAME | USE_STATE | USE_DOCUMENT));
    }
    return asks;
}

static bool read_params(Options *options, unsigned uses, const char *format, Error *err) {
    return params_read(&options->params, uses | USE_DOCUMENT, options->arguments.items,
                       options->arguments.count, format, err);
}

// `--format` wins, so that an APNG can be named ".png".
static bool choose_format(Options *options, Format *format, Error *err) {
    const char *given = take_argument(options, "format");
    bool is_unnamed = !options->output || is_standard_output(options);
    // A lossy picture can equal only one of its own format.
    Format old = format_of_file(options->compare);
    *format = given         ? format_named(given)
              : !is_unnamed ? format_of_file(options->output)
              : FORMAT_INFO[old].has_quality && FORMAT_INFO[old].uses & USE_FRAME ? old
                                                                                  : FORMAT_PNG;
    if (*format != FORMAT_MULTIPART && FORMAT_INFO[*format].uses & (USE_FRAME | USE_FRAMES)) {
        return true;
    }
    return given
               ? error_set(
                     err, ERROR_PARAMETER,
                     "--format: expected png, jpeg, webp, gif, apng, mp4, webm or rgba, got \"%s\"",
                     given)
               : error_set(err, ERROR_PARAMETER,
                           "the format of \"%s\" cannot be told: end its name in .png, .jpg, "
                           ".webp, .gif, .apng, .mp4, .webm or .rgba, or give --format",
                           options->output);
}

// A range of stills such as JPEGs is the command line's own, so its parameters are read as a
// range's, and its quality as a single picture's.
static bool read_still_range(Options *options, Format format, Error *err) {
    Argument quality = {"quality", take_argument(options, "quality")};
    Params single;
    const char *name = FORMAT_INFO[format].name;
    bool ok = params_read(&single, USE_FRAME, &quality, quality.value != NULL, name, err) &&
              read_params(options, USE_FRAMES, NULL, err);
    options->params.format = (int)format;
    options->params.quality = single.quality;
    params_free(&single);
    return ok && (!options->server || refuse("a server streams no JPEGs or WebPs: use .png", err));
}

static bool settle_range(Options *options, Format format, Error *err) {
    format = format == FORMAT_WEBP && !options->is_numbered ? FORMAT_ANIMATED_WEBP : format;
    const char *name = format == FORMAT_PNG ? NULL : FORMAT_INFO[format].name;
    if (name && !(FORMAT_INFO[format].uses & USE_FRAMES)
            ? !read_still_range(options, format, err)
            : !read_params(options, USE_FRAMES, name, err)) {
        return false;
    }
    bool holds_many = format_is_movie(format) || format == FORMAT_RGBA;
    if (options->compare) {
        return refuse("--compare takes one picture, not a range", err);
    }
    if (options->is_numbered && format_is_movie(format)) {
        return refuse("an animation or video is one file, so its name takes no %d", err);
    }
    if (!holds_many && !options->is_numbered && !is_standard_output(options)) {
        return refuse("a range needs an output such as out.gif, out.mp4, frame-%04d.png or -", err);
    }
    return true;
}

static bool settle_render(Options *options, Error *err) {
    if (!options->output && !options->compare) {
        return refuse("say where to write, as in -o frame.png", err);
    }
    if (options->diff && !options->compare) {
        return refuse("--diff needs --compare", err);
    }
    if (options->diff && options->output && strcmp(options->diff, options->output) == 0) {
        return refuse("--diff would overwrite the picture of -o: name another file", err);
    }
    if (format_of_file(options->diff) != FORMAT_NONE &&
        format_of_file(options->diff) != FORMAT_PNG) {
        return refuse("--diff writes a PNG, so end its name in .png", err);
    }
    Format format;
    if (!choose_format(options, &format, err)) {
        return false;
    }
    Buffer name = {0};
    options->is_numbered = options->output && plan_number_name(options->output, 0, &name);
    buffer_free(&name);
    if (asks_for_range(options) || options->is_numbered || format_is_movie(format)) {
        return settle_range(options, format, err);
    }
    return read_params(options, USE_FRAME, FORMAT_INFO[format].name, err) &&
           (!options->compare || format != FORMAT_RGBA ||
            refuse("--compare needs the format png, jpeg or webp", err));
}

static bool settle_state(Options *options, Error *err) {
    options->output = options->output ? options->output : "-";
    return read_params(options, asks_for_range(options) ? USE_STATES : USE_STATE, NULL, err) &&
           (options->params.format != FORMAT_SSE || refuse("sse is only for HTTP", err));
}

bool plan_settle(Options *options, Error *err) {
    if (options->documents.count == 0) {
        return refuse("name a document, or - for standard input", err);
    }
    if (options->documents.count > 1 && options->action != ACTION_CHECK) {
        return error_set(err, ERROR_PARAMETER, "expected one document, but \"%s\" is a second",
                         options->documents.items[1]);
    }
    if (options->server && options->fonts.count + options->plugins.count > 0) {
        return refuse("with --server, --font and --plugin are for that server to be given", err);
    }
    if (options->server && options->ffmpeg) {
        return refuse("with --server, --ffmpeg is for that server to be given", err);
    }
    if (options->action == ACTION_CHECK) {
        return true;
    }
    if (!(options->action == ACTION_RENDER ? settle_render : settle_state)(options, err)) {
        return false;
    }
    const Params *params = &options->params;
    bool is_endless = options_want_many(options) && isnan(params->to) && isnan(params->to_tick);
    return !is_endless || is_standard_output(options) ||
           refuse("a range that goes to a file needs an end: give --to or --toTick", err);
}
