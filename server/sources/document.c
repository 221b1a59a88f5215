// The sources that play a document: one that comes with the request, or a stored one, which a POST
// may give values of its own. Each is a playhead on the cached document's checkpoints.
#include "api/run/playhead.h"
#include "core/base/memory.h"
#include "server/documents/values.h"
#include "server/http/compression/gzip.h"
#include "server/sources/source.h"

typedef struct Playback {
    Source source;
    CachedDocument *cached;
    Playhead playhead;

    // For opening it, on the readers.
    Task task;
    Blob *body; // Of a POST, until it is read.
    bool is_gzipped;
    Values values; // A stored document's, from then until the document is read.
    Overrides overrides;
    bool is_large;            // It has been found to be, and has gone to the readers for those.
    const char *content_type; // Behind `id`.
    char id[];                // "" for a posted document.
} Playback;

static Source *create(Request *request) {
    bool has_body = request->route->takes_body;
    const char *id = request->id ? request->id : "";
    const char *type = has_body ? request_header(request, "Content-Type") : NULL;
    size_t id_size = strlen(id) + 1, type_length = type ? strlen(type) : 0;
    Playback *self = mem_zeroed(1, sizeof(Playback) + id_size + type_length + 1);
    if (!self) {
        return NULL;
    }
    memcpy(self->id, id, id_size);
    self->content_type = memcpy(self->id + id_size, type ? type : "", type_length);
    self->is_gzipped = request_body_is_gzipped(request);
    self->body = request_take_body(request);
    return &self->source;
}

static Overrides overrides_of(const Params *params) {
    return (Overrides){params->overrides, params->override_count};
}

// Returns one reference to the body, inflated if need be.
static Blob *take_body(Playback *self, Error *err) {
    Blob *body = self->is_gzipped
                     ? gzip_inflate(self->body, self->source.env->limits, self->source.halt, err)
                     : blob_retain(self->body);
    blob_release(self->body);
    self->body = NULL;
    return body;
}

// Ends the opening, with `errors` if there is no cached document.
static void opened(Playback *self, Errors *errors) {
    self->source.document = self->cached ? self->cached->document : NULL;
    self->source.opened(&self->source, self->cached ? NULL : errors);
}

static void read_posted(Task *task) {
    Playback *self = CONTAINER_OF(task, Playback, task);
    const Source *source = &self->source;
    Error err;
    Errors errors = {0};
    Upload upload = {0};
    Blob *body = take_body(self, &err);
    bool is_read = body && halt_check(source->halt, &err) &&
                   upload_read(&upload, body, self->content_type, source->env->limits, &err);
    blob_release(body);
    if (is_read) {
        self->cached =
            library_read(source->env->library, &upload, self->overrides, source->halt, &errors);
    } else {
        errors_push(&errors, &err);
    }
    upload_free(&upload);
    opened(self, &errors);
}

static bool read_values(Playback *self, Errors *errors) {
    Error err;
    Blob *body = take_body(self, &err);
    Values *values = &self->values;
    bool ok = body ? values_read(values, self->source.env->library, self->overrides, body,
                                 self->content_type, errors)
                   : errors_push(errors, &err);
    blob_release(body);
    self->overrides = (Overrides){values->overrides.items, values->overrides.count};
    return ok;
}

static void read_stored(Task *task) {
    Playback *self = CONTAINER_OF(task, Playback, task);
    const Source *source = &self->source;
    Errors errors = {0};
    if (!self->body || read_values(self, &errors)) {
        self->cached =
            library_load(source->env->library, self->id, self->overrides,
                         self->is_large ? SIZE_MAX : SMALL_DOCUMENT_BYTES, source->halt, &errors);
    }
    if (self->cached || errors.count) {
        values_blame(&self->values, &errors);
        values_free(&self->values);
        opened(self, &errors);
    } else {
        self->is_large = true;
        pool_submit(source->env->pools->large_readers, task, LANE_FRAME);
    }
}

static void open_source(Source *source) {
    Playback *self = (Playback *)source;
    self->overrides = overrides_of(source->params);
    self->cached =
        self->body ? NULL : library_find(source->env->library, self->id, self->overrides);
    if (self->cached) {
        opened(self, NULL);
    } else {
        size_t body_size = self->body ? gzip_plain_size(self->body) : 0;
        self->task.run = *self->id ? read_stored : read_posted;
        pool_submit(pools_readers(source->env->pools, body_size), &self->task, LANE_FRAME);
    }
}

static Progress advance(Source *source, int64_t tick, StateWriter *events, Error *err) {
    Playback *self = (Playback *)source;
    Playhead *playhead = &self->playhead;
    playhead->checkpoints = self->cached->checkpoints;
    Progress progress = playhead_advance(playhead, tick, events, source->halt, err);
    source->world = playhead->world;
    if (progress == PROGRESS_MORE && !playhead->work_ns) { // It has saved a checkpoint.
        document_cache_reweigh(&source->env->library->documents, self->cached);
    }
    return progress;
}

static void finish(Source *source) {
    Playback *self = (Playback *)source;
    if (source->world) {
        checkpoints_give(self->cached->checkpoints, source->world);
        source->world = self->playhead.world = NULL;
        document_cache_reweigh(&source->env->library->documents, self->cached);
    }
}

static void close_source(Source *source) {
    finish(source);
    cached_document_release(((Playback *)source)->cached);
    mem_free(source);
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
    check->exists =
        halt_check(&request->halt, &check->error) &&
        library_check_stored(check->library, request->id, &check->error) &&
        library_use_replacements(check->library, overrides_of(&request->params), &check->error);
    task->run = conclude;
    loop_post(request->loop, task);
}

static void confirm(const SourceEnv *env, Request *request, void (*then)(Request *request)) {
    if (!overrides_replace_assets(overrides_of(&request->params)) &&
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

const SourceType SOURCE_POSTED = {
    .create = create,
    .open = open_source,
    .advance = advance,
    .finish = finish,
    .close = close_source,
};

const SourceType SOURCE_STORED = {
    .create = create,
    .open = open_source,
    .advance = advance,
    .finish = finish,
    .close = close_source,
    .confirm = confirm,
};
