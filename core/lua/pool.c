#include "core/base/memory.h"
#include "core/lua/internal.h"

#include <pthread.h>

struct SandboxPool {
    SandboxDesc desc;
    pthread_mutex_t mutex;
    Sandbox *idle;
    size_t weight;
};

static void reweigh(SandboxPool *pool, Sandbox *sandbox) {
    pool->weight -= sandbox->weight;
    sandbox->weight = sizeof *sandbox + pool->desc.memo_size + heap_weight(&sandbox->heap);
    pool->weight += sandbox->weight;
}

SandboxPool *sandbox_pool_create(const SandboxDesc *desc, Error *err) {
    SandboxPool *pool = MEM_NEW(SandboxPool);
    if (!pool) {
        error_no_memory(err);
        return NULL;
    }
    pool->desc = *desc;
    pool->idle = sandbox_create(desc, err);
    if (!pool->idle) {
        mem_free(pool);
        return NULL;
    }
    reweigh(pool, pool->idle);
    pthread_mutex_init(&pool->mutex, NULL);
    return pool;
}

void sandbox_pool_destroy(SandboxPool *pool) {
    if (!pool) {
        return;
    }
    for (Sandbox *sandbox = pool->idle, *next; sandbox; sandbox = next) {
        next = sandbox->next_idle;
        sandbox_destroy(sandbox);
    }
    pthread_mutex_destroy(&pool->mutex);
    mem_free(pool);
}

size_t sandbox_pool_weight(SandboxPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    size_t weight = pool->weight;
    pthread_mutex_unlock(&pool->mutex);
    return weight;
}

Sandbox *sandbox_take(SandboxPool *pool, Error *err) {
    pthread_mutex_lock(&pool->mutex);
    Sandbox *sandbox = pool->idle;
    if (sandbox) {
        pool->idle = sandbox->next_idle;
    }
    pthread_mutex_unlock(&pool->mutex);
    return sandbox ? sandbox : sandbox_create(&pool->desc, err);
}

void sandbox_give_back(SandboxPool *pool, Sandbox *sandbox) {
    pthread_mutex_lock(&pool->mutex);
    reweigh(pool, sandbox);
    sandbox->next_idle = pool->idle;
    pool->idle = sandbox;
    pthread_mutex_unlock(&pool->mutex);
}
