// Remembers what was last made from two texts, so that readers who have the same two share it. Any
// thread may use a memo.
#pragma once

#include "core/base/blob.h"

#include <pthread.h>

typedef struct Memo {
    pthread_mutex_t mutex;
    Blob *first, *second, *result;
} Memo;

void memo_init(Memo *memo);
void memo_free(Memo *memo);
// Texts are compared by content, and either may be NULL. Returns a reference, or NULL.
Blob *memo_find(Memo *memo, const Blob *first, const Blob *second);
void memo_keep(Memo *memo, Blob *first, Blob *second, Blob *result); // Retains them.
