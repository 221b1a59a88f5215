#include "server/outputs/outputs.h"

#include "core/base/memory.h"
#include "server/outputs/link_starts.h"

enum {
    PICTURES_PER_THREAD = 4, // Under way at once: enough that no thread is ever short of work.
    STALL_MS = 50,           // When no picture has started for this long, those under way are huge.
    REUSE_BYTES_MAX = 16 << 20,
};

bool outputs_open(Outputs *outputs) {
    Pool *pool = outputs->pools->compute;
    size_t share = mem_budget() / 16;
    render_queue_init(&outputs->pictures, outputs->loop, PICTURES_PER_THREAD * pool_threads(pool),
                      STALL_MS);
    render_queue_init(&outputs->videos, outputs->loop, pool_threads(outputs->pools->videos), 0);
    outputs->encoder = encoder_create(pool, share < REUSE_BYTES_MAX ? share : REUSE_BYTES_MAX);
    return outputs->encoder;
}

void outputs_close(Outputs *outputs) {
    encoder_destroy(outputs->encoder);
    mem_free(outputs->ffmpeg);
    frame_cache_free(&outputs->frames);
    link_starts_free(&outputs->link_starts);
}

void outputs_shed(Outputs *outputs) {
    frame_cache_shed(&outputs->frames);
    encoder_shed(outputs->encoder);
}
