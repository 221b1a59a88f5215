// Takes frames through their stages on the pool.
//
// A job starts with one runner: a task that claims unit after unit, and goes to the back of the
// queue every millisecond if others wait, or at once if a session's step does. Once the job has
// shown itself worth it, more runners are called to idle threads. No runner ever waits for another:
// one that finds no unit leaves, and the last to leave a stage begins the next.
#include "core/render/frame.h"

enum {
    HELP_AFTER_NS = 100000,   // Waking a thread costs about a tenth of this.
    SLICE_NS = 1000000,       // How long a runner keeps its thread while other tasks wait.
    SLICE_NS_MOST = 2000000,  // Within a unit, where yielding ties up a WorkerScratch.
    BULK_AFTER_NS = 25000000, // A job that has had this much lets others go first.
};

static const Stage *const STAGES[] = {&STAGE_MEASURE,  &STAGE_RECALL_LAYERS, &STAGE_PREPARE,
                                      &STAGE_GENERATE, &STAGE_MAKE_LAYERS,   &STAGE_PALETTE_SCAN,
                                      &STAGE_ENCODE,   &STAGE_ASSEMBLE};

struct Renderer {
    Pool *pool;
    Reuse *reuse;
    Reuse *no_reuse; // Has no room. It serves the frames that are made afresh.
    pthread_mutex_t lock;
    WorkerScratch *idle;
    int idle_count;
};

typedef struct Runner {
    Task task;
    struct RenderJob *job;
    struct Runner *next_idle;
    bool is_active; // It has a unit, and its job cannot end without it.
    size_t unit;
    WorkerScratch *scratch;
} Runner;

typedef struct RenderJob {
    Renderer *renderer;
    RenderDesc desc;
    FrameJob frame;
    _Atomic int64_t work_ns, encode_ns;
    atomic_bool has_failed;

    pthread_mutex_t lock; // For what follows.
    size_t stage, next_unit, unit_count;
    int active; // Runners.
    int called; // Also those that are queued and have no unit yet. They may outlast the picture.
    Runner *idle;
    Error error;
    Runner runners[];
} RenderJob;

Renderer *renderer_create(Pool *pool, size_t reuse_bytes) {
    Renderer *renderer = MEM_NEW(Renderer);
    if (!renderer) {
        return NULL;
    }
    renderer->pool = pool;
    pthread_mutex_init(&renderer->lock, NULL);
    if (!(renderer->reuse = reuse_create(reuse_bytes)) || !(renderer->no_reuse = reuse_create(0))) {
        renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) {
        return;
    }
    for (WorkerScratch *scratch = renderer->idle, *next; scratch; scratch = next) {
        next = scratch->next;
        worker_scratch_destroy(scratch);
    }
    reuse_destroy(renderer->reuse);
    reuse_destroy(renderer->no_reuse);
    pthread_mutex_destroy(&renderer->lock);
    mem_free(renderer);
}

// Prefers the scratch that this thread used last, as its memory is in this core's cache.
static WorkerScratch *take_scratch(Renderer *renderer) {
    pthread_mutex_lock(&renderer->lock);
    WorkerScratch **link = &renderer->idle;
    while (*link && (*link)->next && !pthread_equal((*link)->last_thread, pthread_self())) {
        link = &(*link)->next;
    }
    WorkerScratch *scratch = *link;
    if (scratch) {
        *link = scratch->next;
        renderer->idle_count--;
    }
    pthread_mutex_unlock(&renderer->lock);
    return scratch ? scratch : MEM_NEW(WorkerScratch);
}

static void return_scratch(Runner *runner) {
    Renderer *renderer = runner->job->renderer;
    WorkerScratch *scratch = runner->scratch;
    if (!scratch) {
        return;
    }
    runner->scratch = NULL;
    scratch->last_thread = pthread_self();
    pthread_mutex_lock(&renderer->lock);
    bool has_room = renderer->idle_count < 2 * pool_threads(renderer->pool);
    if (has_room) {
        scratch->next = renderer->idle;
        renderer->idle = scratch;
        renderer->idle_count++;
    }
    pthread_mutex_unlock(&renderer->lock);
    if (!has_room) {
        worker_scratch_destroy(scratch);
    }
}

static Lane lane_of(const RenderJob *job) {
    return job->work_ns > BULK_AFTER_NS ? LANE_BULK : LANE_FRAME;
}

static void call_for_help(RenderJob *job) {
    Pool *pool = job->renderer->pool;
    if (job->work_ns < HELP_AFTER_NS || pool_waiting(pool)) {
        return;
    }
    pthread_mutex_lock(&job->lock);
    while (job->idle && (size_t)(job->called - job->active) < job->unit_count - job->next_unit) {
        Runner *helper = job->idle;
        job->idle = helper->next_idle;
        job->called++;
        pool_submit(pool, &helper->task, lane_of(job));
    }
    pthread_mutex_unlock(&job->lock);
}

// Under the job's lock. Moves on to the next stage if no other runner is at work on this one.
static bool claim_unit(RenderJob *job, Runner *runner) {
    while (!job->has_failed && job->next_unit == job->unit_count &&
           job->active == runner->is_active && job->stage + 1 < COUNT_OF(STAGES)) {
        job->stage += !(STAGES[job->stage]->repeats && job->unit_count);
        job->unit_count = STAGES[job->stage]->begin ? STAGES[job->stage]->begin(&job->frame) : 1;
        job->next_unit = 0;
    }
    if (job->has_failed || job->next_unit == job->unit_count) {
        return false;
    }
    runner->unit = job->next_unit++;
    job->active += !runner->is_active;
    runner->is_active = true;
    return true;
}

static void deliver(RenderJob *job) {
    Picture picture = {.width = job->frame.width,
                       .height = job->frame.height,
                       .render_ns = job->work_ns - job->encode_ns,
                       .encode_ns = job->encode_ns,
                       .bands = (int)job->frame.band_count};
    for (int i = 0; i < picture.bands; i++) {
        picture.reused_bands += job->frame.bands[i].is_reused;
    }
    if (!job->has_failed) {
        picture.bytes = job->frame.file;
        job->frame.file = (Rope){0};
    }
    frame_free(&job->frame);
    job->desc.done(job->desc.user, &picture, job->has_failed ? &job->error : NULL);
}

// Gives the runner a unit, or else retires it and returns false: then the job may be gone.
static bool find_work(RenderJob *job, Runner *runner) {
    pthread_mutex_lock(&job->lock);
    if (claim_unit(job, runner)) {
        pthread_mutex_unlock(&job->lock);
        return true;
    }
    if (runner->is_active) {
        return_scratch(runner); // Before the job can end, after which the renderer may go.
        runner->is_active = false;
        if (--job->active == 0) {
            pthread_mutex_unlock(&job->lock);
            deliver(job);
            pthread_mutex_lock(&job->lock);
        }
    }
    runner->next_idle = job->idle;
    job->idle = runner;
    bool is_last = --job->called == 0;
    pthread_mutex_unlock(&job->lock);
    if (is_last) {
        pthread_mutex_destroy(&job->lock);
        mem_free(job);
    }
    return false;
}

static void fail(RenderJob *job, const Error *err) {
    pthread_mutex_lock(&job->lock);
    if (!job->has_failed) {
        job->error = *err;
        job->has_failed = true;
    }
    pthread_mutex_unlock(&job->lock);
}

// Returns whether the unit is over, for better or worse. `clock` moves on to the step's end.
static bool take_step(RenderJob *job, Runner *runner, int64_t *clock) {
    Error err;
    WorkerScratch *scratch = runner->scratch =
        runner->scratch ? runner->scratch : take_scratch(job->renderer);
    if (!scratch) {
        error_no_memory(&err);
        fail(job, &err);
        return true;
    }
    Progress progress = PROGRESS_DONE;
    if (!job->has_failed) {
        progress = halt_check(job->desc.halt, &err)
                       ? STAGES[job->stage]->step(&job->frame, scratch, runner->unit, &err)
                       : PROGRESS_FAILED;
    }
    if (progress == PROGRESS_FAILED) {
        fail(job, &err);
    }
    scratch->cursor.has_begun = true;
    if (progress != PROGRESS_MORE) {
        worker_scratch_end_band(scratch);
        scratch->cursor = (UnitCursor){0};
    }
    int64_t now = clock_ns();
    job->work_ns += now - *clock;
    job->encode_ns += scratch->encode_ns;
    scratch->encode_ns = 0;
    *clock = now;
    return progress != PROGRESS_MORE;
}

static void run(Task *task) {
    Runner *runner = CONTAINER_OF(task, Runner, task);
    RenderJob *job = runner->job;
    if (!runner->is_active && !find_work(job, runner)) {
        return;
    }
    Pool *pool = job->renderer->pool;
    for (int64_t start = clock_ns(), now = start;;) {
        call_for_help(job);
        bool is_over = take_step(job, runner, &now);
        if (is_over && !find_work(job, runner)) {
            return;
        }
        if (pool_has_step_waiting(pool) ||
            (now - start > (is_over ? SLICE_NS : SLICE_NS_MOST) && pool_waiting(pool))) {
            if (is_over) {
                return_scratch(runner);
            }
            pool_submit(pool, task, lane_of(job));
            return;
        }
    }
}

void render_start(Renderer *renderer, const RenderDesc *desc) {
    int threads = pool_threads(renderer->pool);
    RenderJob *job = mem_zeroed(1, sizeof *job + (size_t)threads * sizeof(Runner));
    Reuse *reuse = desc->encoding.afresh ? renderer->no_reuse : renderer->reuse;
    if (!job || !frame_init(&job->frame, desc, reuse)) {
        if (job) {
            frame_free(&job->frame);
            mem_free(job);
        }
        Error err;
        error_no_memory(&err);
        desc->done(desc->user, &(Picture){0}, &err);
        return;
    }
    job->renderer = renderer;
    job->desc = *desc;
    pthread_mutex_init(&job->lock, NULL);
    for (int i = 0; i < threads; i++) {
        job->runners[i] = (Runner){.task.run = run, .job = job, .next_idle = job->idle};
        job->idle = i ? &job->runners[i] : NULL;
    }
    job->unit_count = 1; // Of STAGE_MEASURE.
    job->called = 1;
    if (desc->starts_here) {
        run(&job->runners[0].task);
    } else {
        pool_submit(renderer->pool, &job->runners[0].task, LANE_FRAME);
    }
}
