#include "api/json/parse.h"

#include "api/json/scan.h"
#include "core/base/text/utf8.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

// cJSON's allocator is global and takes no argument. Through this it draws on the arena of the
// parse that is under way on its thread, which charges the budget and frees the tree at one stroke.
// Other users of cJSON in the process, such as the client library, get the ordinary allocator.
static _Thread_local Arena *nodes;

static void *allocate_node(size_t size) {
    return nodes ? arena_alloc(nodes, 1, size) : malloc(size);
}

static void free_node(void *node) {
    if (!nodes) {
        free(node);
    }
}

static void install_allocator(void) {
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate_node, .free_fn = free_node});
}

static bool convert(const cJSON *node, const Path *path, Arena *arena, Value *out, Error *err);

static bool convert_members(const cJSON *node, const Path *path, Arena *arena, Value *out,
                            Error *err) {
    *out = (Value){.type = VALUE_MAP};
    if (!(out->members = ARENA_NEW(arena, Member, (size_t)cJSON_GetArraySize(node)))) {
        return error_no_memory(err);
    }
    for (const cJSON *child = node->child; child; child = child->next) {
        Member *member = &out->members[out->count++];
        if (!(member->key = arena_text(arena, child->string))) {
            return error_no_memory(err);
        }
        if (!convert(child, PATH_KEY(path, member->key), arena, &member->value, err)) {
            return false;
        }
    }
    return true;
}

static bool convert_items(const cJSON *node, const Path *path, Arena *arena, Value *out,
                          Error *err) {
    *out = (Value){.type = VALUE_LIST};
    if (!(out->items = ARENA_NEW(arena, Value, (size_t)cJSON_GetArraySize(node)))) {
        return error_no_memory(err);
    }
    for (const cJSON *child = node->child; child; child = child->next, out->count++) {
        if (!convert(child, PATH_INDEX(path, out->count), arena, &out->items[out->count], err)) {
            return false;
        }
    }
    return true;
}

static bool convert(const cJSON *node, const Path *path, Arena *arena, Value *out, Error *err) {
    switch (node->type) {
    case cJSON_Object:
        return convert_members(node, path, arena, out, err);
    case cJSON_Array:
        return convert_items(node, path, arena, out, err);
    case cJSON_Number:
        *out = value_number(node->valuedouble);
        return isfinite(out->number) ||
               error_set_at(err, ERROR_VALUE, path, "this number is too large to hold");
    case cJSON_String:
        *out = value_string(node->valuestring);
        out->string = arena_string(arena, out->string, out->count);
        return out->string || error_no_memory(err);
    default:
        *out = cJSON_IsBool(node) ? value_bool(cJSON_IsTrue(node)) : (Value){.type = VALUE_NULL};
        return true;
    }
}

bool json_parse(const void *bytes, size_t size, const Limits *limits, Arena *arena, Value *out,
                Error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_allocator);

    Buffer text = {0};
    bool ok = utf8_from_file(bytes, size, &text, err) &&
              json_scan((char *)buffer_string(&text), text.size, limits, err);
    Arena tree = {0};
    nodes = &tree;
    // The text is known to be JSON by now, so cJSON can only fail for want of memory.
    const cJSON *root = ok ? cJSON_ParseWithLength(text.bytes, text.size) : NULL;
    nodes = NULL;
    buffer_free(&text);
    ok = ok && (root ? convert(root, NULL, arena, out, err) : error_no_memory(err));
    arena_free(&tree);
    return ok;
}
