// The memory of one Lua state, which can be saved once and then restored any number of times.
// Zero is empty. One thread at a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { HEAP_GRAIN = 16, HEAP_SMALL_MAX = 512 };

typedef struct HeapBlock HeapBlock; // A page of small cells, or one large cell.

typedef struct Heap {
    void *free_cells[HEAP_SMALL_MAX / HEAP_GRAIN + 1]; // Linked lists, by size.
    char *room;                                        // The unused end of the newest page.
    size_t room_size;
    HeapBlock *fresh; // Made since the heap was saved.
    HeapBlock *saved; // These stay where they are, and `image` has their bytes.
    HeapBlock *spare; // Empty pages.
    size_t spare_count;
    char *image;
    size_t image_size;
} Heap;

// As realloc, but it must be told the old size. A `size` of 0 frees. NULL if memory runs out.
void *heap_resize(Heap *heap, void *cell, size_t old_size, size_t size);
bool heap_save(Heap *heap);
void heap_restore(Heap *heap); // Frees all newer cells. The saved ones are back at their addresses.
size_t heap_weight(const Heap *heap); // The bytes that a restored heap holds.
void heap_free(Heap *heap);
