// The input is a stream of states and deltas, a line each, as the C library receives it.
#include "clients/c/internal.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FbText state = {0};
    for (size_t at = 0; at < size;) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        bool applies = fb_delta_apply(&state, (const char *)data + at, length);
        insist(applies || state.size == 0, "a broken delta leaves no state");
        insist(state.size <= 8 * size, "a state grows no faster than its stream");
        at += length + 1;
    }
    free(state.bytes);
    return 0;
}
