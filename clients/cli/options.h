// The arguments of `flipbook render`, `state` and `check`.
#pragma once

#include "api/params/flags.h"

enum { EXIT_DONE = 0, EXIT_INVALID = 1, EXIT_USAGE = 2 };

typedef enum Action { ACTION_RENDER = 1 << 0, ACTION_STATE = 1 << 1, ACTION_CHECK = 1 << 2 } Action;

// A text that was not given is NULL. Borrows from `argv`.
typedef struct Options {
    Action action;
    Texts documents;    // One, but `check` takes any number. "-" is standard input.
    const char *output; // "-" is standard output.
    const char *compare, *diff;
    const char *server, *token;
    const char *ffmpeg;
    Texts fonts, plugins;
    int64_t threads; // 0 for the usable cores.
    int64_t memory_mb;
    Limits limits;
    bool wants_help;

    Arguments arguments; // The flags that are HTTP's parameters, but for a picture's format.
    Params params;
    bool is_numbered; // `output` has a place for a number, and each picture gets its own file.
    Arena arena;
} Options;

// `argv` begins after the action, and ends with NULL. Call options_free either way.
bool options_read(Options *options, Action action, char *const *argv, Error *err);
void options_free(Options *options);
void options_print_flags(Action action, FILE *out);

static inline bool options_want_many(const Options *options) {
    return options->params.uses & (USE_FRAMES | USE_STATES);
}
