#include "server/outputs/movie_job.h"

#include "core/base/memory.h"

struct MovieJob {
    Outputs *outputs;
    MovieJobDone *done; // NULL once it is only waiting to be freed.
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
    MovieJob *job = CONTAINER_OF(task, MovieJob, task);
    int64_t began_ns = clock_ns();
    halt_allow_ms(&job->halt, job->outputs->engine->limits.work_ms);
    if (movie_add(job->movie, &job->frame, &job->halt, &job->bytes, &job->error)) {
        job->error.code = ERROR_NONE;
    }
    rope_free(&job->frame);
    job->encode_ns = clock_ns() - began_ns;
    task->run = on_encoded;
    loop_post(job->outputs->loop, task);
}

static void start_next(MovieJob *job) {
    if (job->is_busy || !job->waiting.count || job->error.code) {
        return;
    }
    job->frame = job->waiting.items[0];
    array_splice(&job->waiting.any, sizeof(Rope), 0, 1, 0);
    job->is_busy = true;
    job->task.run = encode;
    pool_submit(job->outputs->pool, &job->task, LANE_FRAME);
}

static void on_encoded(Task *task) {
    MovieJob *job = CONTAINER_OF(task, MovieJob, task);
    job->is_busy = false;
    if (!job->done) {
        movie_job_destroy(job);
        return;
    }
    Buffer bytes = job->bytes;
    int64_t encode_ns = job->encode_ns;
    Error error = job->error;
    job->bytes = (Buffer){0};
    start_next(job);
    job->done(job->user, &bytes, encode_ns, error.code ? &error : NULL);
    buffer_free(&bytes);
}

MovieJob *movie_job_create(Outputs *outputs, const MovieDesc *desc, MovieJobDone *done, void *user,
                           Error *err) {
    MovieJob *job = mem_alloc(sizeof(MovieJob));
    if (!job) {
        error_no_memory(err);
        return NULL;
    }
    *job = (MovieJob){
        .outputs = outputs, .done = done, .user = user, .movie = movie_create(desc, err)};
    if (!job->movie) {
        mem_free(job);
        return NULL;
    }
    loop_hold(outputs->loop);
    return job;
}

void movie_job_destroy(MovieJob *job) {
    if (!job) {
        return;
    }
    job->done = NULL;
    halt_cancel(&job->halt);
    if (job->is_busy) {
        return;
    }
    ARRAY_EACH(frame, &job->waiting) {
        rope_free(frame);
    }
    ARRAY_FREE(&job->waiting);
    buffer_free(&job->bytes);
    movie_destroy(job->movie);
    loop_release(job->outputs->loop);
    mem_free(job);
}

bool movie_job_add(MovieJob *job, Rope *rgba) {
    if (!ARRAY_PUSH(&job->waiting, *rgba)) {
        return false;
    }
    *rgba = (Rope){0};
    start_next(job);
    return true;
}

size_t movie_job_backlog(const MovieJob *job) {
    return job->waiting.count + job->is_busy;
}
