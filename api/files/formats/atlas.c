#include "api/files/formats/atlas.h"

#include "api/files/formats/aseprite.h"
#include "api/tiled/xml.h"

#include <limits.h>
#include <stdio.h>

// Far more than any image's side, and small enough that sums of a few fit an int.
#define LENGTH_MAX 1e8

#define NO_IMAGE "the atlas names no image: give its asset an `image`"

typedef struct Atlas {
    Loader *loader;
    const File *file;
    Sheet *sheet;
    Frame *frames;
} Atlas;

static bool is_xml(const Value *tree) {
    const char *root = value_get_text(tree, XML_ROOT);
    return root && strcmp(root, "TextureAtlas") == 0;
}

bool atlas_is(const Value *tree) {
    return is_xml(tree) || value_get(tree, "frames") ||
           value_is(value_get(tree, "textures"), VALUE_LIST);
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

// `stored` is what the frame takes up in the image, where it may lie a quarter turn clockwise.
static Quad cut_quad(const Node *node, const Image *image, IntRect stored, bool rotated) {
    if (stored.x + stored.width > image->width || stored.y + stored.height > image->height) {
        node_fail(node, "%d x %d pixels at (%d, %d) lie outside the image, which is %d x %d",
                  stored.width, stored.height, stored.x, stored.y, image->width, image->height);
    }
    return (Quad){
        .image = image,
        .source = stored,
        .orient = rotated ? ORIENT_TRANSPOSE | ORIENT_FLIP_Y : 0,
        .box = {0, 0, rotated ? stored.height : stored.width,
                rotated ? stored.width : stored.height},
    };
}

static IntRect read_rect(const Node *node, const char *width, const char *height) {
    IntRect rect = {.x = (int)node_whole(node, "x", NODE_REQUIRED, 0, LENGTH_MAX)};
    rect.y = (int)node_whole(node, "y", NODE_REQUIRED, 0, LENGTH_MAX);
    rect.width = (int)node_whole(node, width, NODE_REQUIRED, 0, LENGTH_MAX);
    rect.height = (int)node_whole(node, height, NODE_REQUIRED, 0, LENGTH_MAX);
    return rect;
}

// In JSON a rotated frame has its upright size.
static Quad read_quad(const Node *node, const Image *image) {
    Node stored = node_member(node, "frame");
    node_expect(&stored, VALUE_MAP);
    bool rotated = node_flag(node, "rotated", false);
    IntRect rect = read_rect(&stored, rotated ? "h" : "w", rotated ? "w" : "h");
    Quad quad = cut_quad(&stored, image, rect, rotated);
    Node trimmed = node_map(node, "spriteSourceSize");
    quad.box.x = node_number(&trimmed, "x", 0, -LENGTH_MAX, LENGTH_MAX);
    quad.box.y = node_number(&trimmed, "y", 0, -LENGTH_MAX, LENGTH_MAX);
    return quad;
}

static void add_frame(Atlas *atlas, const Node *node, const char *name, Frame frame) {
    frame.name = loader_string(atlas->loader, node, name);
    if (!node_ok(node)) {
        error_prefix(node->err, "frame \"%s\": ", name);
    } else if (name_frame(atlas->sheet, name)) {
        atlas->frames[atlas->sheet->frame_count++] = frame;
    } else {
        node_no_memory(node);
    }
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
    Frame frame = {.quad = read_quad(node, image)};
    Node whole = node_map(node, "sourceSize");
    frame.size.width = node_number(&whole, "w", frame.quad.box.width, 0, LENGTH_MAX);
    frame.size.height = node_number(&whole, "h", frame.quad.box.height, 0, LENGTH_MAX);
    Node pivot = node_map(node, value_get(node->value, "anchor") ? "anchor" : "pivot");
    if (pivot.value) {
        frame.has_pivot = true;
        frame.pivot.x = node_number(&pivot, "x", NODE_REQUIRED, -LENGTH_MAX, LENGTH_MAX);
        frame.pivot.y = node_number(&pivot, "y", NODE_REQUIRED, -LENGTH_MAX, LENGTH_MAX);
    }
    frame.duration = node_number(node, "duration", 0, 0, 1e12);
    add_frame(atlas, node, name, frame);
}

// In XML a rotated frame has its stored size, and the whole frame is placed from the trimmed one.
static void read_sub_texture(Atlas *atlas, const Node *node, const Image *image) {
    const char *name = node_string(node, "name", "");
    IntRect stored = read_rect(node, "width", "height");
    Frame frame = {.quad = cut_quad(node, image, stored, node_flag(node, "rotated", false))};
    Rect *box = &frame.quad.box;
    box->x = 0 - node_number(node, "frameX", 0, -LENGTH_MAX, LENGTH_MAX);
    box->y = 0 - node_number(node, "frameY", 0, -LENGTH_MAX, LENGTH_MAX);
    double width = node_number(node, "frameWidth", 0, 0, LENGTH_MAX);
    double height = node_number(node, "frameHeight", 0, 0, LENGTH_MAX);
    frame.size = (Size){width ? width : box->width, height ? height : box->height};
    add_frame(atlas, node, name, frame);
}

// In Kenney's packs `imagePath` names no file, and the image has the atlas's own name.
static const Image *read_image_path(const Atlas *atlas, const Node *root) {
    const char *own = path_base(atlas->file->path ? atlas->file->path : "");
    const char *ending = strrchr(own, '.');
    char twin[NAME_MAX + sizeof ".png"];
    snprintf(twin, sizeof twin, "%.*s.png", ending ? (int)(ending - own) : 0, own);
    const char *src = node_string(root, "imagePath", "");
    if (!*src && !ending) {
        node_fail(root, NO_IMAGE);
    }
    File file;
    if (!node_ok(root) || !files_open_either(atlas->loader->files, atlas->file, *src ? src : twin,
                                             ending ? twin : NULL, &file, root->err)) {
        return NULL;
    }
    return loader_image(atlas->loader, &file, 0, root->err);
}

static void read_xml_page(Atlas *atlas, const Node *frames, const Image *image) {
    image = image ? image : read_image_path(atlas, frames->parent);
    for (uint32_t i = 0; image && i < node_count(frames); i++) {
        Node frame = node_at(frames, i);
        read_sub_texture(atlas, &frame, image);
    }
}

// One image and its frames: the whole of a plain atlas, or one texture of a multi-atlas.
static void read_page(Atlas *atlas, const Node *page, const Image *image) {
    Node meta = node_map(page, "meta");
    Node src = node_member(value_get(meta.value, "image") ? &meta : page, "image");
    if (!image && !src.value) {
        node_fail(page, NO_IMAGE);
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

// One of Pixi's `animations`, which loops at the pace of an AnimatedSprite unless it is timed.
static void read_pixi_list(Atlas *atlas, const Node *lists, uint32_t index, Tag *tag) {
    enum { PIXI_RATE = 60 };
    Node list = node_at(lists, index);
    Error fault = {0};
    list.err = &fault;
    if (node_expect(&list, VALUE_LIST) && !node_count(&list)) {
        node_fail(&list, "the list has no frames");
    }
    uint32_t *frames = loader_alloc(atlas->loader, lists, node_count(&list), sizeof *frames);
    *tag = (Tag){.name = loader_string(atlas->loader, lists, list.key), .frames = frames};
    for (uint32_t i = 0; frames && i < node_count(&list); i++) {
        Node name = node_at(&list, i);
        Atom atom = atoms_find_string(&atlas->sheet->frame_names, node_string(&name, NULL, ""));
        if (atom) {
            frames[tag->frame_count++] = atom - 1;
            tag->rate = atlas->frames[atom - 1].duration > 0 ? tag->rate : PIXI_RATE;
        } else {
            node_expected(&name, "the name of one of the atlas's frames");
        }
    }
    tag->fault = fault.code ? loader_string(atlas->loader, lists, fault.message) : NULL;
}

static void read_tags(Atlas *atlas, const Node *root) {
    Node meta = node_map(root, "meta");
    Node tagged = node_list(&meta, "frameTags"), lists = node_member(root, "animations");
    uint32_t first_list = node_count(&tagged);
    uint32_t count = first_list + (value_is(lists.value, VALUE_MAP) ? node_count(&lists) : 0);
    Tag *tags = loader_alloc(atlas->loader, root, count, sizeof *tags);
    if (!tags) {
        return;
    }
    aseprite_read_tags(atlas->loader, &tagged, atlas->sheet, tags);
    for (uint32_t i = first_list; i < count && node_ok(root); i++) {
        read_pixi_list(atlas, &lists, i - first_list, &tags[i]);
    }
    atlas->sheet->tags = tags;
    atlas->sheet->tag_count = count;
}

const Sheet *atlas_read(Loader *loader, const File *file, const Node *root, const Image *image) {
    if (!atlas_is(root->value)) {
        node_fail(root, "this is no atlas: it has no `frames`, `textures` or `TextureAtlas`");
    }
    Node frames = node_member(root, is_xml(root->value) ? "SubTexture" : "frames");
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
    if (frames.value && is_xml(root->value)) {
        read_xml_page(&atlas, &frames, image);
    } else if (frames.value) {
        read_page(&atlas, root, image);
    }
    for (uint32_t i = 0; i < node_count(&pages); i++) {
        Node page = node_at(&pages, i);
        read_page(&atlas, &page, image);
    }
    if (!atlas.sheet->frame_count) {
        node_fail(root, "the atlas has no frames%s",
                  is_xml(root->value) ? ": export it for Starling, with SubTexture elements" : "");
    }
    read_tags(&atlas, root);
    loader->assets->decoded_bytes += atoms_weight(&atlas.sheet->frame_names);
    return node_ok(root) ? atlas.sheet : NULL;
}
