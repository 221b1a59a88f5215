#include "core/base/halt.h"

#include "core/base/limits.h"

#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * SECOND_NS + now.tv_nsec;
}

int64_t clock_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_unix_ns(void) {
    return read_clock(CLOCK_REALTIME);
}

void halt_cancel(Halt *halt) {
    atomic_store(&halt->cancelled, true);
}

void halt_allow_ms(Halt *halt, int64_t ms) {
    atomic_store(&halt->deadline_ns, clock_ns() + ms * 1000000);
}

bool halt_check(const Halt *halt, Error *err) {
    if (!halt) {
        return true;
    }
    if (atomic_load_explicit(&halt->cancelled, memory_order_relaxed)) {
        return err && error_set(err, ERROR_CANCELLED, "the work was cancelled");
    }
    int64_t deadline = atomic_load_explicit(&halt->deadline_ns, memory_order_relaxed);
    if (deadline && clock_ns() > deadline) {
        return err && LIMIT_FAIL(err, work_ms, "the work takes longer than the time limit");
    }
    return true;
}
