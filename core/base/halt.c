#include "core/base/halt.h"

#include "core/base/limits.h"

#include <time.h>

int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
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
