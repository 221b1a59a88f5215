#include "api/tiled/xml.h"

#include "api/files/node.h"
#include "core/base/array.h"
#include "core/base/memory.h"
#include "core/base/text/utf8.h"

#include <expat.h>
#include <strings.h>

// What an element becomes in its parent.
typedef enum Role {
    ROLE_ITEM,   // An item of the list `key`.
    ROLE_MEMBER, // The member `key`.
    ROLE_MERGED, // Its members become the parent's.
    ROLE_CELL,   // Its `gid` is added to the parent's text, as if that were CSV.
} Role;

typedef struct Element {
    const char *name;
    const char *parent; // NULL for any.
    Role role;
    const char *key;
    const char *type; // What JSON calls this sort of layer.
    const char *text; // The member that its text becomes, or NULL to drop that.
} Element;

// The first row that fits applies. Other elements are skipped, with all that they hold.
static const Element ELEMENTS[] = {
    {"tileset", "map", ROLE_ITEM, .key = "tilesets"},
    {"tileset", "template", ROLE_MEMBER, .key = "tileset"},
    {"tileoffset", "tileset", ROLE_MEMBER, .key = "tileoffset"},
    {"tile", "tileset", ROLE_ITEM, .key = "tiles"},
    {"animation", "tile", .role = ROLE_MERGED},
    {"frame", "animation", ROLE_ITEM, .key = "animation"},
    {"image", NULL, ROLE_MEMBER, .key = "image"},
    {"layer", NULL, ROLE_ITEM, .key = "layers", .type = "tilelayer"},
    {"objectgroup", "tile", ROLE_MEMBER, .key = "objectgroup"},
    {"objectgroup", NULL, ROLE_ITEM, .key = "layers", .type = "objectgroup"},
    {"imagelayer", NULL, ROLE_ITEM, .key = "layers", .type = "imagelayer"},
    {"group", NULL, ROLE_ITEM, .key = "layers", .type = "group"},
    {"data", NULL, ROLE_MERGED, .text = "data"},
    {"chunk", "data", ROLE_ITEM, .key = "chunks", .text = "data"},
    {"tile", "data", .role = ROLE_CELL},
    {"tile", "chunk", .role = ROLE_CELL},
    {"object", "template", ROLE_MEMBER, .key = "object"},
    {"object", "objectgroup", ROLE_ITEM, .key = "objects"},
    {"ellipse", "object", ROLE_MEMBER, .key = "ellipse"},
    {"point", "object", ROLE_MEMBER, .key = "point"},
    {"polygon", "object", ROLE_MEMBER, .key = "polygon"},
    {"polyline", "object", ROLE_MEMBER, .key = "polyline"},
    {"text", "object", ROLE_MEMBER, .key = "text", .text = "text"},
    {"properties", NULL, .role = ROLE_MERGED},
    {"property", "properties", ROLE_ITEM, .key = "properties", .text = "text"},
    {"item", "property", ROLE_ITEM, .key = "value", .text = "text"},
    {"item", "item", ROLE_ITEM, .key = "value", .text = "text"},
    {"SubTexture", "TextureAtlas", ROLE_ITEM, .key = "SubTexture"},
    {"info", "font", ROLE_ITEM, .key = "info"},
    {"common", "font", ROLE_ITEM, .key = "common"},
    {"distanceField", "font", ROLE_ITEM, .key = "distanceField"},
    {"pages", "font", .role = ROLE_MERGED},
    {"page", "pages", ROLE_ITEM, .key = "page"},
    {"chars", "font", .role = ROLE_MERGED},
    {"char", "chars", ROLE_ITEM, .key = "char"},
    {"kernings", "font", .role = ROLE_MERGED},
    {"kerning", "kernings", ROLE_ITEM, .key = "kerning"},
};

// An element that has begun and not ended. Its arrays are used again by its later siblings.
typedef struct OpenElement {
    Element element;
    ARRAY(Member) members;
    ARRAY(Member) items; // Each with the key of its list.
    Buffer text;
} OpenElement;

typedef struct Xml {
    XML_Parser parser;
    const Limits *limits;
    Arena *arena;
    Error *err;
    bool failed;
    ARRAY(OpenElement) stack; // Only the first `depth` are open.
    uint32_t depth;
    uint32_t skipped; // How many unknown elements are open.
    size_t values;
    int lines_before; // Blank ones, which expat was not shown.
    Value root;
} Xml;

static int current_line(const Xml *xml) {
    return (int)XML_GetCurrentLineNumber(xml->parser) + xml->lines_before;
}

// For a failure that is already in `err`.
static void stop(Xml *xml) {
    xml->failed = true;
    XML_StopParser(xml->parser, XML_FALSE);
}

static void stop_unless_memory(Xml *xml, bool has_memory) {
    if (!has_memory) {
        error_no_memory(xml->err);
        stop(xml);
    }
}

static const Element *find_element(const char *name, const char *parent) {
    for (const Element *row = ELEMENTS; row != ELEMENTS + COUNT_OF(ELEMENTS); row++) {
        if (strcmp(row->name, name) == 0 && (!row->parent || strcmp(row->parent, parent) == 0)) {
            return row;
        }
    }
    return NULL;
}

static bool add_text_member(Xml *xml, OpenElement *open, const char *key, const char *text,
                            size_t size) {
    const char *copy = arena_string(xml->arena, text, size);
    Value value = {.type = VALUE_STRING, .count = (uint32_t)size, .string = copy};
    return key && copy && ARRAY_PUSH(&open->members, (Member){key, value});
}

static bool open_element(Xml *xml, const Element *element, const XML_Char **attributes) {
    if (xml->depth == xml->stack.count && !ARRAY_PUSH(&xml->stack, (OpenElement){0})) {
        return false;
    }
    OpenElement *open = &xml->stack.items[xml->depth++];
    open->element = *element;
    open->members.count = open->items.count = 0;
    buffer_clear(&open->text);
    Member line = {NODE_LINE, value_number(current_line(xml))};
    if ((element->role != ROLE_MERGED && !ARRAY_PUSH(&open->members, line)) ||
        (element->type &&
         !ARRAY_PUSH(&open->members, (Member){"type", value_string(element->type)}))) {
        return false;
    }
    for (; *attributes; attributes += 2, xml->values++) {
        const char *key = arena_text(xml->arena, attributes[0]);
        if (!add_text_member(xml, open, key, attributes[1], strlen(attributes[1]))) {
            return false;
        }
    }
    return true;
}

static void add_cell(OpenElement *parent, const XML_Char **attributes) {
    while (*attributes && strcmp(*attributes, "gid") != 0) {
        attributes += 2;
    }
    buffer_add_string(&parent->text, *attributes ? attributes[1] : "0");
    buffer_add_char(&parent->text, ',');
}

static void on_start(void *user, const XML_Char *name, const XML_Char **attributes) {
    Xml *xml = user;
    if (xml->failed) {
        return;
    }
    OpenElement *parent = xml->depth ? &xml->stack.items[xml->depth - 1] : NULL;
    const Element *element =
        parent && !xml->skipped ? find_element(name, parent->element.name) : NULL;
    if (!LIMIT_CHECK(xml->limits, nesting, xml->depth + xml->skipped + 1, xml->err) ||
        !LIMIT_CHECK(xml->limits, json_values, xml->values, xml->err)) {
        stop(xml);
    } else if (!parent) {
        Element root = {.name = arena_text(xml->arena, name)};
        stop_unless_memory(
            xml, root.name && open_element(xml, &root, attributes) &&
                     add_text_member(xml, xml->stack.items, XML_ROOT, name, strlen(name)));
    } else if (element && element->role != ROLE_CELL) {
        xml->values++;
        stop_unless_memory(xml, open_element(xml, element, attributes));
    } else {
        if (element) {
            add_cell(parent, attributes);
        }
        xml->skipped++;
    }
}

static void on_text(void *user, const XML_Char *text, int size) {
    Xml *xml = user;
    if (!xml->failed && !xml->skipped && xml->depth) {
        OpenElement *open = &xml->stack.items[xml->depth - 1];
        if (open->element.text) {
            buffer_add(&open->text, text, (size_t)size);
        }
    }
}

// Moves its items into a list for each key.
static bool gather_lists(Xml *xml, OpenElement *open) {
    while (open->items.count) {
        const char *key = open->items.items[0].key;
        Value list = {.type = VALUE_LIST, .items = ARENA_NEW(xml->arena, Value, open->items.count)};
        if (!list.items) {
            return false;
        }
        uint32_t left = 0;
        ARRAY_EACH(item, &open->items) {
            if (strcmp(item->key, key) == 0) {
                list.items[list.count++] = item->value;
            } else {
                open->items.items[left++] = *item;
            }
        }
        open->items.count = left;
        if (!ARRAY_PUSH(&open->members, (Member){key, list})) {
            return false;
        }
    }
    return true;
}

static bool close_element(Xml *xml) {
    OpenElement *open = &xml->stack.items[--xml->depth];
    const Element *element = &open->element;
    if (open->text.failed || !gather_lists(xml, open) ||
        (element->text &&
         !add_text_member(xml, open, element->text, open->text.bytes, open->text.size))) {
        return false;
    }
    OpenElement *parent = xml->depth ? open - 1 : NULL;
    if (parent && element->role == ROLE_MERGED) {
        ARRAY_EACH(member, &open->members) {
            if (!ARRAY_PUSH(&parent->members, *member)) {
                return false;
            }
        }
        return true;
    }
    Value map = {.type = VALUE_MAP, .count = open->members.count};
    map.members = arena_copy(xml->arena, open->members.items, map.count * sizeof(Member));
    if (!map.members || !parent) {
        xml->root = map;
        return map.members != NULL;
    }
    Member member = {element->key, map};
    return element->role == ROLE_ITEM ? ARRAY_PUSH(&parent->items, member)
                                      : ARRAY_PUSH(&parent->members, member);
}

static void on_end(void *user, const XML_Char *name) {
    (void)name;
    Xml *xml = user;
    if (xml->skipped) {
        xml->skipped--;
    } else if (!xml->failed) {
        stop_unless_memory(xml, close_element(xml));
    }
}

static void set_syntax_error(Xml *xml, const char *why) {
    error_set(xml->err, ERROR_SYNTAX, "the XML cannot be read: %s", why);
    xml->err->line = current_line(xml);
    xml->err->column = (int)XML_GetCurrentColumnNumber(xml->parser) + 1;
}

// Declarations can make a few lines expand to gigabytes, and Tiled writes none.
static void on_doctype(void *user, const XML_Char *name, const XML_Char *system_id,
                       const XML_Char *public_id, int has_declarations) {
    (void)name;
    (void)system_id;
    (void)public_id;
    if (has_declarations) {
        set_syntax_error(user, "it declares entities, or other markup, of its own");
        stop(user);
    }
}

// expat knows UTF-8, UTF-16 and ISO-8859-1. Windows' western code page is the other one in use.
static int on_unknown_encoding(void *user, const XML_Char *name, XML_Encoding *encoding) {
    static const int FROM_128[32] = {
        0x20AC, -1,     0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, -1,     0x017D, -1,     -1,     0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, -1,     0x017E, 0x0178};
    Xml *xml = user;
    if (strcasecmp(name, "windows-1252") != 0 && strcasecmp(name, "cp1252") != 0) {
        set_syntax_error(xml, "save it as UTF-8");
        error_prefix(xml->err, "the encoding \"%s\" is not known, so ", name);
        xml->failed = true;
        return XML_STATUS_ERROR;
    }
    for (int i = 0; i < 256; i++) {
        encoding->map[i] = i >= 128 && i < 160 ? FROM_128[i - 128] : i;
    }
    return XML_STATUS_OK;
}

static void explain(Xml *xml, bool is_utf8) {
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY) {
        error_no_memory(xml->err);
    } else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN) {
        set_syntax_error(xml, "the file is cut off");
    } else if (code == XML_ERROR_INVALID_TOKEN && !is_utf8) {
        set_syntax_error(xml, "this is not UTF-8; save the file as that, or declare its encoding");
    } else {
        set_syntax_error(xml, XML_ErrorString(code));
    }
}

static bool run(Xml *xml, const char *text, size_t size) {
    static const XML_Memory_Handling_Suite MEMORY = {mem_alloc, mem_resize, mem_free};
    for (; size && *text && strchr(" \t\r\n", *text); text++, size--) {
        xml->lines_before += *text == '\n';
    }
    // An editor that saves a file in another encoding leaves its declaration as it was.
    bool is_utf8 = utf8_valid_size(text, size) == size;
    xml->parser = XML_ParserCreate_MM(is_utf8 ? "UTF-8" : NULL, &MEMORY, NULL);
    if (!xml->parser) {
        return error_no_memory(xml->err);
    }
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    XML_SetUnknownEncodingHandler(xml->parser, on_unknown_encoding, xml);
    bool parsed = XML_Parse(xml->parser, text, (int)size, XML_TRUE) == XML_STATUS_OK;
    if (!parsed && !xml->failed) {
        explain(xml, is_utf8);
    }
    XML_ParserFree(xml->parser);
    return parsed && !xml->failed;
}

bool xml_parse(const void *bytes, size_t size, const Limits *limits, Arena *arena, Value *out,
               Error *err) {
    Xml xml = {.limits = limits, .arena = arena, .err = err};
    Buffer text = {0};
    bool parsed = utf8_from_file(bytes, size, &text, err) &&
                  (text.size <= INT32_MAX || error_set(err, ERROR_FILE, "the XML is over 2 GiB")) &&
                  run(&xml, buffer_string(&text), text.size);
    ARRAY_EACH(open, &xml.stack) {
        ARRAY_FREE(&open->members);
        ARRAY_FREE(&open->items);
        buffer_free(&open->text);
    }
    ARRAY_FREE(&xml.stack);
    buffer_free(&text);
    *out = xml.root;
    return parsed;
}
