// Bytes being written. Zero is empty. Running out of memory is sticky: write freely, then look at
// `failed` once.
#pragma once

#include "core/base/error.h"

#include <stdint.h>
#include <string.h>

typedef struct Buffer {
    char *bytes; // Once anything is written there is room for a NUL after it: see buffer_string.
    size_t size, capacity;
    bool failed;
} Buffer;

bool buffer_grow(Buffer *buffer, size_t more);

// Room for `more` bytes at the end, or NULL. The caller then adds what it wrote to `size`.
static inline char *buffer_room(Buffer *buffer, size_t more) {
    if (more >= buffer->capacity - buffer->size && !buffer_grow(buffer, more)) {
        return NULL;
    }
    return buffer->bytes + buffer->size;
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    char *room = buffer_room(buffer, size);
    if (room && size) {
        memcpy(room, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_add_char(Buffer *buffer, char c) {
    buffer_add(buffer, &c, 1);
}

static inline void buffer_add_string(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
// The contents as a C string, valid until the next write; "" if nothing was written.
const char *buffer_string(Buffer *buffer);
void buffer_clear(Buffer *buffer); // Keeps the storage.
void buffer_free(Buffer *buffer);
