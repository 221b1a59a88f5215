#include "api/files/atlas.h"

// Far more than any image's side, and small enough that sums of a few fit an int.
#define LENGTH_MAX 1e8

typedef struct Atlas {
    Loader *loader;
    const File *file;
    Sheet *sheet;
    Frame *frames;
} Atlas;

bool atlas_is(const Value *tree) {
    return value_get(tree, "frames") || value_is(value_get(tree, "textures"), VALUE_LIST);
}

static void release_names(void *names) {
    atoms_free(names);
}

// Every frame takes the next atom. Aseprite can give many frames one name, or none; a name then
// means the first, and the others get atoms that no string equals.
static bool name_frame(Sheet *sheet, const char *name) {
    if (*name && !atoms_find_string(&sheet->frame_names, name)) {
        return atoms_add_string(&sheet->frame_names, name);
    }
    uint32_t nameless[2] = {0, sheet->frame_count};
    return atoms_add(&sheet->frame_names, nameless, sizeof nameless);
}

static Patch read_patch(const Node *node, const Image *image) {
    Node stored = node_member(node, "frame");
    node_expect(&stored, VALUE_MAP);
    int x = (int)node_whole(&stored, "x", NODE_REQUIRED, 0, LENGTH_MAX);
    int y = (int)node_whole(&stored, "y", NODE_REQUIRED, 0, LENGTH_MAX);
    int width = (int)node_whole(&stored, "w", NODE_REQUIRED, 0, LENGTH_MAX);
    int height = (int)node_whole(&stored, "h", NODE_REQUIRED, 0, LENGTH_MAX);
    Patch patch = {.image = image, .source = {x, y, width, height}, .box = {0, 0, width, height}};
    if (node_flag(node, "rotated", false)) {
        patch.source = (IntRect){x, y, height, width};
        patch.orient = ORIENT_TRANSPOSE | ORIENT_FLIP_Y;
    }
    if (x + patch.source.width > image->width || y + patch.source.height > image->height) {
        node_fail(&stored, "%d x %d pixels at (%d, %d) lie outside the image, which is %d x %d",
                  patch.source.width, patch.source.height, x, y, image->width, image->height);
    }
    Node trimmed = node_map(node, "spriteSourceSize");
    patch.box.x = node_number(&trimmed, "x", 0, -LENGTH_MAX, LENGTH_MAX);
    patch.box.y = node_number(&trimmed, "y", 0, -LENGTH_MAX, LENGTH_MAX);
    return patch;
}

static void read_frame(Atlas *atlas, const Node *node, const Image *image) {
    Node filename = node_member(node, "filename");
    Shown number = value_show(filename.value ? filename.value : node->value);
    const char *name = node->key;
    if (!name) {
        name =
            value_is(filename.value, VALUE_NUMBER) ? number.text : node_string(&filename, NULL, "");
    }
    node_expect(node, VALUE_MAP);
    Frame frame = {.patch = read_patch(node, image)};
    Node whole = node_map(node, "sourceSize");
    frame.size.width = node_number(&whole, "w", frame.patch.box.width, 0, LENGTH_MAX);
    frame.size.height = node_number(&whole, "h", frame.patch.box.height, 0, LENGTH_MAX);
    Node pivot = node_map(node, value_get(node->value, "anchor") ? "anchor" : "pivot");
    if (pivot.value) {
        frame.has_pivot = true;
        frame.pivot.x = node_number(&pivot, "x", NODE_REQUIRED, -LENGTH_MAX, LENGTH_MAX);
        frame.pivot.y = node_number(&pivot, "y", NODE_REQUIRED, -LENGTH_MAX, LENGTH_MAX);
    }
    frame.duration = node_number(node, "duration", 0, 0, 1e12);
    frame.name = loader_string(atlas->loader, node, name);
    if (!node_ok(node)) {
        error_prefix(node->err, "frame \"%s\": ", name);
    } else if (name_frame(atlas->sheet, name)) {
        atlas->frames[atlas->sheet->frame_count++] = frame;
    } else {
        node_no_memory(node);
    }
}

// One image and its frames: the whole of a plain atlas, or one texture of a multi-atlas.
static void read_page(Atlas *atlas, const Node *page, const Image *image) {
    Node meta = node_map(page, "meta");
    Node src = node_member(value_get(meta.value, "image") ? &meta : page, "image");
    if (!image && !src.value) {
        node_fail(page, "the atlas names no image: give its asset an `image`");
    }
    if (!image) {
        image = loader_image_at(atlas->loader, atlas->file, &src, 0);
    }
    Node frames = node_member(page, "frames");
    if (!value_is(frames.value, VALUE_MAP)) {
        node_expect(&frames, VALUE_LIST);
    }
    for (uint32_t i = 0; image && i < node_count(&frames); i++) {
        Node frame = node_at(&frames, i);
        read_frame(atlas, &frame, image);
    }
}

static void read_tags(Atlas *atlas, const Node *root) {
    enum { REVERSE = 1, PINGPONG = 2 };
    static const char *const DIRECTIONS[] = {"forward", "reverse", "pingpong", "pingpong_reverse",
                                             NULL};
    Node meta = node_map(root, "meta");
    Node list = node_list(&meta, "frameTags");
    Tag *tags = loader_alloc(atlas->loader, root, node_count(&list), sizeof *tags);
    double last = atlas->sheet->frame_count - 1.0;
    for (uint32_t i = 0; tags && i < node_count(&list); i++) {
        Node node = node_at(&list, i);
        node_expect(&node, VALUE_MAP);
        const char *name = node_string(&node, "name", "");
        unsigned direction = node_choice(&node, "direction", DIRECTIONS);
        Tag *tag = &tags[atlas->sheet->tag_count++];
        tag->name = loader_string(atlas->loader, &node, name);
        tag->from = (uint32_t)node_whole(&node, "from", NODE_REQUIRED, 0, last);
        tag->to = (uint32_t)node_whole(&node, "to", NODE_REQUIRED, tag->from, last);
        tag->plays = (uint32_t)node_whole(&node, "repeat", 0, 0, UINT32_MAX);
        tag->reverse = direction & REVERSE;
        tag->pingpong = direction & PINGPONG;
        if (!node_ok(&node)) {
            error_prefix(node.err, "tag \"%s\": ", name);
        }
    }
    atlas->sheet->tags = tags;
}

const Sheet *atlas_read(Loader *loader, const File *file, const Node *root, const Image *image) {
    if (!atlas_is(root->value)) {
        node_fail(root, "this is no atlas: it has neither `frames` nor `textures`");
    }
    Node frames = node_member(root, "frames");
    Node pages = frames.value ? (Node){.err = root->err} : node_list(root, "textures");
    size_t count = node_count(&frames);
    for (uint32_t i = 0; i < node_count(&pages); i++) {
        Node page = node_at(&pages, i);
        Node listed = node_member(&page, "frames");
        count += node_count(&listed);
    }
    if (image && node_count(&pages) > 1) {
        node_fail(&pages, "one `image` cannot replace the %u of this atlas", node_count(&pages));
    }
    Atlas atlas = {.loader = loader, .file = file};
    atlas.sheet = loader_alloc(loader, root, 1, sizeof(Sheet));
    atlas.frames = loader_alloc(loader, root, count, sizeof(Frame));
    if (!atlas.frames || !assets_own(loader->assets, &atlas.sheet->frame_names, release_names)) {
        node_no_memory(root);
        return NULL;
    }
    atlas.sheet->frames = atlas.frames;
    if (frames.value) {
        read_page(&atlas, root, image);
    }
    for (uint32_t i = 0; i < node_count(&pages); i++) {
        Node page = node_at(&pages, i);
        read_page(&atlas, &page, image);
    }
    if (!atlas.sheet->frame_count) {
        node_fail(root, "the atlas has no frames");
    }
    read_tags(&atlas, root);
    loader->assets->decoded_bytes += atoms_weight(&atlas.sheet->frame_names);
    return node_ok(root) ? atlas.sheet : NULL;
}
