#include "clients/cli/local.h"

#include "api/run/playhead.h"
#include "api/run/producer.h"
#include "clients/cli/prints.h"
#include "core/base/memory.h"
#include "core/base/system/child.h"
#include "core/base/system/machine.h"
#include "core/sim/world/scene.h"

#include <semaphore.h>
#include <time.h>

enum { REUSE_BYTES = 32 << 20, SLOTS_MAX = 16, REPLAY_STRIDE = 256 };

typedef struct LocalRun {
    Producer producer;
    Playhead playhead;
    Output *output;
    Pool *pool;
    Movie *movie;
    char *ffmpeg;
    sem_t encoded; // Posted whenever a picture has become ready.
    int64_t delivered, began_ns;
    // Up to this tick, the limit on work is for REPLAY_STRIDE ticks, and not for a whole seek.
    int64_t replay_end;
} LocalRun;

// Goes all the way to `tick`, since this thread has nothing else to do.
static Progress advance(Producer *producer, int64_t tick, StateWriter *events) {
    LocalRun *run = CONTAINER_OF(producer, LocalRun, producer);
    Halt *halt = &producer->halt;
    ProgressBar bar = {0};
    Progress progress = PROGRESS_MORE;
    for (int64_t renew_at = 0; progress == PROGRESS_MORE;) {
        int64_t now = world_tick(run->playhead.world);
        if (now >= renew_at && now < run->replay_end) {
            halt_allow_ms(halt, producer->work_ms);
            renew_at = now + REPLAY_STRIDE;
        }
        if (!producer->made) {
            progress_show(&bar, now, tick, "ticks");
        }
        progress = playhead_advance(&run->playhead, tick, events, halt, &producer->error);
    }
    progress_end(&bar);
    producer->world = run->playhead.world;
    return progress;
}

static void on_encoded(Item *item) {
    Slot *slot = CONTAINER_OF(item, Slot, item);
    LocalRun *run = CONTAINER_OF(slot->producer, LocalRun, producer);
    slot->is_ready = true; // From here on, the main thread may fill the slot again.
    sem_post(&run->encoded);
}

static bool make(LocalRun *run, Error *err) {
    Slot *slot = producer_make(&run->producer, clock_ns());
    if (!slot) {
        *err = run->producer.error;
    } else if (run->producer.encoder) {
        warning_merge(&run->output->warning, &slot->item.warning);
        encoder_start(&slot->item, &slot->halt, false, on_encoded);
    } else {
        slot->is_ready = true;
    }
    return slot;
}

// Waits for the oldest item.
static Item *take(LocalRun *run) {
    Slot *slot = producer_slot(&run->producer, run->delivered++);
    while (!atomic_exchange(&slot->is_ready, false)) {
        sem_wait(&run->encoded);
    }
    return &slot->item;
}

// Unlike a server, it never skips an item for a slow reader: a pipe into ffmpeg must get them all.
static void keep_pace(LocalRun *run, int64_t item) {
    if (item == 0) {
        run->began_ns = clock_ns();
    } else if (run->producer.params->pace == PACE_REALTIME) {
        int64_t due_ns = run->began_ns + (int64_t)((double)item * 1e9 / run->producer.range.fps);
        struct timespec due = {due_ns / SECOND_NS, due_ns % SECOND_NS};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
}

static bool deliver(LocalRun *run, Error *err) {
    Item *item = take(run);
    if (!item_check(item, err)) {
        return false;
    }
    keep_pace(run, run->delivered - 1);
    Rope *bytes = &item->picture.bytes;
    Buffer out = {0};
    bool ok;
    if (item->state) {
        buffer_add(&out, item->state->bytes, item->state->size);
        buffer_add_char(&out, '\n');
        ok = output_put_buffer(run->output, &out, err);
    } else if (run->movie) {
        Halt halt = {0};
        halt_allow_ms(&halt, run->producer.work_ms);
        ok = movie_add(run->movie, bytes, &halt, &out, err) &&
             output_put_buffer(run->output, &out, err);
    } else {
        ok = output_put(run->output, bytes, err);
    }
    buffer_free(&out);
    item_clear(item);
    return ok;
}

static bool open_states(LocalRun *run, const Document *document, Error *err) {
    StateFilter filter = params_filter(run->producer.params);
    return (run->producer.writer = state_writer_create(document->engine, &filter, err)) &&
           producer_open(&run->producer, 1, err);
}

static bool open_movie(LocalRun *run, const Document *document, int threads, Error *err) {
    const char *ffmpeg = run->output->options->ffmpeg;
    MovieDesc movie;
    if (!range_movie(&run->producer.range, run->producer.params, document, &movie, err)) {
        return false;
    }
    if (movie.writer->is_video) {
        movie.ffmpeg = run->ffmpeg = child_find_program(ffmpeg ? ffmpeg : "ffmpeg");
        movie.threads = threads;
    }
    run->movie = movie_create(&movie, err);
    return run->movie;
}

// Several pictures are under way at once, so that small ones keep every thread busy too.
static bool open_pictures(LocalRun *run, const Document *document, Error *err) {
    Producer *producer = &run->producer;
    int64_t asked = run->output->options->threads;
    int threads = asked ? (int)asked : machine_cores();
    if (!(run->pool = pool_create(threads, err))) {
        return false;
    }
    producer->encoder = encoder_create(run->pool, producer->range.count > 1 ? REUSE_BYTES : 0);
    return (producer->encoder || error_no_memory(err)) &&
           producer_open(producer, threads < SLOTS_MAX ? threads + 1 : SLOTS_MAX, err) &&
           (!format_is_movie(producer->params->format) || open_movie(run, document, threads, err));
}

static void close_run(LocalRun *run) {
    producer_cancel(&run->producer);
    while (run->delivered < run->producer.made) {
        take(run);
    }
    pool_destroy(run->pool);
    producer_close(&run->producer);
    encoder_destroy(run->producer.encoder);
    movie_destroy(run->movie);
    mem_free(run->ffmpeg);
    sem_destroy(&run->encoded);
}

bool local_run(SourceFile *source, Output *output, Error *err) {
    const Options *options = output->options;
    int64_t work_ms = options->limits.work_ms;
    LocalRun run = {
        .producer = {.params = &options->params, .work_ms = work_ms, .advance = advance},
        .playhead = {.world = source->world,
                     .on_step = source->document->program ? prints_show : NULL},
        .output = output,
        .replay_end = work_ms == LIMITS_DEFAULT.work_ms ? source_last_tick(source) : 0,
    };
    Producer *producer = &run.producer;
    if (!range_resolve(producer->params, source->document, 0, false, &producer->range, err) ||
        !params_check_targets(producer->params, source->world, err)) {
        return false;
    }
    output->total = producer->range.count == RANGE_ENDLESS ? 0 : producer->range.count;
    prints_show(source->world);
    sem_init(&run.encoded, 0, 0);
    bool ok = (options->action == ACTION_RENDER ? open_pictures
                                                : open_states)(&run, source->document, err);
    while (ok && run.delivered < producer->range.count) {
        bool has_room = producer->made - run.delivered < producer->slot_count;
        ok = (has_room && producer->made < producer->range.count ? make : deliver)(&run, err);
    }
    close_run(&run);
    source->world = run.playhead.world;
    return ok;
}
