#include "clients/cli/remote.h"

#include "api/json/parse.h"
#include "api/params/range.h"
#include "api/problem/problem.h"
#include "clients/cli/prints.h"

#include <stdlib.h>

enum { TIMEOUT_MS = 10 * 60 * 1000 }; // A movie comes in one call.
enum { UNPROCESSABLE = 422 };         // The status of a tick that fails.

typedef struct Call {
    FlipbookClient *client;
    FlipbookSource source;
    const char **params;
    Output *output;
    Echo echo;
    int64_t awaited; // The last item of the range that the next answer holds.
    Error err;       // Of a failure on our side.
} Call;

static int place_in(const Value *map, const char *key) {
    const Value *value = value_get(map, key);
    bool fits = value_is(value, VALUE_NUMBER) && value->number > 0 && value->number < INT32_MAX;
    return fits ? (int)value->number : 0;
}

void remote_errors(const FlipbookError *failure, const char *server, Errors *errors) {
    ErrorCode code = error_code_named(failure->code, ERROR_UNAVAILABLE);
    Arena arena = {0};
    Value problem;
    Error error;
    bool is_json = failure->problem && json_parse(failure->problem, strlen(failure->problem),
                                                  &LIMITS_DEFAULT, &arena, &problem, &error);
    VALUE_EACH_ITEM(item, is_json ? value_get(&problem, "errors") : NULL) {
        const char *detail = value_get_text(item, "detail"),
                   *pointer = value_get_text(item, "pointer");
        error_set(&error, code, "%s", detail ? detail : failure->detail);
        error.has_pointer = pointer != NULL;
        snprintf(error.pointer, sizeof error.pointer, "%s", pointer ? pointer : "");
        error.line = place_in(item, "line");
        error.column = place_in(item, "column");
        errors_push(errors, &error);
    }
    if (errors->count == 0) {
        error_set(&error, code, "%s: %s", server, failure->detail);
        errors_push(errors, &error);
    }
    arena_free(&arena);
}

void remote_merge_errors(const char *name, Errors *ours, Errors *theirs) {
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

// Adds the code points of a Flipbook-Warning header, which may be NULL.
static void read_warning(const char *header, Warning *warning) {
    for (char *at = (char *)header; at && (at = strstr(at, "U+"));) {
        missing_note(&warning->glyphs, (uint32_t)strtoul(at + strlen("U+"), &at, 16));
        if (strcmp(at, " and more") == 0) {
            missing_note(&warning->glyphs, UINT32_MAX);
        }
    }
}

// Frees `data`, which may be NULL after a call that failed.
static bool put(Call *call, FlipbookData *data) {
    const FlipbookError *failure = flipbook_error(call->client);
    if (data || (failure && failure->status == UNPROCESSABLE)) {
        echo_until(&call->echo, call->awaited++);
    }
    if (!data) {
        return false;
    }
    Buffer item = {0};
    buffer_add(&item, data->bytes, data->size);
    if (call->output->options->action == ACTION_STATE && !strchr(data->bytes, '\n')) {
        buffer_add_char(&item, '\n');
    }
    read_warning(data->warning, &call->output->warning);
    flipbook_free(data);
    return output_put_buffer(call->output, &item, &call->err);
}

static bool fetch(Call *call) {
    const Options *options = call->output->options;
    bool wants_states = options->action == ACTION_STATE;
    if (options->action == ACTION_CHECK) {
        return flipbook_check(call->client, &call->source);
    }
    if (format_is_movie(options->params.format)) {
        call->awaited = call->echo.range.count;
        const char *format = FORMAT_INFO[options->params.format].name;
        return put(call, flipbook_movie(call->client, &call->source, format, call->params));
    }
    if (!options_want_many(options)) {
        return put(call, (wants_states ? flipbook_state : flipbook_frame)(
                             call->client, &call->source, call->params));
    }
    FlipbookStream *stream = (wants_states ? flipbook_states : flipbook_frames)(
        call->client, &call->source, call->params);
    while (stream && put(call, flipbook_next(stream))) {
    }
    bool ok = !flipbook_error(call->client) && call->err.code == ERROR_NONE;
    flipbook_stream_close(stream);
    return ok;
}

bool remote_source(const SourceFile *source, Arena *arena, FlipbookSource *out) {
    size_t count = 0;
    const File *used = files_used(source->files, &count);
    FlipbookFile *files = ARENA_NEW(arena, FlipbookFile, count + 1);
    for (size_t i = 0; files && i < count; i++) {
        files[i] = (FlipbookFile){used[i].path, used[i].bytes->bytes, used[i].bytes->size};
    }
    *out = (FlipbookSource){
        .document = {source->name, source->text->bytes, source->text->size},
        .files = files,
        .file_count = count,
    };
    return files != NULL;
}

static bool prepare(Call *call, const SourceFile *source, Arena *arena) {
    const Options *options = call->output->options;
    call->params = ARENA_NEW(arena, const char *, 2 * (size_t)options->arguments.count + 3);
    call->client = flipbook_open(&(FlipbookOptions){
        .url = options->server,
        .token = options->token ? options->token : getenv("FLIPBOOK_TOKEN"),
        .timeout_ms = TIMEOUT_MS,
    });
    if (!call->params || !call->client || !remote_source(source, arena, &call->source)) {
        return error_no_memory(&call->err);
    }
    const char **word = call->params;
    ARRAY_EACH(argument, &options->arguments) {
        *word++ = argument->name;
        *word++ = argument->value;
    }
    if (options->action == ACTION_RENDER && !format_is_movie(options->params.format)) {
        *word++ = "format";
        *word = FORMAT_INFO[options->params.format].name;
    }
    return true;
}

// The progress bar and the scripts' prints need a document that could be read here too.
static void follow_locally(Call *call, const SourceFile *source) {
    const Options *options = call->output->options;
    Range range;
    if (source->world && options->action != ACTION_CHECK &&
        range_resolve(&options->params, source->document, 0, false, &range, &(Error){0})) {
        bool has_bar = options_want_many(options) && range.count != RANGE_ENDLESS;
        call->output->total = has_bar ? range.count : 0;
        echo_start(&call->echo, source->world, &range);
    }
}

bool remote_run(const SourceFile *source, Output *output, Errors *errors) {
    Call call = {.output = output};
    Arena arena = {0};
    follow_locally(&call, source);
    bool ok = prepare(&call, source, &arena) && fetch(&call);
    if (call.err.code != ERROR_NONE) {
        errors_push(errors, &call.err);
    } else if (!ok) {
        remote_errors(flipbook_error(call.client), output->options->server, errors);
    }
    echo_stop(&call.echo);
    flipbook_close(call.client);
    arena_free(&arena);
    return ok;
}
