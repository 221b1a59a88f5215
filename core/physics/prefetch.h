// Asks the CPU for memory that will soon be read. A hint, on which no result depends.
#pragma once

#include <stddef.h>

static inline void prefetch(const void *bytes, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch((const char *)bytes + at);
    }
    __asm__ volatile(""); // Or gcc finds that the caller has no effect, and drops the calls to it.
}
