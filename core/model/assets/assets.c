#include "core/model/assets/assets.h"

#include "core/base/memory.h"

typedef struct Owned {
    void *thing;
    void (*release)(void *thing);
} Owned;

typedef struct Memo {
    uint64_t key;
    size_t size;
    uint8_t table[];
} Memo;

// The margin is needed before the first frame, but not after the last.
static int frames_along(int length, int frame, const Sheet *sheet) {
    int room = length - sheet->margin + sheet->spacing;
    return room > 0 ? room / (frame + sheet->spacing) : 0;
}

bool sheet_cut(Sheet *sheet, const Image *image) {
    sheet->image = image;
    sheet->columns = frames_along(image->width, sheet->frame_width, sheet);
    int rows = frames_along(image->height, sheet->frame_height, sheet);
    sheet->frame_count = (uint32_t)(sheet->columns * rows);
    return sheet->frame_count > 0;
}

const Tag *sheet_find_tag(const Sheet *sheet, const char *name) {
    for (uint32_t i = 0; i < sheet->tag_count; i++) {
        if (strcmp(sheet->tags[i].name, name) == 0) {
            return &sheet->tags[i];
        }
    }
    return NULL;
}

Assets *assets_create(void) {
    Assets *assets = MEM_NEW(Assets);
    if (assets) {
        atomic_init(&assets->references, 1);
    }
    return assets;
}

Assets *assets_retain(Assets *assets) {
    atomic_fetch_add_explicit(&assets->references, 1, memory_order_relaxed);
    return assets;
}

void assets_release(Assets *assets) {
    if (!assets || atomic_fetch_sub_explicit(&assets->references, 1, memory_order_acq_rel) > 1) {
        return;
    }
    for (size_t i = 0; i < MEMOS_MAX; i++) {
        mem_free(atomic_load(&assets->memos[i]));
    }
    ARRAY_EACH(owned, &assets->owned) {
        owned->release(owned->thing);
    }
    ARRAY_FREE(&assets->owned);
    ARRAY_FREE(&assets->shared);
    ARRAY_FREE(&assets->list);
    ARRAY_FREE(&assets->scripts);
    arena_free(&assets->arena);
    mem_free(assets);
}

bool assets_own(Assets *assets, void *thing, void (*release)(void *thing)) {
    if (!ARRAY_PUSH(&assets->owned, (Owned){thing, release})) {
        release(thing);
        return false;
    }
    return true;
}

const uint8_t *assets_memo(Assets *assets, uint64_t key, size_t size,
                           void (*fill)(const void *user, uint8_t *table), const void *user) {
    Memo *made = NULL;
    for (size_t i = 0; i < MEMOS_MAX; i++) {
        Memo *memo = atomic_load(&assets->memos[i]);
        if (!memo && !made) {
            made = mem_alloc(sizeof *made + size);
            if (!made) {
                return NULL;
            }
            made->key = key;
            made->size = size;
            fill(user, made->table);
        }
        if (!memo && atomic_compare_exchange_strong(&assets->memos[i], &memo, made)) {
            return made->table;
        }
        if (memo->key == key && memo->size == size) {
            mem_free(made);
            return memo->table;
        }
    }
    mem_free(made);
    return NULL;
}
