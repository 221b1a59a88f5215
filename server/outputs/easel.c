#include "server/outputs/easel.h"

#include "core/base/array.h"
#include "core/base/memory.h"

struct Easel {
    _Atomic(DrawList *) pegs[8];
};

Easel *easel_create(void) {
    return MEM_NEW(Easel);
}

void easel_destroy(Easel *easel) {
    if (easel) {
        easel_shed(easel);
        mem_free(easel);
    }
}

DrawList *easel_take(Easel *easel) {
    for (size_t i = 0; i < COUNT_OF(easel->pegs); i++) {
        DrawList *list = atomic_exchange(&easel->pegs[i], NULL);
        if (list) {
            return list;
        }
    }
    return draw_list_create();
}

void easel_return(Easel *easel, DrawList *list) {
    // Each list moves a peg down, so the one that is warm in the cache is taken first.
    for (size_t i = 0; list && i < COUNT_OF(easel->pegs); i++) {
        list = atomic_exchange(&easel->pegs[i], list);
    }
    draw_list_destroy(list);
}

void easel_shed(Easel *easel) {
    for (size_t i = 0; i < COUNT_OF(easel->pegs); i++) {
        draw_list_destroy(atomic_exchange(&easel->pegs[i], NULL));
    }
}
