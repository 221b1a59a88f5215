// The last records of a session that has been deleted. The store forgets its log at once, when
// streams, on this node or on others, may still have to read the end of it.
#pragma once

#include "core/base/blob.h"

typedef struct Session Session;

// Zero is empty.
typedef struct Tail {
    Rope records;
    int64_t last; // The number of the last.
} Tail;

// On the chores. Empty if the log cannot be read: those streams then only end a little sooner.
Tail tail_gather(Session *session, int64_t last);

// As ledger_read.
bool tail_read(const Tail *tail, int64_t after, int64_t last, Rope *out);

// To and from a message's payload. Look at `out->failed`; what cannot be read is empty.
void tail_pack(const Tail *tail, Buffer *out);
Tail tail_unpack(const void *bytes, size_t size, int64_t last);
