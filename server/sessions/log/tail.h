// The last records of a log. The store forgets a session's log as soon as it is deleted, when
// streams, on this node or on others, may still have to read the end of it.
#pragma once

#include "core/base/blob.h"

// Zero is empty.
typedef struct Tail {
    Rope records;
    int64_t last; // The number of the last.
} Tail;

// Appends its records from `after` + 1 to `last`, if it has the first. False when memory runs out.
bool tail_read(const Tail *tail, int64_t after, int64_t last, Rope *out);

// To and from a message's payload. Look at `out->failed`; what cannot be read is empty.
void tail_pack(const Tail *tail, Buffer *out);
Tail tail_unpack(const void *bytes, size_t size, int64_t last);
