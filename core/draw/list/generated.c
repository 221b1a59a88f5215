// The generated textures that a draw list names.
#include "core/draw/list/ops.h"

#include "core/base/hash.h"

#include <string.h>

static size_t value_count(const FlipbookTexture *texture) {
    size_t count = 0;
    while (texture->properties && texture->properties[count].name) {
        count++;
    }
    return count;
}

static uint64_t request_key(const FlipbookTexture *texture, const FlipbookParams *params) {
    uint64_t key = hash_mix(hash_bytes(texture->name, strlen(texture->name)), params->seed);
    key = hash_mix(key, (uint64_t)params->width << 32 | (uint32_t)params->height);
    for (size_t i = 0, count = value_count(texture); i < count; i++) {
        const FlipbookValue *value = &params->values[i];
        uint64_t bits;
        memcpy(&bits, &value->number, sizeof bits);
        key = hash_mix(hash_mix(key, bits), (uint64_t)value->color << 1 | value->given);
        if (value->count) {
            key = hash_mix(key, hash_bytes(value->colors, value->count * sizeof *value->colors));
        }
    }
    return key;
}

// Makes `request` independent of whoever made it.
static bool copy_values(Arena *arena, Generated *request) {
    size_t count = value_count(request->texture);
    if (!count) {
        request->params.values = NULL;
        return true;
    }
    FlipbookValue *values = arena_copy(arena, request->params.values, count * sizeof *values);
    request->params.values = values;
    for (size_t i = 0; values && i < count; i++) {
        size_t bytes = values[i].count * sizeof *values[i].colors;
        values[i].colors = bytes ? arena_copy(arena, values[i].colors, bytes) : NULL;
        if (bytes && !values[i].colors) {
            return false;
        }
    }
    return values != NULL;
}

GeneratedId draw_list_generate(DrawList *list, const FlipbookTexture *texture,
                               const FlipbookParams *params) {
    Generated request = {texture, *params, request_key(texture, params)};
    GeneratedId id =
        list->failed ? 0 : atoms_add(&list->generated_keys, &request.key, sizeof request.key);
    bool is_new = id > list->generated.count;
    list->failed = !id || (is_new && !(copy_values(&list->params, &request) &&
                                       ARRAY_PUSH(&list->generated, request)));
    return list->failed ? 0 : id;
}

const Generated *draw_list_generated(const DrawList *list, size_t *count) {
    *count = list->generated.count;
    return list->generated.items;
}
