// Deflate (RFC 1951) for answers that are sent piece by piece. Thread-safe.
//
// No connection keeps a compressor. Each piece is compressed by itself, against the text that was
// sent just before it, and ends on a whole byte. So pieces can be put end to end, and all who have
// had the same text can be sent the same bytes.
#pragma once

#include "core/base/blob.h"

#include <zlib.h>

enum { DEFLATE_WINDOW_BYTES = 32 << 10 };

typedef struct Deflated {
    size_t plain_size;
    uint32_t crc; // Of the plain text.
    size_t size;
    uint8_t bytes[]; // They end with an empty stored block: 00 00 FF FF.
} Deflated;

// Compresses the text from `start` on; what is before that was sent already. Returns a blob that
// holds a Deflated, or NULL when memory runs out.
Blob *deflate_piece(const Buffer *text, size_t start);

static inline const Deflated *deflated_of(const Blob *piece) {
    return (const Deflated *)piece->bytes;
}

// Inflates one message of permessage-deflate (RFC 7692) into `out`. It fails with ERROR_TOO_LARGE
// as soon as that has more than `most` bytes.
bool deflate_read_message(const void *bytes, size_t size, size_t most, Buffer *out, Error *err);

z_stream deflate_new_stream(void); // Not yet initialised. It allocates from the budget.
