// Turns a draw list into an encoded picture, band by band, on the pool.
#pragma once

#include "core/base/blob.h"
#include "core/base/halt.h"
#include "core/draw/draw_list.h"
#include "core/render/pool.h"

// Remembers encoded bands, so that what has not changed is not drawn again. Thread-safe.
typedef struct Renderer Renderer;

typedef enum PictureFormat { PICTURE_PNG, PICTURE_JPEG, PICTURE_RGBA } PictureFormat;

typedef struct Encoding {
    PictureFormat format;
    bool best;   // PNG: smaller and slower.
    int quality; // JPEG: 1 to 100; 0 for the default.
    bool afresh; // Takes nothing that other frames have made, and leaves them nothing.
} Encoding;

typedef struct Picture {
    Rope bytes; // For PICTURE_RGBA, rows that are not premultiplied; each piece holds whole rows.
    int width, height;
    int64_t render_ns, encode_ns; // Summed over threads.
    int bands, reused_bands;
} Picture;

typedef struct RenderDesc {
    const DrawList *list; // Borrowed until `done`, as is `halt`.
    Encoding encoding;
    const Halt *halt; // May be NULL.
    // Called once, on a thread of the pool or before render_start returns. On success `err` is
    // NULL, and the callee takes `picture->bytes`.
    void (*done)(void *user, Picture *picture, const Error *err);
    void *user;
    // The caller is a task of the pool that has nothing more to do. Its thread then starts the work
    // within render_start, which spares waking another.
    bool starts_here;
} RenderDesc;

// Borrows `pool`. `reuse_bytes` bounds what is remembered. NULL when memory runs out.
Renderer *renderer_create(Pool *pool, size_t reuse_bytes);
void renderer_destroy(Renderer *renderer); // Once nothing is under way. Accepts NULL.

void render_start(Renderer *renderer, const RenderDesc *desc);
