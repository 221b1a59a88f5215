#include "server/sessions/log/tail.h"

#include <stdlib.h>

bool tail_read(const Tail *tail, int64_t after, int64_t last, Rope *out) {
    int64_t before = tail->last - tail->records.pieces.count;
    bool read = true;
    for (int64_t at = after; read && at >= before && at < last && at < tail->last; at++) {
        read = rope_append(out, blob_retain(tail->records.pieces.items[at - before]));
    }
    return read;
}

// Each record follows its size in decimal and a NUL.
void tail_pack(const Tail *tail, Buffer *out) {
    ARRAY_EACH(record, &tail->records.pieces) {
        buffer_printf(out, "%zu", (*record)->size);
        buffer_add_char(out, '\0');
        buffer_add(out, (*record)->bytes, (*record)->size);
    }
}

Tail tail_unpack(const void *bytes, size_t size, int64_t last) {
    Tail tail = {.last = last};
    for (const char *at = bytes, *end = at + size; at < end;) {
        const char *nul = memchr(at, '\0', (size_t)(end - at));
        size_t length = nul ? strtoul(at, NULL, 10) : 0;
        if (!nul || length >= (size_t)(end - nul) ||
            !rope_append(&tail.records, blob_copy(nul + 1, length))) {
            rope_free(&tail.records);
            break;
        }
        at = nul + 1 + length;
    }
    return tail;
}
