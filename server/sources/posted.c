// The source of a document that comes with the request.
#include "core/base/memory.h"
#include "server/http/compression/gzip.h"
#include "server/sources/playback.h"

typedef struct Posted {
    Playback playback;
    Blob *body; // Until it is read.
    bool is_gzipped;
    char content_type[];
} Posted;

static Source *posted_create(Request *request) {
    const char *type = request_header(request, "Content-Type");
    size_t length = type ? strlen(type) : 0;
    Posted *posted = mem_zeroed(1, sizeof(Posted) + length + 1);
    if (!posted) {
        return NULL;
    }
    memcpy(posted->content_type, type ? type : "", length);
    posted->is_gzipped = request_body_is_gzipped(request);
    posted->body = request_take_body(request);
    return &posted->playback.source;
}

static void read_body(Task *task) {
    Posted *posted = CONTAINER_OF(task, Posted, playback.task);
    Source *source = &posted->playback.source;
    const Limits *limits = source->env->limits;
    Error err;
    Errors errors = {0};
    Upload upload = {0};
    CachedDocument *cached = NULL;
    Blob *body = posted->is_gzipped ? gzip_inflate(posted->body, limits, source->halt, &err)
                                    : blob_retain(posted->body);
    blob_release(posted->body);
    bool is_read = body && halt_check(source->halt, &err) &&
                   upload_read(&upload, body, posted->content_type, limits, &err);
    blob_release(body);
    if (is_read) {
        cached = library_read(source->env->library, &upload, playback_overrides(&posted->playback),
                              source->halt, &errors);
    } else {
        errors_push(&errors, &err);
    }
    upload_free(&upload);
    playback_opened(&posted->playback, cached, &errors);
}

static void posted_open(Source *source) {
    Playback *playback = CONTAINER_OF(source, Playback, source);
    size_t size = gzip_plain_size(CONTAINER_OF(playback, Posted, playback)->body);
    playback->task.run = read_body;
    pool_submit(pools_readers(source->env->pools, size), &playback->task, LANE_FRAME);
}

const SourceType SOURCE_POSTED = {
    .create = posted_create,
    .open = posted_open,
    .advance = playback_advance,
    .finish = playback_finish,
    .close = playback_close,
};
