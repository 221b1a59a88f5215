// Every allocation goes through here, and is charged to the process's one budget. Thread-safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// These return NULL when the budget or the system has no room, or the size overflows.
void *mem_alloc(size_t size);
void *mem_zeroed(size_t count, size_t size);
void *mem_resize(void *block, size_t size); // On failure `block` is left as it was.
void *mem_copy(const void *bytes, size_t size);
char *mem_copy_string(const char *text);
void mem_free(void *block); // Accepts NULL.
// The two that a z_stream takes.
void *mem_zalloc(void *opaque, unsigned count, unsigned size);
void mem_zfree(void *opaque, void *block);

#define MEM_NEW(Type) ((Type *)mem_zeroed(1, sizeof(Type)))

// Hands the system the pages that lie free between blocks. It takes up to milliseconds, so it is
// for the end of work that has needed megabytes in passing.
void mem_trim(void);

// Charges the budget for memory that a library or a child process allocates by itself. False if
// there is no room.
bool mem_claim(size_t size);
void mem_unclaim(size_t size);

void mem_set_budget(size_t bytes); // Unlimited until this is called.
size_t mem_budget(void);
size_t mem_used(void);

// Between these two calls the thread may overdraw the budget by a few MiB. That is for the small
// allocations of work that must go on when memory is full, such as a DELETE. The calls nest.
void mem_reserve_begin(void);
void mem_reserve_end(void);

// For tests: lets `count` more allocations succeed and fails the next. A negative count disarms.
// Returns whether the failure that was armed before is still to come.
bool mem_fail_after(long count);
