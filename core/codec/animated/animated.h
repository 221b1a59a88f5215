// Animated images in: GIF, WebP and APNG, as whole frames with the timing that a browser gives
// them.
#pragma once

#include "core/base/array.h"
#include "core/codec/decode.h"

enum {
    // What a frame counts for beside its pixels, against the limit on decoded files.
    ANIMATED_FRAME_OVERHEAD = 2048,
};

typedef struct TimedFrame {
    Image *image;    // Sealed. All frames have one size.
    double duration; // In ms.
} TimedFrame;

// Holds a reference to each frame's image. Zero is empty.
typedef struct AnimatedImage {
    ARRAY(TimedFrame) frames;
    uint32_t plays; // 0 for ever.
} AnimatedImage;

// Any other image is one frame. Frames that are over a limit together are refused before any is
// decoded. After a failure `out` is empty.
bool animated_decode(const void *bytes, size_t size, const DecodeDesc *desc, AnimatedImage *out,
                     Error *err);
void animated_free(AnimatedImage *animated);
