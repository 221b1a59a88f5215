#include "api/files/formats/animated.h"

#include "core/base/memory.h"
#include "core/codec/animated/animated.h"

// For loader_decode. The use of a still image has 32 bits.
static const uint64_t USE_AS_ANIMATED = 1ULL << 62;

static void release_frames(void *animated) {
    animated_free(animated);
    mem_free(animated);
}

static bool decode(const Loader *loader, Blob *bytes, Decoded *out, Error *err) {
    const Assets *assets = loader->assets;
    DecodeDesc desc = {loader->limits, assets->decoded_bytes + assets->arena.bytes, loader->halt,
                       0};
    AnimatedImage *animated = MEM_NEW(AnimatedImage);
    if (!animated) {
        return error_no_memory(err);
    }
    if (!animated_decode(bytes->bytes, bytes->size, &desc, animated, err)) {
        mem_free(animated);
        return false;
    }
    const Image *first = animated->frames.items[0].image;
    // The other half of the overhead leaves room for the sheet, which is counted as it is made.
    size_t frame_bytes =
        (size_t)first->width * (size_t)first->height * sizeof(Pixel) + ANIMATED_FRAME_OVERHEAD / 2;
    *out = (Decoded){
        .thing = animated, .release = release_frames, .size = animated->frames.count * frame_bytes};
    return true;
}

const Sheet *animated_read(Loader *loader, const File *file, const char *name, Error *err) {
    const Node *node = &(Node){.err = err};
    const AnimatedImage *animated = loader_decode(loader, file, USE_AS_ANIMATED, decode, err);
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
