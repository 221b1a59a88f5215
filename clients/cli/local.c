#include "clients/cli/local.h"

#include "api/params/range.h"
#include "api/problem/warning.h"
#include "core/base/memory.h"
#include "core/sim/step.h"

#include <errno.h>
#include <semaphore.h>
#include <time.h>

enum { REUSE_BYTES = 32 << 20, FLIGHTS_MAX = 16, SEEK_STRIDE = 256 };

typedef struct Job {
    const Params *params;
    World *world;
    Range range;
    Output *output;
    int64_t began_ns;
    int64_t
        replay_end; // Up to this tick, the limit on work is for a stride of ticks, not for a seek.
} Job;

static int64_t work_ms(const Job *job) {
    return job->output->options->limits.work_ms;
}

// With `events`, no event on the way is missed.
static bool seek_item(Job *job, int64_t item, StateWriter *events, Halt *halt, Error *err) {
    int64_t tick = range_tick(&job->range, item);
    ProgressBar bar = {0};
    bool ok = true;
    for (int64_t steps = 0; ok && world_tick(job->world) < tick; steps++) {
        if (events) {
            state_writer_collect(events, job->world);
        }
        if (steps % SEEK_STRIDE == 0 && world_tick(job->world) < job->replay_end) {
            halt_allow_ms(halt, work_ms(job));
        }
        ok = world_step_toward(job->world, tick, halt, err);
        if (item == 0 && steps % SEEK_STRIDE == 0) {
            progress_show(&bar, world_tick(job->world), tick, "ticks");
        }
    }
    progress_end(&bar);
    return ok;
}

// Unlike a server, it never skips an item for a slow reader: a pipe into ffmpeg must get them all.
static void keep_pace(Job *job, int64_t item) {
    if (item == 0) {
        job->began_ns = clock_ns();
    } else if (job->params->pace == PACE_REALTIME) {
        int64_t wait = job->began_ns + (int64_t)((double)item * 1e9 / job->range.fps) - clock_ns();
        if (wait > 0) {
            nanosleep(&(struct timespec){wait / 1000000000, wait % 1000000000}, NULL);
        }
    }
}

// Hands over what is in `bytes`, and empties it.
static bool put_buffer(Job *job, Buffer *bytes, Error *err) {
    bool ok = bytes->failed ? error_no_memory(err)
                            : output_put_bytes(job->output, buffer_string(bytes), bytes->size, err);
    buffer_clear(bytes);
    return ok;
}

static bool write_states(Job *job, Error *err) {
    StateFilter filter = params_filter(job->params);
    StateWriter *writer = state_writer_create(world_document(job->world)->engine, &filter, err);
    Buffer line = {0};
    bool ok = writer != NULL;
    for (int64_t item = 0; ok && item < job->range.count; item++) {
        Halt halt = {0};
        halt_allow_ms(&halt, work_ms(job));
        ok = seek_item(job, item, item > 0 ? writer : NULL, &halt, err);
        if (ok) {
            state_write(writer, job->world, &line);
            buffer_add_string(&line, "\n");
            keep_pace(job, item);
            ok = put_buffer(job, &line, err);
        }
    }
    buffer_free(&line);
    state_writer_destroy(writer);
    return ok;
}

// A picture on its way through the pool.
typedef struct Flight {
    DrawList *list;
    Halt halt;
    sem_t landed;
    Picture picture;
    Error err; // Its code is ERROR_NONE on success.
} Flight;

// Several pictures are under way at once, so that small ones keep every thread busy too.
typedef struct Studio {
    Pool *pool;
    Renderer *renderer;
    Movie *movie;
    Buffer movie_bytes;
    Flight flights[FLIGHTS_MAX]; // Item n is in flight n % `flight_count`.
    int flight_count;
    int64_t launched, landed;
} Studio;

static void flight_done(void *user, Picture *picture, const Error *err) {
    Flight *flight = user;
    flight->picture = err ? (Picture){0} : *picture;
    flight->err = err ? *err : (Error){0};
    sem_post(&flight->landed);
}

static bool launch(Studio *studio, Job *job, Error *err) {
    Flight *flight = &studio->flights[studio->launched % studio->flight_count];
    ViewDesc view = params_view(job->params);
    view.halt = &flight->halt;
    halt_allow_ms(&flight->halt, work_ms(job));
    if (!seek_item(job, studio->launched, NULL, &flight->halt, err) ||
        !world_draw(job->world, &view, flight->list, err)) {
        return false;
    }
    output_warn(job->output, warning_of(flight->list).text);
    render_start(studio->renderer, &(RenderDesc){flight->list, params_encoding(job->params),
                                                 &flight->halt, flight_done, flight, false});
    studio->launched++;
    return true;
}

// Waits for the oldest picture. The caller frees its bytes.
static Flight *land(Studio *studio) {
    Flight *flight = &studio->flights[studio->landed++ % studio->flight_count];
    while (sem_wait(&flight->landed) != 0 && errno == EINTR) {
    }
    return flight;
}

static bool deliver(Studio *studio, Job *job, Error *err) {
    Flight *flight = land(studio);
    if (flight->err.code != ERROR_NONE) {
        *err = flight->err;
        return false;
    }
    keep_pace(job, studio->landed - 1);
    Rope *bytes = &flight->picture.bytes;
    bool ok = studio->movie ? movie_add(studio->movie, bytes, NULL, &studio->movie_bytes, err) &&
                                  put_buffer(job, &studio->movie_bytes, err)
                            : output_put(job->output, bytes, err);
    rope_free(bytes);
    return ok;
}

static bool studio_open(Studio *studio, const Job *job, Error *err) {
    int64_t asked = job->output->options->threads;
    int threads = asked ? (int)asked : pool_usable_cores();
    if (!(studio->pool = pool_create(threads, err))) {
        return false;
    }
    if (!(studio->renderer =
              renderer_create(studio->pool, job->range.count > 1 ? REUSE_BYTES : 0))) {
        return error_no_memory(err);
    }
    do {
        Flight *flight = &studio->flights[studio->flight_count++];
        sem_init(&flight->landed, 0, 0);
        if (!(flight->list = draw_list_create())) {
            return error_no_memory(err);
        }
    } while (studio->flight_count <= threads && studio->flight_count < FLIGHTS_MAX);
    MovieDesc movie;
    return !format_is_movie(job->params->format) ||
           (range_movie(&job->range, job->params, world_document(job->world), &movie, err) &&
            (studio->movie = movie_create(&movie, err)));
}

static void studio_close(Studio *studio) {
    for (int i = 0; i < studio->flight_count; i++) {
        halt_cancel(&studio->flights[i].halt);
    }
    while (studio->landed < studio->launched) {
        rope_free(&land(studio)->picture.bytes);
    }
    pool_destroy(studio->pool);
    renderer_destroy(studio->renderer);
    for (int i = 0; i < studio->flight_count; i++) {
        draw_list_destroy(studio->flights[i].list);
        sem_destroy(&studio->flights[i].landed);
    }
    movie_destroy(studio->movie);
    buffer_free(&studio->movie_bytes);
}

static bool write_pictures(Job *job, Error *err) {
    Studio studio = {0};
    bool ok = studio_open(&studio, job, err);
    while (ok && studio.landed < job->range.count) {
        bool has_room = studio.launched - studio.landed < studio.flight_count;
        ok = (has_room && studio.launched < job->range.count ? launch : deliver)(&studio, job, err);
    }
    studio_close(&studio);
    return ok;
}

bool local_run(Source *source, Output *output, Error *err) {
    Job job = {.params = &output->options->params, .world = source->world, .output = output};
    job.replay_end = work_ms(&job) == LIMITS_DEFAULT.work_ms ? source_last_tick(source) : 0;
    if (!range_resolve(job.params, source->document, 0, false, &job.range, err) ||
        !params_check_targets(job.params, job.world, err)) {
        return false;
    }
    output->total = job.range.count == RANGE_ENDLESS ? 0 : job.range.count;
    return (output->options->action == ACTION_RENDER ? write_pictures : write_states)(&job, err);
}
