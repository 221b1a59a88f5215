// The input is an image file, which is read as a still one and as an animated one.
#include "core/codec/animated/animated.h"
#include "core/draw/filter/deferred.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error err = {0};
    Image *image = image_decode(data, size, &fuzz_engine()->limits, &err);
    if (!image == !err.code) {
        abort();
    }
    image_release(image);

    DecodeDesc desc = {.limits = &fuzz_engine()->limits};
    Blob *file = blob_copy(data, size);
    image = file ? image_open_begin(file, &desc, &err) : NULL;
    if (image && image_open_finish(file, &desc, image, &err)) {
        insist(deferred_fill(image), "a file whose preview is sound can be decoded whole");
    }
    image_release(image);
    blob_release(file);

    AnimatedImage animated;
    err = (Error){0};
    bool ok = animated_decode(data, size, &(DecodeDesc){.limits = &fuzz_engine()->limits},
                              &animated, &err);
    insist(ok == !err.code && ok == (animated.frames.count > 0), "there are frames, or an error");
    animated_free(&animated);
    return 0;
}
