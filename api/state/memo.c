#include "api/state/memo.h"

void memo_init(Memo *memo) {
    *memo = (Memo){0};
    pthread_mutex_init(&memo->mutex, NULL);
}

void memo_free(Memo *memo) {
    memo_keep(memo, NULL, NULL, NULL);
    pthread_mutex_destroy(&memo->mutex);
}

static bool is_equal(const Blob *a, const Blob *b) {
    return a == b || (a && b && blob_equals(a, b->bytes, b->size));
}

Blob *memo_find(Memo *memo, const Blob *first, const Blob *second) {
    pthread_mutex_lock(&memo->mutex);
    bool is_known = memo->result && is_equal(memo->first, first) && is_equal(memo->second, second);
    Blob *result = is_known ? blob_retain(memo->result) : NULL;
    pthread_mutex_unlock(&memo->mutex);
    return result;
}

static void replace(Blob **kept, Blob *blob) {
    Blob *old = *kept;
    *kept = blob ? blob_retain(blob) : NULL;
    blob_release(old);
}

void memo_keep(Memo *memo, Blob *first, Blob *second, Blob *result) {
    pthread_mutex_lock(&memo->mutex);
    replace(&memo->first, first);
    replace(&memo->second, second);
    replace(&memo->result, result);
    pthread_mutex_unlock(&memo->mutex);
}
