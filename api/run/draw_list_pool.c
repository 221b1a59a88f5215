#include "api/run/draw_list_pool.h"

#include "core/base/array.h"
#include "core/base/memory.h"

struct DrawListPool {
    _Atomic(DrawList *) lists[8];
};

DrawListPool *draw_list_pool_create(void) {
    return MEM_NEW(DrawListPool);
}

void draw_list_pool_destroy(DrawListPool *pool) {
    if (pool) {
        draw_list_pool_shed(pool);
        mem_free(pool);
    }
}

DrawList *draw_list_pool_take(DrawListPool *pool) {
    for (size_t i = 0; i < COUNT_OF(pool->lists); i++) {
        DrawList *list = atomic_exchange(&pool->lists[i], NULL);
        if (list) {
            return list;
        }
    }
    return draw_list_create();
}

void draw_list_pool_return(DrawListPool *pool, DrawList *list) {
    // Each list moves one place down, so the one that is warm in the cache is taken first.
    for (size_t i = 0; list && i < COUNT_OF(pool->lists); i++) {
        list = atomic_exchange(&pool->lists[i], list);
    }
    draw_list_destroy(list);
}

void draw_list_pool_shed(DrawListPool *pool) {
    for (size_t i = 0; i < COUNT_OF(pool->lists); i++) {
        draw_list_destroy(atomic_exchange(&pool->lists[i], NULL));
    }
}
