#include "clients/cli/action.h"

#include "api/plugins/setup.h"
#include "api/problem/problem.h"
#include "clients/cli/local.h"
#include "clients/cli/remote.h"
#include "core/base/memory.h"
#include "core/objects/registry.h"

#include <stdlib.h>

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
        remote_merge_errors(source->name, errors, &theirs);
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
