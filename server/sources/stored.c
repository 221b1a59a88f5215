// The source of a stored document.
#include "core/base/memory.h"
#include "server/sources/playback.h"

typedef struct Stored {
    Playback playback;
    bool is_large; // It has been found to be, and has gone to the readers for those.
    char id[];
} Stored;

static Source *stored_create(Request *request) {
    size_t size = strlen(request->id) + 1;
    Stored *stored = mem_zeroed(1, sizeof(Stored) + size);
    if (!stored) {
        return NULL;
    }
    memcpy(stored->id, request->id, size);
    return &stored->playback.source;
}

static void load(Task *task) {
    Stored *stored = CONTAINER_OF(task, Stored, playback.task);
    Source *source = &stored->playback.source;
    Errors errors = {0};
    CachedDocument *cached = library_load_small(
        source->env->library, stored->id, playback_overrides(&stored->playback),
        stored->is_large ? SIZE_MAX : SMALL_DOCUMENT_BYTES, source->halt, &errors);
    if (cached || errors.count) {
        playback_opened(&stored->playback, cached, &errors);
    } else {
        stored->is_large = true;
        pool_submit(source->env->pools->large_readers, task, LANE_FRAME);
    }
}

static void stored_open(Source *source) {
    Stored *stored = CONTAINER_OF(source, Stored, playback.source);
    Playback *playback = &stored->playback;
    CachedDocument *cached =
        library_find(source->env->library, stored->id, playback_overrides(playback));
    if (cached) {
        playback_opened(playback, cached, NULL);
    } else {
        playback->task.run = load;
        pool_submit(source->env->pools->readers, &playback->task, LANE_FRAME);
    }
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
                    library_check_stored(check->library, request->id, &check->error);
    task->run = conclude;
    loop_post(request->loop, task);
}

static void stored_confirm(const SourceEnv *env, Request *request, void (*then)(Request *request)) {
    if (library_knows_stored(env->library, request->id)) {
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
