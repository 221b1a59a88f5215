#include "server/base/worker.h"

#include "core/base/memory.h"
#include "server/base/thread_slice.h"

#include <signal.h>
#include <string.h>
#include <time.h>

static void *enter(void *user) {
    Worker *worker = user;
    thread_slice_shorten();
    mem_reserve_begin();
    worker->run(worker);
    mem_reserve_end();
    return NULL;
}

static void free_locks(Worker *worker) {
    pthread_cond_destroy(&worker->wake);
    pthread_mutex_destroy(&worker->mutex);
    worker->run = NULL;
}

bool worker_start(Worker *worker, const char *name, void (*run)(Worker *worker), Error *err) {
    *worker = (Worker){.run = run};
    pthread_cond_init(&worker->wake, NULL);
    pthread_mutex_init(&worker->mutex, NULL);

    // Signals are for the I/O thread, and a new thread inherits its creator's mask.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int failure = pthread_create(&worker->thread, NULL, enter, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        free_locks(worker);
        return error_set(err, ERROR_INTERNAL, "cannot start a thread: %s", strerror(failure));
    }
    pthread_setname_np(worker->thread, name);
    return true;
}

void worker_stop(Worker *worker) {
    if (worker->run) {
        worker_lock(worker);
        worker->is_stopping = true;
        worker_unlock(worker);
        worker_wake(worker);
        pthread_join(worker->thread, NULL);
        free_locks(worker);
    }
}

void worker_wait(Worker *worker, int64_t until_ns) {
    struct timespec until = {.tv_sec = until_ns / 1000000000, .tv_nsec = until_ns % 1000000000};
    pthread_cond_clockwait(&worker->wake, &worker->mutex, CLOCK_MONOTONIC, &until);
}

bool worker_rest(Worker *worker, int64_t until_ns) {
    worker_lock(worker);
    if (!worker->is_stopping && until_ns) {
        worker_wait(worker, until_ns);
    }
    bool goes_on = !worker->is_stopping;
    worker_unlock(worker);
    return goes_on;
}
