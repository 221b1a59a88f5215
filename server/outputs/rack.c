#include "server/outputs/rack.h"

#include "core/base/array.h"
#include "core/base/memory.h"

struct Rack {
    _Atomic(DrawList *) pegs[8];
};

Rack *rack_create(void) {
    return MEM_NEW(Rack);
}

void rack_destroy(Rack *rack) {
    if (rack) {
        rack_shed(rack);
        mem_free(rack);
    }
}

DrawList *rack_take(Rack *rack) {
    for (size_t i = 0; i < COUNT_OF(rack->pegs); i++) {
        DrawList *list = atomic_exchange(&rack->pegs[i], NULL);
        if (list) {
            return list;
        }
    }
    return draw_list_create();
}

void rack_return(Rack *rack, DrawList *list) {
    // Each list moves a peg down, so the one that is warm in the cache is taken first.
    for (size_t i = 0; list && i < COUNT_OF(rack->pegs); i++) {
        list = atomic_exchange(&rack->pegs[i], list);
    }
    draw_list_destroy(list);
}

void rack_shed(Rack *rack) {
    for (size_t i = 0; i < COUNT_OF(rack->pegs); i++) {
        draw_list_destroy(atomic_exchange(&rack->pegs[i], NULL));
    }
}
