// Between animated_decode and the reader of each format. A file stores a frame as a patch on what
// the frames before it have left; a compositor lays the patches on one another.
#pragma once

#include "core/codec/animated/animated.h"
#include "core/codec/decode_format.h"

// What a frame leaves in its patch's place for the next.
typedef enum Disposal { DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE } Disposal;

typedef struct PatchControl {
    int x, y;
    double duration; // In ms, as the file has it.
    Disposal disposal;
    bool replaces; // Else the patch is blended over what is there.
} PatchControl;

typedef struct Compositor {
    Decoding decoding; // Its `image` is what the next patch is laid on.
    AnimatedImage *out;
} Compositor;

// Holds so many frames against the limits.
bool compositor_begin(Compositor *compositor, size_t width, size_t height, size_t frame_count);
// Adds a frame. `patch` is premultiplied, and is cut off at the right and at the bottom.
bool compositor_add(Compositor *compositor, const Image *patch, const PatchControl *control);

// Each of these succeeds and adds no frame if the file is a still image.
bool compositor_read_gif(Compositor *compositor);
bool compositor_read_webp(Compositor *compositor);
bool compositor_read_png(Compositor *compositor);
