// Finished answers to requests for stored documents, and those under way. For the I/O thread.
#pragma once

#include "api/problem/warning.h"
#include "core/base/blob.h"
#include "server/base/digest.h"

// A whole picture, movie or state.
typedef struct Answer {
    Rope bytes;
    int format; // A Format.
    int64_t tick;
    int width, height; // 0 for a state.
    Warning warning;
    bool takes_ranges; // A GET may ask for a part of its bytes.
} Answer;

// Zero, but for `max_bytes`, is empty.
typedef struct FrameCache {
    size_t max_bytes;
    Lru finished;
    Lru under_way; // Its entries belong to those who put them there.
} FrameCache;

const Answer *frame_cache_find(FrameCache *cache, Digest key); // Or NULL. Valid until it changes.
// Shares the answer's bytes, unless they would push out too much else.
void frame_cache_put(FrameCache *cache, Digest key, const Answer *answer);
void frame_cache_shed(FrameCache *cache); // Forgets all that is finished.
void frame_cache_free(FrameCache *cache);
