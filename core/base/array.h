// Growable arrays of plain values. Zero is empty; growing may move the items.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Array {
    void *items;
    uint32_t count, capacity;
} Array;

// An Array whose items have a type. `any` is the same array, for code that serves every type.
#define ARRAY(Type)                   \
    union {                           \
        Array any;                    \
        struct {                      \
            __typeof__(Type) *items;  \
            uint32_t count, capacity; \
        };                            \
    }

// These return false or NULL when memory runs out, and then change nothing.
bool array_reserve(Array *array, size_t item_size, size_t capacity);
// Replaces `removed` items at `at` by `added` zeroed ones.
bool array_splice(Array *array, size_t item_size, size_t at, size_t removed, size_t added);
// Makes `to` equal to `from`, reusing its storage.
bool array_assign(Array *to, const Array *from, size_t item_size);
void array_free(Array *array);

typedef int ArrayOrder(const void *, const void *);
void array_sort(Array *array, size_t item_size, ArrayOrder *order);
// Also keeps only one of the items that `order` finds equal.
void array_sort_unique(Array *array, size_t item_size, ArrayOrder *order);

// Adds `count` items, not initialised, and returns the first. `count` is at least 1.
static inline void *array_extend(Array *array, size_t item_size, size_t count) {
    if (count > array->capacity - array->count &&
        !array_reserve(array, item_size, array->count + count)) {
        return NULL;
    }
    array->count += (uint32_t)count;
    return (char *)array->items + (array->count - count) * item_size;
}

#define ARRAY_RESERVE(a, capacity) array_reserve(&(a)->any, sizeof *(a)->items, capacity)
#define ARRAY_EXTEND(a, n) ((__typeof__((a)->items))array_extend(&(a)->any, sizeof *(a)->items, n))
// ARRAY_PUSH(&points, (Point){1, 2}) is false if memory ran out.
#define ARRAY_PUSH(a, ...)                                                       \
    (((a)->count < (a)->capacity || ARRAY_RESERVE(a, (size_t)(a)->count + 1)) && \
     ((a)->items[(a)->count] = (__VA_ARGS__), (a)->count++, true))
#define ARRAY_ASSIGN(to, from) array_assign(&(to)->any, &(from)->any, sizeof *(to)->items)
#define ARRAY_SORT(a, order) array_sort(&(a)->any, sizeof *(a)->items, order)
#define ARRAY_SORT_UNIQUE(a, order) array_sort_unique(&(a)->any, sizeof *(a)->items, order)
#define ARRAY_FREE(a) array_free(&(a)->any)
// Visits the items by pointer. The array must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared.
#define ARRAY_EACH(item, a)                                                     \
    for (__typeof__(*(a)->items) *item = (a)->items,                            \
                                 *item##_end = item ? item + (a)->count : item; \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

// For an ArrayOrder: -1, 0 or 1, as `a` is below, equal to or above `b`.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
// Binary search. Moves `at` on to the first index below `count` for which `is_before`, an
// expression in `index`, does not hold; or to `count`.
#define LOWER_BOUND(at, count, index, is_before)                        \
    for (uint32_t high_ = (count); (at) < high_;) {                     \
        uint32_t index = (at) + (high_ - (at)) / 2;                     \
        (void)((is_before) ? ((at) = (index) + 1) : (high_ = (index))); \
    }
