// The input is an image file.
#include "core/codec/decode.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error err = {0};
    Image *image = image_decode(data, size, &fuzz_engine()->limits, &err);
    if (!image == !err.code) {
        abort();
    }
    image_release(image);
    return 0;
}
