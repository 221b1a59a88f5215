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
        source->server->library, stored->id, playback_overrides(&stored->playback),
        stored->is_large ? SIZE_MAX : SMALL_DOCUMENT_BYTES, source->halt, &errors);
    if (cached || errors.count) {
        playback_opened(&stored->playback, cached, &errors);
    } else {
        stored->is_large = true;
        pool_submit(source->server->pools.large_readers, task, LANE_FRAME);
    }
}

static void stored_open(Source *source) {
    Stored *stored = CONTAINER_OF(source, Stored, playback.source);
    Playback *playback = &stored->playback;
    CachedDocument *cached =
        library_find(source->server->library, stored->id, playback_overrides(playback));
    if (cached) {
        playback_opened(playback, cached, NULL);
    } else {
        playback->task.run = load;
        pool_submit(source->server->pools.readers, &playback->task, LANE_FRAME);
    }
}

typedef struct Inquiry {
    Task task;
    Request *request;
    void (*then)(Request *request);
    bool exists;
    Error error;
} Inquiry;

static void conclude(Task *task) {
    Inquiry *inquiry = CONTAINER_OF(task, Inquiry, task);
    if (inquiry->exists && halt_check(&inquiry->request->halt, &inquiry->error)) {
        inquiry->then(inquiry->request);
    } else {
        reply_error(inquiry->request, &inquiry->error);
    }
    mem_free(inquiry);
}

static void inquire(Task *task) {
    Inquiry *inquiry = CONTAINER_OF(task, Inquiry, task);
    Request *request = inquiry->request;
    inquiry->exists = halt_check(&request->halt, &inquiry->error) &&
                      library_confirm(request->server->library, request->id, &inquiry->error);
    task->run = conclude;
    loop_post(request->server->loop, task);
}

static void stored_confirm(Request *request, void (*then)(Request *request)) {
    if (library_believes(request->server->library, request->id)) {
        then(request);
        return;
    }
    Inquiry *inquiry = mem_alloc(sizeof(Inquiry));
    if (!inquiry) {
        reply_no_memory(request);
        return;
    }
    *inquiry = (Inquiry){.task = {.run = inquire}, .request = request, .then = then};
    pool_submit(request->server->pools.blocking, &inquiry->task, LANE_STEP);
}

const SourceType SOURCE_STORED = {
    .create = stored_create,
    .open = stored_open,
    .advance = playback_advance,
    .finish = playback_finish,
    .close = playback_close,
    .confirm = stored_confirm,
};
