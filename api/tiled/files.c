#include "api/files/foreign.h"
#include "api/json/parse.h"
#include "api/tiled/reader.h"
#include "api/tiled/xml.h"
#include "core/base/hash.h"

#include <stdlib.h>

bool tiled_parse(const void *bytes, size_t size, const Limits *limits, Arena *arena, Value *out,
                 Error *err) {
    bool is_xml = text_first_character(bytes, size) == '<';
    return foreign_check_text(bytes, size, err) &&
           (is_xml ? xml_parse : json_parse)(bytes, size, limits, arena, out, err) &&
           foreign_check_tree(out, err);
}

const void *tiled_read_tree(Loader *loader, const File *file, FileReader read, Error *err) {
    Arena arena = {0};
    Value tree;
    const void *made = NULL;
    if (tiled_parse(file->bytes->bytes, file->bytes->size, loader->limits, &arena, &tree, err)) {
        made = read(loader, file, &(Node){.value = &tree, .err = err});
    }
    arena_free(&arena);
    if (err->code) {
        loader_blame(file, err);
    }
    return err->code ? NULL : made;
}

const void *tiled_read_file(Loader *loader, const File *holder, const Node *src, FileReader read) {
    File file;
    if (!loader_open_at(loader, holder, src, &file)) {
        return NULL;
    }
    // Equal bytes in another folder name other files.
    uint64_t use =
        hash_mix((uintptr_t)read, file.path ? hash_bytes(file.path, strlen(file.path)) : 0);
    const void *made = loader_recall(loader, &file, use);
    if (made) {
        return made;
    }
    made = tiled_read_tree(loader, &file, read, src->err);
    return made && loader_remember(loader, &file, use, made, src->err) ? made : NULL;
}

// XML may hold the image itself.
static const Image *read_embedded(Loader *loader, const Node *image, Color transparent) {
    Buffer uri = {0};
    buffer_printf(&uri, "data:;base64,%s", node_string(image, "data", ""));
    Value text = value_string(buffer_string(&uri));
    Node src = {&text, image->err, image, "data", 0};
    if (uri.failed) {
        node_no_memory(image);
    }
    const Image *read = loader_image_at(loader, NULL, &src, transparent);
    buffer_free(&uri);
    return read;
}

const Image *tiled_read_image(Loader *loader, const File *file, const Node *owner) {
    Node image = node_member(owner, "image");
    bool is_element = value_is(image.value, VALUE_MAP);
    Color transparent = is_element ? tiled_read_color(&image, "trans", 0)
                                   : tiled_read_color(owner, "transparentcolor", 0);
    Node src = node_member(&image, is_element ? "source" : NULL);
    if (*node_string(&src, NULL, "")) {
        return loader_image_at(loader, file, &src, transparent);
    }
    return value_get(image.value, "data") ? read_embedded(loader, &image, transparent) : NULL;
}

Color tiled_read_color(const Node *node, const char *key, Color fallback) {
    const char *text = node_string(node, key, "");
    if (!*text) {
        return fallback;
    }
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8)) {
        Node member = node_member(node, key);
        node_expected(&member, "a colour, #rrggbb or #aarrggbb");
        return fallback;
    }
    unsigned argb = (unsigned)strtoul(text, NULL, 16);
    return color_rgba(argb >> 16 & 255, argb >> 8 & 255, argb & 255,
                      digits == 8 ? argb >> 24 : 255);
}

const char *tiled_read_class(Loader *loader, const Node *node, const char *fallback) {
    // Tiled 1.9 alone calls it `class`.
    const char *name = node_string(node, "class", "");
    name = *name ? name : node_string(node, "type", "");
    const char *copy = *name ? loader_string(loader, node, name) : NULL;
    return copy ? copy : fallback;
}
