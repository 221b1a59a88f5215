#include "server/sources/playback.h"

#include "core/base/memory.h"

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
    Playhead *playhead = &playback->playhead;
    playhead->checkpoints = playback->cached->checkpoints;
    Progress progress = playhead_advance(playhead, tick, events, source->halt, err);
    source->world = playhead->world;
    if (progress == PROGRESS_MORE && !playhead->work_ns) { // It has saved a checkpoint.
        library_reweigh(source->env->library, playback->cached);
    }
    return progress;
}

void playback_finish(Source *source) {
    Playback *playback = CONTAINER_OF(source, Playback, source);
    if (source->world) {
        checkpoints_give(playback->cached->checkpoints, source->world);
        source->world = playback->playhead.world = NULL;
        library_reweigh(source->env->library, playback->cached);
    }
}

void playback_close(Source *source) {
    playback_finish(source);
    cached_document_release(CONTAINER_OF(source, Playback, source)->cached);
    mem_free(source);
}
