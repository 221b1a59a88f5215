// The input is read as the two headers that ask for compression, and as a compressed message. It is
// also compressed, and must inflate to itself.
#include "server/http/compression/deflate.h"
#include "server/http/compression/negotiate.h"
#include "tests/fuzz/fuzz.h"

enum { MESSAGE_BYTES = 64 << 10, IMPLIED_BYTES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer text = {0}, plain = {0};
    Error err;
    buffer_add(&text, data, size);
    negotiate_gzip(buffer_string(&text));
    negotiate_deflate(buffer_string(&text));
    insist(!deflate_read_message(data, size, MESSAGE_BYTES, &plain, &err) ||
               plain.size <= MESSAGE_BYTES,
           "a message keeps to its limit");

    Blob *piece = size ? deflate_piece(&text, 0) : NULL;
    if (piece) {
        const Deflated *deflated = deflated_of(piece);
        buffer_clear(&plain);
        insist(deflate_read_message(deflated->bytes, deflated->size - IMPLIED_BYTES, size, &plain,
                                    &err) &&
                   plain.size == size && memcmp(plain.bytes, data, size) == 0,
               "a piece inflates to its text");
    }
    blob_release(piece);
    buffer_free(&plain);
    buffer_free(&text);
    return 0;
}
