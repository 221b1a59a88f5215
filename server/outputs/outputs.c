#include "server/outputs/outputs.h"

#include "core/base/memory.h"
#include "server/outputs/link_starts.h"
#include "server/outputs/render_queue.h"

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
        .renderer = renderer_create(desc->pool, share < REUSE_BYTES_MAX ? share : REUSE_BYTES_MAX),
        .draw_lists = draw_list_pool_create(),
        .frames = MEM_NEW(FrameCache),
        .queue = render_queue_create(desc->loop, PICTURES_PER_THREAD * pool_threads(desc->pool)),
        .link_starts = MEM_NEW(LinkStarts),
        .is_private = desc->is_private,
    };
    if (!outputs->renderer || !outputs->draw_lists || !outputs->frames || !outputs->queue ||
        !outputs->link_starts) {
        outputs_destroy(outputs);
        return NULL;
    }
    outputs->frames->max_bytes = desc->cache_bytes;
    return outputs;
}

void outputs_destroy(Outputs *outputs) {
    if (outputs) {
        renderer_destroy(outputs->renderer);
        draw_list_pool_destroy(outputs->draw_lists);
        frame_cache_destroy(outputs->frames);
        render_queue_destroy(outputs->queue);
        link_starts_destroy(outputs->link_starts);
        mem_free(outputs);
    }
}

void outputs_shed(Outputs *outputs) {
    frame_cache_shed(outputs->frames);
    draw_list_pool_shed(outputs->draw_lists);
}
