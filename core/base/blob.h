// Immutable bytes that any thread may share by counting references.
#pragma once

#include "core/base/array.h"
#include "core/base/buffer.h"

#include <stdatomic.h>

typedef struct Blob {
    atomic_uint references;
    size_t size;
    uint8_t *bytes; // Followed by a NUL. Only the creator writes here, before it shares the blob.
} Blob;

// Each returns one reference, or NULL when memory runs out.
Blob *blob_create(size_t size);
Blob *blob_copy(const void *bytes, size_t size);
Blob *blob_from_buffer(Buffer *buffer); // Takes its storage and empties it; NULL if it had failed.

Blob *blob_retain(Blob *blob);
void blob_release(Blob *blob); // Accepts NULL.

static inline bool blob_equals(const Blob *blob, const void *bytes, size_t size) {
    return blob->size == size && memcmp(blob->bytes, bytes, size) == 0;
}

// A file in pieces, so that parts which other files share are never copied. Zero is empty.
typedef struct Rope {
    ARRAY(Blob *) pieces;
    size_t size;
} Rope;

// Takes the caller's reference, also on failure. A NULL `piece` is a failure.
bool rope_append(Rope *rope, Blob *piece);
bool rope_append_rope(Rope *rope, const Rope *more); // Shares the pieces of `more`.
void rope_drop(Rope *rope, uint32_t count);          // That many pieces, from its start.
Blob *rope_flatten(const Rope *rope);
void rope_free(Rope *rope);
