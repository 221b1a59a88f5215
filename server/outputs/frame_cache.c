#include "server/outputs/frame_cache.h"

#include "core/base/memory.h"
#include "core/render/pool.h"

enum { ENTRY_OVERHEAD = 64 }; // The buckets of the table, and the headers of allocations.

typedef struct Finished {
    LruEntry entry;
    Answer answer;
} Finished;

static void finished_destroy(Finished *finished) {
    rope_free(&finished->answer.bytes);
    mem_free(finished);
}

static void trim(FrameCache *cache, size_t max_bytes) {
    for (LruEntry *entry; (entry = lru_evict(&cache->finished, max_bytes));) {
        finished_destroy(CONTAINER_OF(entry, Finished, entry));
    }
}

const Answer *frame_cache_find(FrameCache *cache, Digest key) {
    LruEntry *entry = lru_find(&cache->finished, key);
    return entry ? &CONTAINER_OF(entry, Finished, entry)->answer : NULL;
}

void frame_cache_put(FrameCache *cache, Digest key, const Answer *answer) {
    size_t bytes = sizeof(Finished) + ENTRY_OVERHEAD + answer->bytes.size +
                   answer->bytes.pieces.count * (sizeof(Blob) + 4 * sizeof(void *));
    if (bytes > cache->max_bytes / 4 || frame_cache_find(cache, key)) {
        return;
    }
    Finished *finished = mem_alloc(sizeof(Finished));
    if (!finished) {
        return;
    }
    *finished = (Finished){.entry = {.key = key, .bytes = bytes}, .answer = *answer};
    finished->answer.bytes = (Rope){0};
    if (!rope_append_rope(&finished->answer.bytes, &answer->bytes) ||
        !lru_add(&cache->finished, &finished->entry)) {
        finished_destroy(finished);
    }
    trim(cache, cache->max_bytes);
}

void frame_cache_shed(FrameCache *cache) {
    trim(cache, 0);
}

void frame_cache_free(FrameCache *cache) {
    frame_cache_shed(cache);
    lru_free(&cache->finished);
    lru_free(&cache->under_way);
}
