// The text form is first given the shape of the XML's tree, so one reader serves both.
#include "api/files/formats/bmfont.h"

#include "api/files/foreign.h"
#include "api/tiled/xml.h"
#include "core/base/hash.h"
#include "core/base/text/utf8.h"

#include <math.h>
#include <stdlib.h>

#define BLANKS " \t"

enum { LENGTH_MAX = 1 << 15, PAGES_MAX = 256, CODE_MAX = 0x10FFFF };

static bool is_binary(const void *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "BMF\3", 4) == 0;
}

bool bmfont_is_known_format(const void *bytes, size_t size) {
    char start[2048] = ""; // Without the zeroes of UTF-16.
    for (size_t i = 0, used = 0; i < size && i < sizeof start - 1; i++) {
        start[used] = ((const char *)bytes)[i];
        used += start[used] != '\0';
    }
    const char *at = start + strspn(start, " \t\r\n\xEF\xBB\xBF\xFE\xFF");
    if (*at == '<') {
        return strstr(at, "<font") && (strstr(at, "<info") || strstr(at, "<common"));
    }
    size_t word = strcspn(at, BLANKS);
    return is_binary(bytes, size) || (word == 4 && strncmp(at, "info", word) == 0) ||
           (word == 6 && strncmp(at, "common", word) == 0);
}

// The text form

// The lines that are read. Each tag is a list in the tree.
static const char *const TAGS[] = {"info", "common", "distanceField", "page", "char", "kerning"};

typedef struct Lines {
    Arena *arena;
    ARRAY(Value) lists[COUNT_OF(TAGS)];
    ARRAY(Member) fields; // Of the line in hand.
    size_t values;
} Lines;

// Ends the value at `*at` with a NUL, and moves past it. Quotes are not escaped, as in letter=""",
// so a quoted value ends at a quote that a blank or the line's end follows.
static const char *take_value(char **at) {
    char *start = *at + (**at == '"'), *end = start;
    if (**at == '"') {
        while (*end && !(*end == '"' && strchr(BLANKS, end[1]))) {
            end++;
        }
    } else {
        end += strcspn(end, BLANKS);
    }
    *at = end + (*end != '\0');
    *end = '\0';
    return start;
}

// The tree borrows from `line`, which is cut up. False when memory runs out.
static bool add_line(Lines *lines, char *line, int number) {
    line += strspn(line, BLANKS);
    const char *tag = take_value(&line);
    size_t list = 0;
    while (list < COUNT_OF(TAGS) && strcmp(tag, TAGS[list]) != 0) {
        list++;
    }
    if (list == COUNT_OF(TAGS)) {
        return true;
    }
    lines->fields.count = 0;
    bool ok = ARRAY_PUSH(&lines->fields, (Member){NODE_LINE, value_number(number)});
    for (char *equals; ok && (equals = strchr(line, '='));) {
        char *end = equals, *key = NULL;
        while (end > line && strchr(BLANKS, end[-1])) {
            end--;
        }
        for (key = end; key > line && !strchr(BLANKS, key[-1]);) {
            key--;
        }
        line = equals + 1;
        *end = '\0';
        ok = ARRAY_PUSH(&lines->fields, (Member){key, value_string(take_value(&line))});
    }
    Value map = {.type = VALUE_MAP, .count = lines->fields.count};
    map.members =
        ok ? arena_copy(lines->arena, lines->fields.items, map.count * sizeof(Member)) : NULL;
    lines->values += map.count;
    return map.members && ARRAY_PUSH(&lines->lists[list], map);
}

static bool add_lines(Lines *lines, char *text, const Limits *limits, Error *err) {
    for (int number = 1; *text; number++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (!(add_line(lines, text, number) || error_no_memory(err)) ||
            !LIMIT_CHECK(limits, json_values, lines->values, err)) {
            return false;
        }
        text = next;
    }
    return true;
}

static bool parse_text(const void *bytes, size_t size, const Limits *limits, Arena *arena,
                       Value *out, Error *err) {
    Lines lines = {.arena = arena};
    Buffer text = {0};
    bool ok = utf8_from_file(bytes, size, &text, err);
    char *own = ok ? arena_string(arena, buffer_string(&text), text.size) : NULL;
    buffer_free(&text);
    ok = ok && (own ? add_lines(&lines, own, limits, err) : error_no_memory(err));
    *out = (Value){.type = VALUE_MAP};
    for (size_t i = 0; i < COUNT_OF(TAGS); i++) {
        Value list = {.type = VALUE_LIST, .count = lines.lists[i].count};
        if (ok && list.count) {
            list.items = arena_copy(arena, lines.lists[i].items, list.count * sizeof(Value));
            ok = (list.items && value_put(out, TAGS[i], list, arena)) || error_no_memory(err);
        }
        ARRAY_FREE(&lines.lists[i]);
    }
    ARRAY_FREE(&lines.fields);
    return ok;
}

// The tree

// Some tools write fractions.
static int read_length(const Node *node, const char *key, double fallback, double min) {
    return (int)floor(node_number(node, key, fallback, min, LENGTH_MAX) + 0.5);
}

static void read_metrics(const Node *root, BitmapFont *font) {
    Node infos = node_list(root, "info"), commons = node_list(root, "common");
    if (!node_count(&commons)) {
        node_fail(root, "a BMFont needs `common`, with its `lineHeight`");
        return;
    }
    Node common = node_at(&commons, 0), info = node_count(&infos) ? node_at(&infos, 0) : common;
    font->line_height = read_length(&common, "lineHeight", NODE_REQUIRED, 1);
    font->base = read_length(&common, "base", font->line_height, -LENGTH_MAX);
    // A negative size only says how the tool measured the letters.
    font->size = abs(read_length(&info, "size", 0, -LENGTH_MAX));
    font->size = font->size ? font->size : font->line_height;
    if (node_flag(&common, "packed", false)) {
        node_fail(&common, "its characters are packed into colour channels, which is not read: "
                           "export the font again without that option");
    }
    if (value_get(root->value, "distanceField")) {
        node_fail(root, "its pages are distance fields, which are not drawn: use the TTF or OTF "
                        "that it was made from");
    }
}

static void read_pages(Loader *loader, const File *file, const Node *root, const Image **pages) {
    Node list = node_list(root, "page");
    for (uint32_t i = 0; i < node_count(&list); i++) {
        Node page = node_at(&list, i), src = node_member(&page, "file");
        int64_t id = node_whole(&page, "id", 0, 0, PAGES_MAX - 1);
        if (pages[id]) {
            node_fail(&page, "page %d is listed twice", (int)id);
        }
        pages[id] = loader_image_at(loader, file, &src, 0);
    }
}

// Tools let a character's padding stand out over the page's edge, so that much is cut off.
static Quad read_quad(const Node *node, const Image *const *pages, int base) {
    IntRect area = {0};
    area.x = read_length(node, "x", NODE_REQUIRED, -LENGTH_MAX);
    area.y = read_length(node, "y", NODE_REQUIRED, -LENGTH_MAX);
    area.width = read_length(node, "width", NODE_REQUIRED, 0);
    area.height = read_length(node, "height", NODE_REQUIRED, 0);
    int left = read_length(node, "xoffset", 0, -LENGTH_MAX);
    int top = read_length(node, "yoffset", 0, -LENGTH_MAX) - base;
    int page = (int)node_whole(node, "page", 0, 0, PAGES_MAX - 1);
    const Image *image = pages[page];
    if (int_rect_is_empty(area)) {
        return (Quad){0};
    }
    if (!image) {
        node_fail(node, "this character is on page %d, which the font does not list", page);
        return (Quad){0};
    }
    IntRect source = int_rect_intersect(area, (IntRect){0, 0, image->width, image->height});
    if (int_rect_is_empty(source)) {
        node_fail(node, "this character lies outside the %d x %d pixels of page %d", image->width,
                  image->height, page);
    }
    return (Quad){
        .image = image,
        .source = source,
        .box = {left + source.x - area.x, top + source.y - area.y, source.width, source.height}};
}

static int compare_chars(const void *left, const void *right) {
    const BitmapChar *a = left, *b = right;
    return a->code != b->code ? COMPARE(a->code, b->code) : COMPARE(b->order, a->order);
}

static int compare_pairs(const void *left, const void *right) {
    const KerningPair *a = left, *b = right;
    return a->first != b->first     ? COMPARE(a->first, b->first)
           : a->second != b->second ? COMPARE(a->second, b->second)
                                    : COMPARE(a->amount, b->amount);
}

// A negative code, or one beyond Unicode, is the tool's own glyph for what the font lacks.
static uint32_t read_code(const Node *node, const char *key) {
    return (uint32_t)node_whole(node, key, NODE_REQUIRED, -1, UINT32_MAX);
}

static void read_chars(Loader *loader, const Node *root, const Image *const *pages,
                       BitmapFont *font) {
    Node list = node_list(root, "char");
    if (!node_count(&list)) {
        node_fail(root, "the BMFont has no characters");
    }
    BitmapChar *chars = loader_alloc(loader, root, node_count(&list), sizeof *chars);
    for (uint32_t i = 0; chars && i < node_count(&list); i++) {
        Node node = node_at(&list, i);
        BitmapChar *each = &chars[font->char_count];
        each->order = i;
        each->code = read_code(&node, "id");
        each->quad = read_quad(&node, pages, font->base);
        each->advance = read_length(&node, "xadvance", NODE_REQUIRED, -LENGTH_MAX);
        font->char_count += each->code <= CODE_MAX;
    }
    if (chars) {
        qsort(chars, font->char_count, sizeof *chars, compare_chars);
    }
    font->chars = chars;
}

static void read_pairs(Loader *loader, const Node *root, BitmapFont *font) {
    Node list = node_list(root, "kerning");
    KerningPair *pairs = loader_alloc(loader, root, node_count(&list), sizeof *pairs);
    for (uint32_t i = 0; pairs && i < node_count(&list); i++) {
        Node node = node_at(&list, i);
        KerningPair *pair = &pairs[font->pair_count++];
        pair->first = read_code(&node, "first");
        pair->second = read_code(&node, "second");
        pair->amount = read_length(&node, "amount", NODE_REQUIRED, -LENGTH_MAX);
    }
    if (pairs) {
        qsort(pairs, font->pair_count, sizeof *pairs, compare_pairs);
    }
    font->pairs = pairs;
}

static const BitmapFont *read_tree(Loader *loader, const File *file, const Node *root) {
    BitmapFont *font = loader_alloc(loader, root, 1, sizeof *font);
    if (!font) {
        return NULL;
    }
    *font = (BitmapFont){.key = hash_bytes(file->bytes->bytes, file->bytes->size)};
    const Image *pages[PAGES_MAX] = {0};
    read_metrics(root, font);
    read_pages(loader, file, root, pages);
    read_chars(loader, root, pages, font);
    read_pairs(loader, root, font);
    return node_ok(root) ? font : NULL;
}

const BitmapFont *bmfont_read(Loader *loader, const File *file, Error *err) {
    const Blob *blob = file->bytes;
    bool is_xml = text_first_character(blob->bytes, blob->size) == '<';
    const BitmapFont *font = NULL;
    Arena arena = {0};
    Value tree;
    if (is_binary(blob->bytes, blob->size)) {
        error_set(err, ERROR_FILE,
                  "this is a binary BMFont, which is not read: export it as text or XML");
    } else if ((is_xml ? xml_parse : parse_text)(blob->bytes, blob->size, loader->limits, &arena,
                                                 &tree, err)) {
        font = read_tree(loader, file, &(Node){.value = &tree, .err = err});
    }
    arena_free(&arena);
    if (!font) {
        loader_blame(file, err);
    }
    return font;
}
