// A thread of its own, with a lock for what it shares and a way to sleep until it is needed.
// Its work must go on when memory is full, so it may use the reserve.
#pragma once

#include "core/base/error.h"

#include <pthread.h>
#include <stdint.h>

// Embedded in its owner. Zero has not been started.
typedef struct Worker {
    void (*run)(struct Worker *worker);
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool is_stopping; // Under the lock: `run` is to return.
} Worker;

bool worker_start(Worker *worker, const char *name, void (*run)(Worker *worker), Error *err);
void worker_stop(Worker *worker); // Waits for it, if it was started.

static inline void worker_lock(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
}

static inline void worker_unlock(Worker *worker) {
    pthread_mutex_unlock(&worker->mutex);
}

static inline void worker_wake(Worker *worker) {
    pthread_cond_broadcast(&worker->wake);
}

// With the lock held: sleeps until it is woken, or until a time on clock_ns. It may return early.
void worker_wait(Worker *worker, int64_t until_ns);
// Without it: the same, unless it is stopping. Returns whether to go on.
bool worker_rest(Worker *worker, int64_t until_ns);
