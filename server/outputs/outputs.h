// What the feeds share, which make the four outputs: /frame, /state, /frames and /states.
#pragma once

#include "api/run/encoder.h"
#include "server/base/loop.h"
#include "server/outputs/frame_cache.h"
#include "server/outputs/render_queue.h"

// The ffmpeg processes that encode MP4 and WebM.
typedef struct Videos {
    char *ffmpeg; // Its path, owned; or NULL.
    Pool *pool;   // Borrowed. It has a thread for each process that may run.
    int running;
    TAILQ_HEAD(, MovieJob) waiting;
} Videos;

// The daemon fills in the first group, which is borrowed, `frames.max_bytes`, and the `ffmpeg` and
// `pool` of `videos`.
typedef struct Outputs {
    const Engine *engine;
    Loop *loop;
    Pool *pool; // Simulates, draws and encodes.
    const struct SourceEnv *sources;
    bool is_private; // Requests need a token, so no shared cache may keep the answers.

    Encoder *encoder;
    // The rest belongs to the I/O thread.
    FrameCache frames;
    RenderQueue queue;
    Videos videos;
    Lru link_starts;
    LIST_HEAD(, Feed) feeds; // All that are under way.
    int64_t feed_count;
    bool is_draining;
} Outputs;

bool outputs_open(Outputs *outputs);  // False when memory runs out.
void outputs_close(Outputs *outputs); // Once the pool has stopped. It need not be open.
void outputs_shed(Outputs *outputs);  // Frees what is kept only for speed.
void outputs_drain(Outputs *outputs); // Ends the feeds that would not end soon by themselves.
