// What the feeds share, which make the four outputs: /frame, /state, /frames and /states.
#pragma once

#include "api/run/encoder.h"
#include "server/base/loop.h"
#include "server/base/pools.h"
#include "server/outputs/frame_cache.h"
#include "server/outputs/render_queue.h"

// The daemon fills in the first group, which is borrowed but for `ffmpeg`, and `frames.max_bytes`.
typedef struct Outputs {
    const Engine *engine;
    Loop *loop;
    const Pools *pools;
    const struct SourceEnv *sources;
    bool is_private; // Requests need a token, so no shared cache may keep the answers.
    char *ffmpeg;    // The path of the program that encodes MP4 and WebM, or NULL.

    Encoder *encoder;
    // The rest belongs to the I/O thread.
    FrameCache frames;
    RenderQueue pictures, videos;
    Lru link_starts;
    LIST_HEAD(, Feed) feeds; // All that are under way.
    int64_t feed_count;
    bool is_draining;
} Outputs;

bool outputs_open(Outputs *outputs);  // False when memory runs out.
void outputs_close(Outputs *outputs); // Once the pool has stopped. It need not be open.
void outputs_shed(Outputs *outputs);  // Frees what is kept only for speed.
void outputs_drain(Outputs *outputs); // Ends the feeds that would not end soon by themselves.
