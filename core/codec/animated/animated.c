#include "core/base/memory.h"
#include "core/codec/animated/compositor.h"
#include "core/codec/signature.h"

#include <string.h>

// Browsers show a frame of 10 ms or less for 100 ms, and files count on that.
enum { TOO_SHORT_MS = 10, DEFAULT_MS = 100 };

bool compositor_begin(Compositor *compositor, size_t width, size_t height, size_t frame_count) {
    Decoding *decoding = &compositor->decoding;
    const DecodeDesc *desc = decoding->desc;
    double frame_bytes = (double)width * (double)height * sizeof(Pixel) + ANIMATED_FRAME_OVERHEAD;
    double bytes = frame_bytes * (double)frame_count + (double)desc->bytes_spent;
    if (!limit_check_image(desc->limits, (double)width, (double)height, decoding->err)) {
        return false;
    }
    if (!LIMIT_CHECK(desc->limits, decoded_bytes, bytes, decoding->err)) {
        return error_prefix(decoding->err, "with %zu frames of %zu x %zu, ", frame_count, width,
                            height);
    }
    decoding_sized(decoding, width, height);
    return decoding->image;
}

static void lay_row(Pixel *to, const Pixel *from, int count, bool replaces) {
    for (int x = 0; x < count; x++) {
        unsigned rest = replaces ? 0 : 255 - color_channel(from[x], 3);
        to[x] = from[x] + (rest == 0     ? 0
                           : rest == 255 ? to[x]
                                         : color_multiply(to[x], rest * 0x01010101U));
    }
}

// Takes the reference to `image`.
static bool add_frame(Compositor *compositor, Image *image, double duration) {
    TimedFrame frame = {image, duration > TOO_SHORT_MS ? duration : DEFAULT_MS};
    if (!ARRAY_PUSH(&compositor->out->frames, frame)) {
        image_release(image);
        return error_no_memory(compositor->decoding.err);
    }
    return true;
}

bool compositor_add(Compositor *compositor, const Image *patch, const PatchControl *control) {
    Image *under = compositor->decoding.image, *frame = image_create(under->width, under->height);
    if (!frame) {
        return error_no_memory(compositor->decoding.err);
    }
    size_t stride = (size_t)under->width;
    memcpy(frame->pixels, under->pixels, stride * (size_t)under->height * sizeof(Pixel));
    IntRect area =
        int_rect_intersect((IntRect){control->x, control->y, patch->width, patch->height},
                           (IntRect){0, 0, under->width, under->height});
    for (int y = 0; area.width > 0 && y < area.height; y++) {
        size_t at = (size_t)(area.y + y) * stride + (size_t)area.x;
        lay_row(frame->pixels + at, patch->pixels + (size_t)y * (size_t)patch->width, area.width,
                control->replaces);
        if (control->disposal == DISPOSAL_KEEP) {
            memcpy(under->pixels + at, frame->pixels + at, (size_t)area.width * sizeof(Pixel));
        } else if (control->disposal == DISPOSAL_CLEAR) {
            memset(under->pixels + at, 0, (size_t)area.width * sizeof(Pixel));
        }
    }
    return add_frame(compositor, frame, control->duration) &&
           (image_seal(frame) || error_no_memory(compositor->decoding.err)) &&
           halt_check(compositor->decoding.desc->halt, compositor->decoding.err);
}

static bool read_still(Compositor *compositor) {
    const Decoding *file = &compositor->decoding;
    Image *image = image_decode_with(file->bytes, file->size, file->desc, file->err);
    compositor->out->plays = 1;
    return image && add_frame(compositor, image, 0);
}

bool animated_decode(const void *bytes, size_t size, const DecodeDesc *desc, AnimatedImage *out,
                     Error *err) {
    const Signature *signature = signature_find(bytes, size);
    bool (*decode)(Decoding *) = signature ? signature->decode : NULL;
    Error failure = {0};
    Compositor compositor = {{.bytes = bytes,
                              .size = size,
                              .format = decode ? signature->name : "",
                              .desc = desc,
                              .err = &failure},
                             out};
    *out = (AnimatedImage){0};
    bool ok = decode == decode_gif    ? compositor_read_gif(&compositor)
              : decode == decode_webp ? compositor_read_webp(&compositor)
                                      : decode != decode_png || compositor_read_png(&compositor);
    ok = ok && (out->frames.count || read_still(&compositor));
    image_release(compositor.decoding.image);
    mem_free(compositor.decoding.scratch);
    if (!ok) {
        animated_free(out);
        *err = failure;
    }
    return ok;
}

void animated_free(AnimatedImage *animated) {
    ARRAY_EACH(frame, &animated->frames) {
        image_release(frame->image);
    }
    ARRAY_FREE(&animated->frames);
    *animated = (AnimatedImage){0};
}
