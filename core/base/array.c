#include "core/base/array.h"

#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

bool array_reserve(Array *array, size_t item_size, size_t capacity) {
    if (capacity <= array->capacity) {
        return true;
    }
    size_t grown = (size_t)array->capacity + array->capacity / 2 + 4;
    if (capacity < grown && grown < UINT32_MAX) {
        capacity = grown;
    }
    size_t bytes;
    if (capacity >= UINT32_MAX || __builtin_mul_overflow(capacity, item_size, &bytes)) {
        return false;
    }
    void *items = mem_resize(array->items, bytes);
    if (!items) {
        return false;
    }
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

bool array_splice(Array *array, size_t item_size, size_t at, size_t removed, size_t added) {
    if (!removed && !added) {
        return true;
    }
    size_t count = array->count - removed + added;
    if (!array_reserve(array, item_size, count)) {
        return false;
    }
    char *place = (char *)array->items + at * item_size;
    memmove(place + added * item_size, place + removed * item_size,
            (array->count - at - removed) * item_size);
    memset(place, 0, added * item_size);
    array->count = (uint32_t)count;
    return true;
}

bool array_assign(Array *to, const Array *from, size_t item_size) {
    if (!array_reserve(to, item_size, from->count)) {
        return false;
    }
    if (from->count) {
        memcpy(to->items, from->items, from->count * item_size);
    }
    to->count = from->count;
    return true;
}

void array_free(Array *array) {
    mem_free(array->items);
    *array = (Array){0};
}

void array_sort(Array *array, size_t item_size, ArrayOrder *order) {
    if (array->count > 1) {
        qsort(array->items, array->count, item_size, order);
    }
}

void array_sort_unique(Array *array, size_t item_size, ArrayOrder *order) {
    array_sort(array, item_size, order);
    char *items = array->items;
    uint32_t kept = array->count > 0;
    for (uint32_t i = 1; i < array->count; i++) {
        if (order(items + (kept - 1) * item_size, items + i * item_size) != 0) {
            memmove(items + kept++ * item_size, items + i * item_size, item_size);
        }
    }
    array->count = kept;
}
