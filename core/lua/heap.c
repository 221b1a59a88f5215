#include "core/lua/heap.h"

#include "core/base/memory.h"

#include <string.h>

enum { PAGE_BYTES = 16 << 10, SPARE_PAGES_MAX = 16 };

struct HeapBlock {
    HeapBlock *next, **link; // `link` is the pointer that leads to this block.
    size_t size;
    bool is_page, is_saved;
    _Alignas(HEAP_GRAIN) char bytes[];
};

static size_t grains(size_t size) {
    return (size + HEAP_GRAIN - 1) / HEAP_GRAIN;
}

static void push_block(HeapBlock **list, HeapBlock *block) {
    block->next = *list;
    block->link = list;
    if (block->next) {
        block->next->link = &block->next;
    }
    *list = block;
}

static HeapBlock *pop_block(HeapBlock **link) {
    HeapBlock *block = *link;
    *link = block->next;
    if (block->next) {
        block->next->link = link;
    }
    return block;
}

static char *add_block(Heap *heap, size_t size, bool is_page) {
    HeapBlock *block;
    if (is_page && heap->spare) {
        block = pop_block(&heap->spare);
        heap->spare_count--;
    } else if (!(block = mem_alloc(sizeof *block + size))) {
        return NULL;
    }
    *block = (HeapBlock){.size = size, .is_page = is_page};
    push_block(&heap->fresh, block);
    return block->bytes;
}

static void *take_cell(Heap *heap, size_t size) {
    if (size > HEAP_SMALL_MAX) {
        return add_block(heap, size, false);
    }
    void **list = &heap->free_cells[grains(size)], *cell = *list;
    if (cell) {
        memcpy((void *)list, cell, sizeof *list);
        return cell;
    }
    size = grains(size) * HEAP_GRAIN;
    if (size > heap->room_size) {
        char *page = add_block(heap, PAGE_BYTES, true);
        if (!page) {
            return NULL;
        }
        heap->room = page;
        heap->room_size = PAGE_BYTES;
    }
    cell = heap->room;
    heap->room += size;
    heap->room_size -= size;
    return cell;
}

static void drop_cell(Heap *heap, void *cell, size_t size) {
    if (size <= HEAP_SMALL_MAX) {
        void **list = &heap->free_cells[grains(size)];
        memcpy(cell, (void *)list, sizeof *list);
        *list = cell;
        return;
    }
    HeapBlock *block = (HeapBlock *)((char *)cell - offsetof(HeapBlock, bytes));
    if (!block->is_saved) {
        mem_free(pop_block(block->link));
    }
}

void *heap_resize(Heap *heap, void *cell, size_t old_size, size_t size) {
    void *moved = size ? take_cell(heap, size) : NULL;
    if (cell && moved) {
        memcpy(moved, cell, old_size < size ? old_size : size);
    }
    if (cell && (moved || !size)) {
        drop_cell(heap, cell, old_size);
    }
    return moved;
}

static void forget_free_cells(Heap *heap) {
    memset((void *)heap->free_cells, 0, sizeof heap->free_cells);
    heap->room = NULL;
    heap->room_size = 0;
}

bool heap_save(Heap *heap) {
    size_t total = 0;
    while (heap->fresh) {
        HeapBlock *block = pop_block(&heap->fresh);
        if (heap->room && block->bytes + block->size == heap->room + heap->room_size) {
            block->size -= heap->room_size;
        }
        block->is_saved = true;
        total += block->size;
        push_block(&heap->saved, block);
    }
    forget_free_cells(heap);
    heap->image_size = total;
    char *at = heap->image = mem_alloc(total);
    for (const HeapBlock *block = heap->saved; at && block; block = block->next) {
        at = mempcpy(at, block->bytes, block->size);
    }
    return heap->image != NULL;
}

void heap_restore(Heap *heap) {
    while (heap->fresh) {
        HeapBlock *block = pop_block(&heap->fresh);
        if (block->is_page && heap->spare_count < SPARE_PAGES_MAX) {
            push_block(&heap->spare, block);
            heap->spare_count++;
        } else {
            mem_free(block);
        }
    }
    forget_free_cells(heap);
    const char *at = heap->image;
    for (HeapBlock *block = heap->saved; block; block = block->next) {
        memcpy(block->bytes, at, block->size);
        at += block->size;
    }
}

size_t heap_weight(const Heap *heap) {
    return 2 * heap->image_size + heap->spare_count * PAGE_BYTES;
}

static void free_blocks(HeapBlock *block) {
    for (HeapBlock *next; block; block = next) {
        next = block->next;
        mem_free(block);
    }
}

void heap_free(Heap *heap) {
    free_blocks(heap->fresh);
    free_blocks(heap->saved);
    free_blocks(heap->spare);
    mem_free(heap->image);
    *heap = (Heap){0};
}
