#include "core/base/buffer.h"

#include "core/base/memory.h"

#include <stdarg.h>
#include <stdio.h>

bool buffer_grow(Buffer *buffer, size_t more) {
    if (buffer->failed || more > PTRDIFF_MAX) {
        buffer->failed = true;
        return false;
    }
    size_t needed = buffer->size + more + 1, grown = buffer->capacity + buffer->capacity / 2 + 120;
    if (needed <= buffer->capacity) {
        return true;
    }
    size_t capacity = needed > grown ? needed : grown;
    char *bytes = mem_resize(buffer->bytes, capacity);
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    for (size_t wanted = 64; buffer_room(buffer, wanted);) {
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer->bytes + buffer->size, room, format, arguments);
        va_end(arguments);
        if (length < 0) {
            buffer->failed = true;
            return;
        }
        if ((size_t)length < room) {
            buffer->size += (size_t)length;
            return;
        }
        wanted = (size_t)length;
    }
}

const char *buffer_string(Buffer *buffer) {
    if (!buffer->bytes) {
        return "";
    }
    buffer->bytes[buffer->size] = '\0';
    return buffer->bytes;
}

void buffer_clear(Buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
}

void buffer_free(Buffer *buffer) {
    mem_free(buffer->bytes);
    *buffer = (Buffer){0};
}
