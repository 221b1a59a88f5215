#include "server/outputs/outputs.h"

#include "core/base/memory.h"
#include "server/outputs/link_starts.h"

enum {
    PICTURES_PER_THREAD = 4, // Under way at once: enough that no thread is ever short of work.
    REUSE_BYTES_MAX = 16 << 20,
};

Outputs *outputs_create(const OutputsDesc *desc) {
    Outputs *outputs = mem_alloc(sizeof(Outputs));
    if (!outputs) {
        return NULL;
    }
    size_t share = mem_budget() / 16;
    *outputs = (Outputs){
        .engine = desc->engine,
        .loop = desc->loop,
        .pool = desc->pool,
        .sources = desc->sources,
        .encoder = encoder_create(desc->pool, share < REUSE_BYTES_MAX ? share : REUSE_BYTES_MAX),
        .frames = MEM_NEW(FrameCache),
        .is_private = desc->is_private,
    };
    if (!outputs->encoder || !outputs->frames) {
        outputs_destroy(outputs);
        return NULL;
    }
    render_queue_init(&outputs->queue, desc->loop, PICTURES_PER_THREAD * pool_threads(desc->pool));
    outputs->frames->max_bytes = desc->cache_bytes;
    return outputs;
}

void outputs_destroy(Outputs *outputs) {
    if (outputs) {
        encoder_destroy(outputs->encoder);
        frame_cache_destroy(outputs->frames);
        link_starts_free(&outputs->link_starts);
        mem_free(outputs);
    }
}

void outputs_shed(Outputs *outputs) {
    frame_cache_shed(outputs->frames);
    encoder_shed(outputs->encoder);
}
