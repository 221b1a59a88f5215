#include "clients/cli/output.h"

#include "clients/cli/compare.h"
#include "clients/cli/plan.h"

#include <unistd.h>

// The old picture may be replaced by the new one, but not by the differences.
static bool check_diff(const Output *output, Error *err) {
    const Options *options = output->options;
    Inputs old = {0};
    bool ok = inputs_check_output(&output->inputs, options->diff, err) &&
              inputs_add(&old, options->compare, err) &&
              inputs_check_output(&old, options->diff, err);
    ARRAY_FREE(&old);
    return ok;
}

bool output_open(Output *output, const Options *options, const SourceFile *source, Error *err) {
    *output = (Output){.options = options};
    if (options->action == ACTION_CHECK) {
        return true;
    }
    if (!inputs_list(&output->inputs, options, source, err) ||
        (options->diff && !check_diff(output, err))) {
        return false;
    }
    if (!options->output || options->is_numbered) {
        return true;
    }
    if (!inputs_check_output(&output->inputs, options->output, err) ||
        !atomic_file_open(&output->file, options->output, err)) {
        return false;
    }
    if (isatty(fileno(output->file.stream))) {
        output->bar = (ProgressBar){.began_ns = 1, .next_ns = INT64_MAX}; // It would garble states.
        return options->action != ACTION_RENDER ||
               error_set(err, ERROR_PARAMETER, "a terminal cannot show pictures: add a pipe");
    }
    return true;
}

static bool write_numbered(const Output *output, const Rope *item, Error *err) {
    Buffer name = {0};
    plan_number_name(output->options->output, output->count, &name);
    bool ok = name.failed ? error_no_memory(err)
                          : inputs_check_output(&output->inputs, buffer_string(&name), err) &&
                                disk_write(buffer_string(&name), item, err);
    buffer_free(&name);
    return ok;
}

bool output_put(Output *output, const Rope *item, Error *err) {
    const Options *options = output->options;
    bool ok = true;
    if (options->compare) {
        ok = rope_append_rope(&output->compared, item) || error_no_memory(err);
    } else if (options->is_numbered) {
        ok = write_numbered(output, item, err);
    } else {
        ok = atomic_file_write(&output->file, item, err);
    }
    progress_show(&output->bar, ++output->count, output->total,
                  options->action == ACTION_RENDER ? "frames" : "states");
    return ok;
}

bool output_put_buffer(Output *output, Buffer *bytes, Error *err) {
    Rope item = {0};
    bool ok = (rope_append(&item, blob_from_buffer(bytes)) || error_no_memory(err)) &&
              output_put(output, &item, err);
    rope_free(&item);
    return ok;
}

bool output_finish(Output *output, Error *err) {
    const Options *options = output->options;
    if (!options->compare) {
        return atomic_file_commit(&output->file, err);
    }
    // The old picture is read first, since the output may be about to replace it.
    Versions versions;
    bool ok = versions_load(&versions, options, &output->compared, err) &&
              (!options->output || (atomic_file_write(&output->file, &output->compared, err) &&
                                    atomic_file_commit(&output->file, err))) &&
              versions_judge(&versions, options, err);
    versions_free(&versions);
    return ok;
}

void output_close(Output *output) {
    progress_end(&output->bar);
    if (output->warning.glyphs.count) {
        terminal_say("flipbook: warning: %s", warning_text(&output->warning).text);
    }
    atomic_file_discard(&output->file);
    rope_free(&output->compared);
    ARRAY_FREE(&output->inputs);
}
