#include "clients/cli/action.h"

#include "api/plugins/setup.h"
#include "api/problem/problem.h"
#include "clients/cli/local.h"
#include "clients/cli/remote.h"
#include "core/base/memory.h"
#include "core/objects/registry.h"

#include <stdlib.h>

// Leaves the errors to report in `ours`. Those are the server's, but for two cases. If both sides
// found the same errors, the local ones know their lines. And if a local limit kept a file from
// being sent, that limit is the cause, and not the file that the server misses.
static void merge_errors(const char *name, Errors *ours, Errors *theirs) {
    bool agree = ours->count == theirs->count;
    for (size_t i = 0; agree && i < ours->count; i++) {
        Error named = *errors_at(ours, i); // The server knows a map by its name, and tells that.
        error_in_file(&named, name ? name : "");
        const char *detail = errors_at(theirs, i)->message;
        agree = strcmp(problem_detail(errors_at(ours, i)).text, detail) == 0 ||
                strcmp(problem_detail(&named).text, detail) == 0;
    }
    agree |= ours->count && ours->first.code == ERROR_LIMIT && theirs->count &&
             theirs->first.code == ERROR_FILE;
    errors_free(agree ? theirs : ours);
    *ours = agree ? *ours : *theirs;
}

static bool produce(Engine *engine, const Options *options, SourceFile *source, Output *output,
                    Errors *errors) {
    Error err = {0};
    bool is_valid = source_read(source, engine, options->params.overrides,
                                options->params.override_count, errors);
    if ((is_valid || options->server) && !output_open(output, options, source, &err)) {
        errors_free(errors);
        return errors_push(errors, &err);
    }
    if (options->server) {
        Errors theirs = {0};
        bool ok = remote_run(source, output, &theirs) &&
                  (output_finish(output, &err) || errors_push(&theirs, &err));
        merge_errors(source->name, errors, &theirs);
        return ok;
    }
    if (!is_valid || options->action == ACTION_CHECK) {
        return is_valid;
    }
    if (engine->limits.seek_seconds == LIMITS_DEFAULT.seek_seconds) {
        // However long a replay is, its end can be asked for.
        engine->limits.seek_seconds +=
            (int64_t)((double)source_last_tick(source) / source->document->tick_rate);
    }
    return (local_run(source, output, &err) && output_finish(output, &err)) ||
           errors_push(errors, &err);
}

static int run_document(Engine *engine, const Options *options, const char *path) {
    SourceFile source;
    Output output = {0};
    Errors errors = {0};
    Error err = {0};
    bool ok = source_open(&source, path, &engine->limits, &err)
                  ? produce(engine, options, &source, &output, &errors)
                  : errors_push(&errors, &err);
    output_close(&output);
    if (!ok) {
        source_report(&source, &engine->limits, &errors);
    }
    int status = ok ? EXIT_DONE : errors.first.code == ERROR_PARAMETER ? EXIT_USAGE : EXIT_INVALID;
    errors_free(&errors);
    source_close(&source);
    return status;
}

int action_run(const Options *options) {
    mem_set_budget((size_t)options->memory_mb << 20);
    EngineSetup setup = {
        .limits = &options->limits,
        .isa = getenv("FLIPBOOK_ISA"),
        .fonts = options->fonts.items,
        .font_count = options->fonts.count,
        .plugins = options->plugins.items,
        .plugin_count = options->plugins.count,
    };
    Error err = {0};
    Engine *engine = engine_set_up(&setup, &err);
    if (!engine) {
        terminal_say("flipbook: %s", problem_detail(&err).text);
        return err.code == ERROR_PARAMETER ? EXIT_USAGE : EXIT_INVALID;
    }
    int worst = EXIT_DONE;
    ARRAY_EACH(path, &options->documents) {
        int status = run_document(engine, options, *path);
        worst = status > worst ? status : worst;
    }
    engine_destroy(engine);
    return worst;
}
