// Between image_decode and the reader of each format.
#pragma once

#include "core/codec/color/icc.h"
#include "core/codec/decode.h"
#include "core/codec/orientation.h"
#include "core/draw/filter/deferred.h"

typedef struct Decoding {
    const uint8_t *bytes;
    size_t size, at;
    const char *format; // Its name, for messages.
    const DecodeDesc *desc;
    Error *err;
    ExifOrientation orientation; // Of the stored pixels. A reader that turns them sets it first.
    Image *image;                // A reader fills it with Colors in sRGB: not yet premultiplied.
    void *scratch; // Freed for the reader, which may thus leave by any road, longjmp included.
    // If its `factor` is set, `image` is that much smaller than the file's, and the reader sets its
    // leads. Only decode_jpeg is asked for this.
    Preview preview;
    bool may_defer; // The first call leaves a large image without pixels.
} Decoding;

// A reader calls this once it knows the stored size. It goes on to the pixels only if that returns
// true, which is when it runs for the second time, with the `image` that the first call made.
bool decoding_sized(Decoding *decoding, size_t width, size_t height);
// Converts the filled `image`, as icc_convert does.
bool decoding_apply_profile(Decoding *decoding, const void *profile, size_t size, Samples samples);
// Makes `scratch`. A reader also asks for what its library is about to take from malloc, and leaves
// it untouched, so that the memory budget knows of it.
bool decoding_reserve(Decoding *decoding, size_t bytes);
// Copies the next `count` bytes of the file.
bool decoding_take(Decoding *decoding, void *out, size_t count);
// These return false. The first failure is the one that is reported.
bool decoding_cut_off(Decoding *decoding);
bool decoding_damaged(Decoding *decoding, const char *why);

// Makes Pixels of the image's Colors. `transparent` is as in a DecodeDesc.
void decoded_premultiply(Image *image, Color transparent);

bool decode_png(Decoding *decoding);
bool decode_jpeg(Decoding *decoding);
bool decode_webp(Decoding *decoding);
bool decode_avif(Decoding *decoding);
bool decode_gif(Decoding *decoding);
bool decode_bmp(Decoding *decoding);
