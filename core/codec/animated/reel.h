// Between animated_decode and the reader of each format. A file stores a frame as a patch on what
// the frames before it have left; a reel lays the patches on one another.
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

typedef struct Reel {
    Decoding decoding; // Its `image` is what the next patch is laid on.
    AnimatedImage *out;
} Reel;

// Holds so many frames against the limits.
bool reel_begin(Reel *reel, size_t width, size_t height, size_t frame_count);
// Adds a frame. `patch` is premultiplied, and is cut off at the right and at the bottom.
bool reel_add(Reel *reel, const Image *patch, const PatchControl *control);

// Each of these succeeds and adds no frame if the file is a still image.
bool reel_read_gif(Reel *reel);
bool reel_read_webp(Reel *reel);
bool reel_read_png(Reel *reel);
