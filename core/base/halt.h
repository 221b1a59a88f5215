// Tells long work to stop: because it was cancelled, or because its time is up.
#pragma once

#include "core/base/error.h"

#include <stdatomic.h>
#include <stdint.h>

enum { MS_NS = 1000000, SECOND_NS = 1000000000 };

int64_t clock_ns(void);      // Monotonic.
int64_t clock_unix_ns(void); // Exact, unlike time(), which is up to a kernel tick behind.

// Zero never halts. Any thread may cancel it, or move its deadline, while others poll it.
typedef struct Halt {
    atomic_bool cancelled;
    _Atomic int64_t deadline_ns; // On clock_ns; 0 for none.
} Halt;

void halt_cancel(Halt *halt);
void halt_allow_ms(Halt *halt, int64_t ms); // Sets the deadline, counted from now.

// True while the work may go on, as always with a NULL `halt`. If not, sets ERROR_CANCELLED or an
// ERROR_LIMIT in `err`, unless that is NULL. Reads the clock: poll every few microseconds at most.
bool halt_check(const Halt *halt, Error *err);
