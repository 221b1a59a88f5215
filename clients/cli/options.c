#include "clients/cli/options.h"

#include "clients/cli/plan.h"
#include "core/base/system/machine.h"

#define AT(member) offsetof(Options, member)

// clang-format off
static const Flag FLAGS[] = {
    {"output", "OUT", FLAG_TEXT, AT(output), "Where to write, or - for standard output; also -o",
     .commands = ACTION_RENDER | ACTION_STATE, .letter = 'o'},
    {"compare", "OLD.png", FLAG_TEXT, AT(compare),
     "Exits with 1 unless the picture has exactly these pixels", .commands = ACTION_RENDER},
    {"diff", "OUT.png", FLAG_TEXT, AT(diff),
     "Where to write a picture of the differences, if there are any", .commands = ACTION_RENDER},
    {"server", "URL", FLAG_TEXT, AT(server), .help = "Has this flipbookd do the work"},
    {"token", "TOKEN", FLAG_TEXT, AT(token),
     .help = "The server's token; by default $FLIPBOOK_TOKEN"},
    {"font", "FILE", FLAG_TEXTS, AT(fonts), .help =
     "A font for characters that the document's and the built-in one lack; may be repeated"},
    {"plugin", "FILE", FLAG_TEXTS, AT(plugins),
     .help = "A shared library that adds a generated texture; may be repeated"},
    {"ffmpeg", "FILE", FLAG_TEXT, AT(ffmpeg),
     "The program that encodes MP4 and WebM; by default ffmpeg, in PATH", .commands = ACTION_RENDER},
    {"threads", "N", FLAG_WHOLE, AT(threads), "Threads that draw; by default the usable cores",
     .min = 1, .max = 1024, .commands = ACTION_RENDER},
    {"memory-mb", "N", FLAG_WHOLE, AT(memory_mb),
     "The memory budget in MiB; by default three quarters of the usable memory",
     .min = 1, .max = 1 << 30},
    {"help", NULL, FLAG_FINAL, AT(wants_help), "Prints this", .letter = 'h'},
    {0},
};
// clang-format on

// Leaves out the limits on what only a server has, such as requests and sessions.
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

static FlagsDesc describe(Options *options) {
    return (FlagsDesc){
        .flags = FLAGS,
        .settings = options,
        .command = options->action,
        .limits = &options->limits,
        .takes_limit = limit_applies,
        .param_uses = uses_of(options->action),
        .params = &options->arguments,
        .operands = &options->documents,
        .refuses_repeats = true,
        .arena = &options->arena,
    };
}

bool options_read(Options *options, Action action, char *const *argv, Error *err) {
    *options = (Options){.action = action,
                         .memory_mb = machine_memory_bytes() / 4 * 3 >> 20,
                         .limits = default_limits()};
    FlagsDesc desc = describe(options);
    return flags_read(&desc, argv, err) && (options->wants_help || plan_settle(options, err));
}

void options_free(Options *options) {
    ARRAY_FREE(&options->documents);
    ARRAY_FREE(&options->fonts);
    ARRAY_FREE(&options->plugins);
    ARRAY_FREE(&options->arguments);
    params_free(&options->params);
    arena_free(&options->arena);
}

void options_print_flags(Action action, FILE *out) {
    Options defaults = {.action = action, .limits = default_limits()};
    FlagsDesc desc = describe(&defaults);
    fputs("\nFlags:\n", out);
    flags_print(&desc, out);
    fputs(desc.param_uses ? "\nParameters, as in the HTTP interface:\n" : "", out);
    flags_print_params(&desc, out);
    fputs("\nLimits, with their defaults:\n", out);
    flags_print_limits(&desc, out);
}
