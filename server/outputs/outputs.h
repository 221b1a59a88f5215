// The four outputs: /frame, /state, /frames and /states. Each serves whichever source its route
// names.
#pragma once

#include "api/run/encoder.h"
#include "server/base/loop.h"
#include "server/http/request.h"
#include "server/outputs/frame_cache.h"
#include "server/outputs/render_queue.h"

// All of this is borrowed.
typedef struct OutputsDesc {
    const Engine *engine;
    Loop *loop;
    Pool *pool; // Simulates, draws and encodes.
    const struct SourceEnv *sources;
    size_t cache_bytes;
    bool is_private; // Requests need a token, so no shared cache may keep the answers.
} OutputsDesc;

typedef struct Outputs {
    // Any thread may use these.
    const Engine *engine;
    Loop *loop;
    Pool *pool;
    const struct SourceEnv *sources;
    Encoder *encoder;

    // The rest belongs to the I/O thread.
    FrameCache *frames;
    RenderQueue queue;
    Lru link_starts;
    LIST_HEAD(, Feed) feeds; // All that are under way.
    bool is_private, is_draining;
} Outputs;

Outputs *outputs_create(const OutputsDesc *desc); // NULL when memory runs out.
void outputs_destroy(Outputs *outputs);           // Once the pool has stopped. Accepts NULL.
void outputs_shed(Outputs *outputs);              // Frees what is kept only for speed.
void outputs_drain(Outputs *outputs); // Ends the feeds that would not end soon by themselves.
int64_t outputs_count_feeds(const Outputs *outputs);

// The handlers, whose context is the Outputs.
void output_one(Request *request);  // /frame and /state.
void output_many(Request *request); // /frames and /states.
