#include "core/render/pool.h"

#include "core/base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

// How many tasks may overtake a waiting one of LANE_BULK.
enum { BULK_PATIENCE = 8 };

typedef struct Queue {
    Task *first, *last;
    atomic_size_t count; // May be read without the lock.
} Queue;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    Queue lanes[LANE_COUNT];
    int overtakes; // Since LANE_BULK last had a turn.
    bool closing;
    int thread_count;
    pthread_t threads[];
};

static Queue *next_lane(Pool *pool) {
    Queue *bulk = &pool->lanes[LANE_BULK];
    if (bulk->first && pool->overtakes >= BULK_PATIENCE) {
        return bulk;
    }
    for (Queue *lane = pool->lanes; lane <= bulk; lane++) {
        if (lane->first) {
            return lane;
        }
    }
    return NULL;
}

// Waits for a task. NULL once the pool is closing and has none left.
static Task *take(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    Queue *lane;
    while (!(lane = next_lane(pool)) && !pool->closing) {
        pthread_cond_wait(&pool->wake, &pool->lock);
    }
    Task *task = lane ? lane->first : NULL;
    if (task) {
        Queue *bulk = &pool->lanes[LANE_BULK];
        pool->overtakes = lane != bulk && bulk->first ? pool->overtakes + 1 : 0;
        lane->first = task->next;
        atomic_fetch_sub_explicit(&lane->count, 1, memory_order_relaxed);
    }
    pthread_mutex_unlock(&pool->lock);
    return task;
}

static void *work(void *pool) {
    pthread_setname_np(pthread_self(), "flipbook-pool");
    for (Task *task; (task = take(pool));) {
        task->run(task);
    }
    return NULL;
}

// Returns 0 or an errno. The threads block signals, which are for the program to handle.
static int start_threads(Pool *pool, int count) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int failure = 0;
    while (pool->thread_count < count &&
           !(failure = pthread_create(&pool->threads[pool->thread_count], NULL, work, pool))) {
        pool->thread_count++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

Pool *pool_create(int threads, Error *err) {
    if (threads < 1) {
        error_set(err, ERROR_PARAMETER, "expected at least 1 thread, got %d", threads);
        return NULL;
    }
    Pool *pool = mem_zeroed(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool) {
        error_no_memory(err);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    int failure = start_threads(pool, threads);
    if (failure) {
        error_set(err, ERROR_INTERNAL, "cannot start %d threads: %s", threads, strerror(failure));
        pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void pool_stop(Pool *pool) {
    if (!pool || pool->closing) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->wake);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
}

void pool_destroy(Pool *pool) {
    if (!pool) {
        return;
    }
    pool_stop(pool);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    mem_free(pool);
}

void pool_submit(Pool *pool, Task *task, Lane lane) {
    Queue *queue = &pool->lanes[lane];
    task->next = NULL;
    pthread_mutex_lock(&pool->lock);
    *(queue->first ? &queue->last->next : &queue->first) = task;
    queue->last = task;
    atomic_fetch_add_explicit(&queue->count, 1, memory_order_relaxed);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->wake);
}

int pool_threads(const Pool *pool) {
    return pool->thread_count;
}

bool pool_has_step_waiting(const Pool *pool) {
    return pool->lanes[LANE_STEP].count > 0;
}

size_t pool_waiting(const Pool *pool) {
    return pool->lanes[LANE_STEP].count + pool->lanes[LANE_FRAME].count +
           pool->lanes[LANE_BULK].count;
}
