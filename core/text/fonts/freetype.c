#include "core/text/fonts/freetype.h"

#include "core/base/memory.h"

#include FT_MODULE_H
#include <stdint.h>

static void *resize(FT_Memory memory, long old_size, long size, void *block) {
    (void)old_size;
    FreeType *freetype = memory->user;
    if ((size_t)size > freetype->block_max) {
        freetype->block_refused = (size_t)size;
        return NULL;
    }
    void *resized = block ? mem_resize(block, (size_t)size) : mem_alloc((size_t)size);
    freetype->starved |= !resized;
    return resized;
}

static void *allocate(FT_Memory memory, long size) {
    return resize(memory, 0, size, NULL);
}

static void release(FT_Memory memory, void *block) {
    (void)memory;
    mem_free(block);
}

bool freetype_start(FreeType *freetype, Error *err) {
    freetype->memory = (struct FT_MemoryRec_){freetype, allocate, release, resize};
    freetype->block_max = SIZE_MAX;
    if (FT_New_Library(&freetype->memory, &freetype->library)) {
        return error_no_memory(err);
    }
    FT_Add_Default_Modules(freetype->library);
    return !freetype->starved || error_no_memory(err);
}

void freetype_stop(FreeType *freetype) {
    FT_Done_Library(freetype->library);
}
