#include "server/outputs/reel.h"

#include "core/base/memory.h"

struct Reel {
    Server *server;
    ReelDone *done; // NULL once it is only waiting to be freed.
    void *user;
    ARRAY(Rope) waiting;
    bool is_busy;

    // The pool's, while it is busy.
    Task task;
    Halt halt;
    Movie *movie;
    Rope frame;
    Buffer bytes;
    int64_t encode_ns;
    Error error;
};

static void on_encoded(Task *task);

static void encode(Task *task) {
    Reel *reel = CONTAINER_OF(task, Reel, task);
    int64_t began_ns = clock_ns();
    halt_allow_ms(&reel->halt, reel->server->config->limits.work_ms);
    if (movie_add(reel->movie, &reel->frame, &reel->halt, &reel->bytes, &reel->error)) {
        reel->error.code = ERROR_NONE;
    }
    rope_free(&reel->frame);
    reel->encode_ns = clock_ns() - began_ns;
    task->run = on_encoded;
    loop_post(reel->server->loop, task);
}

static void start_next(Reel *reel) {
    if (reel->is_busy || !reel->waiting.count || reel->error.code) {
        return;
    }
    reel->frame = reel->waiting.items[0];
    array_splice(&reel->waiting.any, sizeof(Rope), 0, 1, 0);
    reel->is_busy = true;
    reel->task.run = encode;
    pool_submit(reel->server->pools.compute, &reel->task, LANE_FRAME);
}

static void on_encoded(Task *task) {
    Reel *reel = CONTAINER_OF(task, Reel, task);
    reel->is_busy = false;
    if (!reel->done) {
        reel_destroy(reel);
        return;
    }
    Buffer bytes = reel->bytes;
    int64_t encode_ns = reel->encode_ns;
    Error error = reel->error;
    reel->bytes = (Buffer){0};
    start_next(reel);
    reel->done(reel->user, &bytes, encode_ns, error.code ? &error : NULL);
    buffer_free(&bytes);
}

Reel *reel_create(Server *server, const MovieDesc *desc, ReelDone *done, void *user, Error *err) {
    Reel *reel = mem_alloc(sizeof(Reel));
    if (!reel) {
        error_no_memory(err);
        return NULL;
    }
    *reel = (Reel){.server = server, .done = done, .user = user, .movie = movie_create(desc, err)};
    if (!reel->movie) {
        mem_free(reel);
        return NULL;
    }
    server_hold(server);
    return reel;
}

void reel_destroy(Reel *reel) {
    if (!reel) {
        return;
    }
    reel->done = NULL;
    halt_cancel(&reel->halt);
    if (reel->is_busy) {
        return;
    }
    ARRAY_EACH(frame, &reel->waiting) {
        rope_free(frame);
    }
    ARRAY_FREE(&reel->waiting);
    buffer_free(&reel->bytes);
    movie_destroy(reel->movie);
    server_release(reel->server);
    mem_free(reel);
}

bool reel_add(Reel *reel, Rope *rgba) {
    if (!ARRAY_PUSH(&reel->waiting, *rgba)) {
        return false;
    }
    *rgba = (Rope){0};
    start_next(reel);
    return true;
}

size_t reel_backlog(const Reel *reel) {
    return reel->waiting.count + reel->is_busy;
}
