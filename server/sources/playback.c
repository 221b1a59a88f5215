#include "server/sources/playback.h"

#include "core/base/memory.h"
#include "core/sim/step.h"

enum { SLICE_NS = 1000 * 1000 };

Overrides playback_overrides(const Playback *playback) {
    const Params *params = playback->source.params;
    return (Overrides){params->overrides, params->override_count};
}

void playback_opened(Playback *playback, CachedDocument *cached, Errors *errors) {
    playback->cached = cached;
    playback->source.document = cached ? cached->document : NULL;
    playback->source.opened(&playback->source, cached ? NULL : errors);
}

Progress playback_advance(Source *source, int64_t tick, StateWriter *events, Error *err) {
    Playback *playback = CONTAINER_OF(source, Playback, source);
    Checkpoints *checkpoints = playback->cached->checkpoints;
    if (!source->world &&
        !(source->world = checkpoints_take(checkpoints, tick, source->halt, err))) {
        return PROGRESS_FAILED;
    }
    int64_t began_ns = clock_ns(), spent_ns = 0;
    while (world_tick(source->world) < tick && spent_ns < SLICE_NS) {
        if (events) {
            state_writer_collect(events, source->world);
        }
        if (!world_step_toward(source->world, tick, source->halt, err)) {
            world_destroy(source->world);
            source->world = NULL;
            return PROGRESS_FAILED;
        }
        spent_ns = clock_ns() - began_ns;
    }
    if (world_tick(source->world) == tick) {
        playback->work_ns = 0;
        return PROGRESS_DONE;
    }
    playback->work_ns += spent_ns;
    if (checkpoints_offer(checkpoints, source->world, playback->work_ns)) {
        playback->work_ns = 0;
        library_reweigh(source->env->library, playback->cached);
    }
    return PROGRESS_MORE;
}

void playback_finish(Source *source) {
    CachedDocument *cached = CONTAINER_OF(source, Playback, source)->cached;
    if (source->world) {
        checkpoints_give(cached->checkpoints, source->world);
        source->world = NULL;
        library_reweigh(source->env->library, cached);
    }
}

void playback_close(Source *source) {
    playback_finish(source);
    cached_document_release(CONTAINER_OF(source, Playback, source)->cached);
    mem_free(source);
}
