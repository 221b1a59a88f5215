#include "server/outputs/movie_job.h"

#include "core/base/memory.h"
#include "core/codec/movie/writer.h"

struct MovieJob {
    Outputs *outputs;
    MovieJobDone *done; // NULL once it is only waiting to be freed.
    void *user;
    ARRAY(Rope) waiting;
    bool is_busy, is_video;
    // A video needs one of `max_videos` places, each with a thread that may wait for ffmpeg. It
    // asks when its first frame arrives, and keeps the place until its ffmpeg has been reaped.
    RenderTicket place;
    Timer patience; // For a place; or with one, for the next frame.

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
    Outputs *outputs = job->outputs;
    if (job->is_video && !job->place.is_waiting &&
        !render_queue_enter(&outputs->videos, &job->place)) {
        loop_start_timer_in(outputs->loop, &job->patience, outputs->engine->limits.wait_ms);
    }
    if (job->is_busy || job->error.code || job->place.is_waiting) {
        return;
    }
    if (!job->waiting.count) {
        if (job->place.has_passed) {
            loop_start_timer_in(outputs->loop, &job->patience, outputs->engine->limits.wait_ms);
        }
        return;
    }
    loop_stop_timer(outputs->loop, &job->patience);
    job->frame = job->waiting.items[0];
    array_splice(&job->waiting.any, sizeof(Rope), 0, 1, 0);
    job->is_busy = true;
    job->task.run = encode;
    pool_submit(job->is_video ? outputs->pools->videos : outputs->pools->compute, &job->task,
                LANE_FRAME);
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

static void on_place(RenderTicket *place) {
    start_next(CONTAINER_OF(place, MovieJob, place));
}

// A session that nobody steps would otherwise keep an ffmpeg, and its place, for ever.
static void on_patience_end(Timer *timer) {
    MovieJob *job = CONTAINER_OF(timer, MovieJob, patience);
    if (job->place.is_waiting) {
        error_set(&job->error, ERROR_BUSY, "too many videos are being encoded (--max-videos)");
    } else {
        LIMIT_FAIL(&job->error, wait_ms, "the video has waited too long for its next frame");
    }
    Error error = job->error;
    job->done(job->user, &(Buffer){0}, 0, &error);
}

MovieJob *movie_job_create(Outputs *outputs, const MovieDesc *desc, MovieJobDone *done, void *user,
                           Error *err) {
    MovieJob *job = mem_alloc(sizeof(MovieJob));
    if (!job) {
        error_no_memory(err);
        return NULL;
    }
    *job = (MovieJob){
        .outputs = outputs,
        .done = done,
        .user = user,
        .is_video = desc->writer->is_video,
        .place = {.on_pass = on_place},
        .patience = {.fire = on_patience_end},
        .movie = movie_create(desc, err),
    };
    if (!job->movie) {
        mem_free(job);
        return NULL;
    }
    loop_hold(outputs->loop);
    return job;
}

static void free_job(Task *task) {
    MovieJob *job = CONTAINER_OF(task, MovieJob, task);
    movie_destroy(job->movie);
    render_queue_leave(&job->outputs->videos, &job->place);
    loop_release(job->outputs->loop);
    mem_free(job);
}

// Waits for ffmpeg to die, which the I/O thread must not.
static void end_video(Task *task) {
    MovieJob *job = CONTAINER_OF(task, MovieJob, task);
    movie_destroy(job->movie);
    job->movie = NULL;
    task->run = free_job;
    loop_post(job->outputs->loop, task);
}

void movie_job_destroy(MovieJob *job) {
    if (!job) {
        return;
    }
    Outputs *outputs = job->outputs;
    job->done = NULL;
    halt_cancel(&job->halt);
    loop_stop_timer(outputs->loop, &job->patience);
    if (job->is_busy) {
        return;
    }
    ARRAY_EACH(frame, &job->waiting) {
        rope_free(frame);
    }
    ARRAY_FREE(&job->waiting);
    buffer_free(&job->bytes);
    if (job->place.has_passed) {
        job->task.run = end_video;
        pool_submit(outputs->pools->videos, &job->task, LANE_FRAME);
        return;
    }
    free_job(&job->task);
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
