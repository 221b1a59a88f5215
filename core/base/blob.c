#include "core/base/blob.h"

#include "core/base/memory.h"

static uint8_t *inline_bytes(Blob *blob) {
    return (uint8_t *)(blob + 1);
}

Blob *blob_create(size_t size) {
    Blob *blob = size <= PTRDIFF_MAX ? mem_alloc(sizeof(Blob) + size + 1) : NULL;
    if (blob) {
        *blob = (Blob){.references = 1, .size = size, .bytes = inline_bytes(blob)};
        blob->bytes[size] = 0;
    }
    return blob;
}

Blob *blob_copy(const void *bytes, size_t size) {
    Blob *blob = blob_create(size);
    if (blob && size) {
        memcpy(blob->bytes, bytes, size);
    }
    return blob;
}

Blob *blob_from_buffer(Buffer *buffer) {
    Blob *blob = buffer->failed ? NULL : blob_create(0);
    if (blob && buffer->size) {
        // A blob may be kept for long, and is counted by its size: give the spare room back.
        char *fitted = mem_resize(buffer->bytes, buffer->size + 1);
        blob->bytes = (uint8_t *)(fitted ? fitted : buffer->bytes);
        blob->size = buffer->size;
        blob->bytes[blob->size] = 0;
        buffer->bytes = NULL;
    }
    buffer_free(buffer);
    return blob;
}

Blob *blob_retain(Blob *blob) {
    atomic_fetch_add_explicit(&blob->references, 1, memory_order_relaxed);
    return blob;
}

void blob_release(Blob *blob) {
    if (blob && atomic_fetch_sub_explicit(&blob->references, 1, memory_order_acq_rel) == 1) {
        if (blob->bytes != inline_bytes(blob)) {
            mem_free(blob->bytes);
        }
        mem_free(blob);
    }
}

bool rope_append(Rope *rope, Blob *piece) {
    if (!piece || !ARRAY_PUSH(&rope->pieces, piece)) {
        blob_release(piece);
        return false;
    }
    rope->size += piece->size;
    return true;
}

bool rope_append_rope(Rope *rope, const Rope *more) {
    if (!ARRAY_RESERVE(&rope->pieces, (size_t)rope->pieces.count + more->pieces.count)) {
        return false;
    }
    ARRAY_EACH(piece, &more->pieces) {
        rope_append(rope, blob_retain(*piece));
    }
    return true;
}

void rope_drop(Rope *rope, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        rope->size -= rope->pieces.items[i]->size;
        blob_release(rope->pieces.items[i]);
    }
    array_splice(&rope->pieces.any, sizeof(Blob *), 0, count, 0);
}

Blob *rope_flatten(const Rope *rope) {
    Blob *whole = blob_create(rope->size);
    if (whole) {
        uint8_t *end = whole->bytes;
        ARRAY_EACH(piece, &rope->pieces) {
            end = mempcpy(end, (*piece)->bytes, (*piece)->size);
        }
    }
    return whole;
}

void rope_free(Rope *rope) {
    ARRAY_EACH(piece, &rope->pieces) {
        blob_release(*piece);
    }
    ARRAY_FREE(&rope->pieces);
    rope->size = 0;
}
