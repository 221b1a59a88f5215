#include "server/sessions/log/tail.h"

#include "server/sessions/log/cursor.h"

#include <stdlib.h>

enum { TAIL_RECORDS = 2048, TAIL_BYTES = 1 << 20 };

static void drop_oldest(Rope *records) {
    uint32_t dropped = 0;
    for (; records->size > TAIL_BYTES; dropped++) {
        records->size -= records->pieces.items[dropped]->size;
        blob_release(records->pieces.items[dropped]);
    }
    array_splice(&records->pieces.any, sizeof(Blob *), 0, dropped, 0);
}

Tail tail_gather(Session *session, int64_t last) {
    Tail tail = {.last = last};
    bool good = true;
    for (int64_t seq = last > TAIL_RECORDS ? last - TAIL_RECORDS : 0; good && seq < last;) {
        Rope page = {0};
        good = cursor_records(session, seq, last, &page, &(Error){0}) &&
               rope_append_rope(&tail.records, &page);
        seq += page.pieces.count;
        rope_free(&page);
        drop_oldest(&tail.records);
    }
    if (!good) {
        rope_free(&tail.records);
    }
    return tail;
}

bool tail_read(const Tail *tail, int64_t after, int64_t last, Rope *out) {
    Ledger ledger = {.head.seq = tail->last, .records.any = tail->records.pieces.any};
    return ledger_read(&ledger, after, last, out);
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
