// The source of a stored document, which a POST may give values of its own.
#include "core/base/memory.h"
#include "server/documents/values.h"
#include "server/http/compression/gzip.h"
#include "server/sources/playback.h"

typedef struct Stored {
    Playback playback;
    bool is_large; // It has been found to be, and has gone to the readers for those.
    Overrides overrides;
    Blob *body; // Of a POST, until it is read.
    bool is_gzipped;
    Values values;            // From then until the document is.
    const char *content_type; // Behind `id`.
    char id[];
} Stored;

static Source *stored_create(Request *request) {
    bool has_body = request->route->takes_body;
    const char *type = has_body ? request_header(request, "Content-Type") : NULL;
    size_t id_size = strlen(request->id) + 1, type_length = type ? strlen(type) : 0;
    Stored *stored = mem_zeroed(1, sizeof(Stored) + id_size + type_length + 1);
    if (!stored) {
        return NULL;
    }
    memcpy(stored->id, request->id, id_size);
    stored->content_type = memcpy(stored->id + id_size, type ? type : "", type_length);
    if (has_body) {
        stored->is_gzipped = request_body_is_gzipped(request);
        stored->body = request_take_body(request);
    }
    return &stored->playback.source;
}

static bool read_values(Stored *stored, Errors *errors) {
    const Source *source = &stored->playback.source;
    Error err;
    Blob *body = stored->is_gzipped
                     ? gzip_inflate(stored->body, source->env->limits, source->halt, &err)
                     : blob_retain(stored->body);
    blob_release(stored->body);
    stored->body = NULL;
    Values *values = &stored->values;
    bool ok = body ? values_read(values, source->env->library, stored->overrides, body,
                                 stored->content_type, errors)
                   : errors_push(errors, &err);
    blob_release(body);
    stored->overrides = (Overrides){values->overrides.items, values->overrides.count};
    return ok;
}

static void load(Task *task) {
    Stored *stored = CONTAINER_OF(task, Stored, playback.task);
    Source *source = &stored->playback.source;
    Errors errors = {0};
    CachedDocument *cached = NULL;
    if (!stored->body || read_values(stored, &errors)) {
        cached = library_load_small(source->env->library, stored->id, stored->overrides,
                                    stored->is_large ? SIZE_MAX : SMALL_DOCUMENT_BYTES,
                                    source->halt, &errors);
    }
    if (cached || errors.count) {
        values_blame(&stored->values, &errors);
        values_free(&stored->values);
        playback_opened(&stored->playback, cached, &errors);
    } else {
        stored->is_large = true;
        pool_submit(source->env->pools->large_readers, task, LANE_FRAME);
    }
}

static void stored_open(Source *source) {
    Stored *stored = CONTAINER_OF(source, Stored, playback.source);
    Playback *playback = &stored->playback;
    stored->overrides = playback_overrides(playback);
    CachedDocument *cached =
        stored->body ? NULL : library_find(source->env->library, stored->id, stored->overrides);
    if (cached) {
        playback_opened(playback, cached, NULL);
    } else {
        size_t body_size = stored->body ? gzip_plain_size(stored->body) : 0;
        playback->task.run = load;
        pool_submit(pools_readers(source->env->pools, body_size), &playback->task, LANE_FRAME);
    }
}

static Overrides overrides_of(const Request *request) {
    return (Overrides){request->params.overrides, request->params.override_count};
}

typedef struct ExistenceCheck {
    Task task;
    Library *library;
    Request *request;
    void (*then)(Request *request);
    bool exists;
    Error error;
} ExistenceCheck;

static void conclude(Task *task) {
    ExistenceCheck *check = CONTAINER_OF(task, ExistenceCheck, task);
    if (check->exists && halt_check(&check->request->halt, &check->error)) {
        check->then(check->request);
    } else {
        reply_error(check->request, &check->error);
    }
    mem_free(check);
}

static void ask_store(Task *task) {
    ExistenceCheck *check = CONTAINER_OF(task, ExistenceCheck, task);
    Request *request = check->request;
    check->exists = halt_check(&request->halt, &check->error) &&
                    library_check_stored(check->library, request->id, &check->error) &&
                    library_use_replacements(check->library, overrides_of(request), &check->error);
    task->run = conclude;
    loop_post(request->loop, task);
}

static void stored_confirm(const SourceEnv *env, Request *request, void (*then)(Request *request)) {
    if (!overrides_replace_assets(overrides_of(request)) &&
        library_knows_stored(env->library, request->id)) {
        then(request);
        return;
    }
    ExistenceCheck *check = mem_alloc(sizeof(ExistenceCheck));
    if (!check) {
        reply_no_memory(request);
        return;
    }
    *check = (ExistenceCheck){
        .task = {.run = ask_store}, .library = env->library, .request = request, .then = then};
    pool_submit(env->pools->blocking, &check->task, LANE_STEP);
}

const SourceType SOURCE_STORED = {
    .create = stored_create,
    .open = stored_open,
    .advance = playback_advance,
    .finish = playback_finish,
    .close = playback_close,
    .confirm = stored_confirm,
};
