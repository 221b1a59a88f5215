#include "api/files/animated.h"

#include "core/codec/animated/animated.h"

// For loader_recall. As a colour it is not opaque, so no image is remembered by it.
enum { USE_ANIMATED = 0x616E696D };

static void release_frames(void *animated) {
    animated_free(animated);
}

static const AnimatedImage *decode(Loader *loader, const File *file, const Node *node) {
    const AnimatedImage *known = loader_recall(loader, file, USE_ANIMATED);
    AnimatedImage *animated = known ? NULL : loader_alloc(loader, node, 1, sizeof *animated);
    if (!animated) {
        return known;
    }
    Assets *assets = loader->assets;
    DecodeDesc desc = {loader->limits, assets->decoded_bytes + assets->arena.bytes, loader->halt,
                       0};
    if (!animated_decode(file->bytes->bytes, file->bytes->size, &desc, animated, node->err)) {
        return NULL;
    }
    if (!assets_own(assets, animated, release_frames)) {
        error_no_memory(node->err);
        return NULL;
    }
    const Image *first = animated->frames.items[0].image;
    assets->decoded_bytes +=
        animated->frames.count * ((size_t)first->width * (size_t)first->height * sizeof(Pixel) +
                                  ANIMATED_FRAME_OVERHEAD / 2);
    return loader_remember(loader, file, USE_ANIMATED, animated, node->err) ? animated : NULL;
}

const Sheet *animated_read(Loader *loader, const File *file, const char *name, Error *err) {
    const Node *node = &(Node){.err = err};
    const AnimatedImage *animated = decode(loader, file, node);
    uint32_t count = animated ? animated->frames.count : 0;
    Frame *frames = loader_alloc(loader, node, count, sizeof *frames);
    uint32_t *order = loader_alloc(loader, node, count, sizeof *order);
    Tag *tag = loader_alloc(loader, node, 1, sizeof *tag);
    Sheet *sheet = loader_alloc(loader, node, 1, sizeof *sheet);
    const char *kept_name = loader_string(loader, node, name);
    if (!animated || !kept_name) {
        loader_blame(file, err);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Image *image = animated->frames.items[i].image;
        order[i] = i;
        frames[i] = (Frame){.size = {image->width, image->height},
                            .quad = {.image = image,
                                     .source = {0, 0, image->width, image->height},
                                     .box = {0, 0, image->width, image->height}},
                            .duration = animated->frames.items[i].duration};
    }
    *tag = (Tag){.name = kept_name,
                 .frames = order,
                 .frame_count = count,
                 .sprite = {0, count},
                 .plays = animated->plays};
    *sheet = (Sheet){.frame_count = count, .frames = frames, .tags = tag, .tag_count = 1};
    return sheet;
}
