// Object layers, and the templates that their objects may start from.
#include "api/tiled/reader.h"
#include "core/base/hash.h"

#include <math.h>
#include <stdlib.h>

static const MapObject PLAIN = {
    .name = "", .class_name = "", .type = "", .visible = true, .opacity = 1};

static double read_length(const Node *node, const char *key, double fallback) {
    return node_number(node, key, fallback, -PIXELS_MAX, PIXELS_MAX);
}

// XML has "x,y x,y ...".
static void read_points_text(Loader *loader, const Node *node, MapObject *object) {
    const char *text = node_string(node, NULL, "");
    size_t commas = 0;
    for (const char *at = text; *at; at++) {
        commas += *at == ',';
    }
    Point *points = loader_alloc(loader, node, commas, sizeof *points);
    object->points = points;
    while (points && text[strspn(text, " \t\r\n")]) {
        char *comma = NULL, *end = NULL;
        double x = strtod(text, &comma);
        double y = comma != text && *comma == ',' ? strtod(comma + 1, &end) : NAN;
        if (!(fabs(x) <= PIXELS_MAX && fabs(y) <= PIXELS_MAX) || end == comma + 1) {
            node_expected(node, "points, such as \"0,0 16,8\"");
            return;
        }
        points[object->point_count++] = (Point){x, y};
        text = end;
    }
}

static void read_points(Loader *loader, const Node *node, MapObject *object) {
    if (node->value->type == VALUE_MAP) {
        Node text = node_member(node, "points");
        read_points_text(loader, &text, object);
        return;
    }
    node_expect(node, VALUE_LIST);
    Point *points = loader_alloc(loader, node, node_count(node), sizeof *points);
    object->points = points;
    for (uint32_t i = 0; points && i < node_count(node); i++) {
        Node point = node_at(node, i);
        double x = read_length(&point, "x", NODE_REQUIRED);
        points[object->point_count++] = (Point){x, read_length(&point, "y", NODE_REQUIRED)};
    }
}

static const MapText *read_text(Loader *loader, const Node *node) {
    static const char *const ACROSS[] = {"left", "center", "right", "justify", NULL};
    static const char *const DOWN[] = {"top", "center", "bottom", NULL};
    static const double SHARES[] = {0, 0.5, 1, 0};
    MapText *text = loader_alloc(loader, node, 1, sizeof *text);
    const char *written = node_string(node, "text", "");
    if (!text || !LIMIT_CHECK(loader->limits, text_bytes, strlen(written), node->err)) {
        return NULL;
    }
    text->text = loader_string(loader, node, written);
    text->size = strlen(written);
    text->hash = hash_bytes(written, text->size);
    text->family = loader_string(loader, node, node_string(node, "fontfamily", ""));
    // Tiled writes -1 for a font whose size is in points.
    text->font_size = node_number(node, "pixelsize", 16, -1, 16384);
    text->font_size = text->font_size > 0 ? text->font_size : 16;
    text->color = tiled_read_color(node, "color", COLOR_BLACK);
    text->wraps = node_flag(node, "wrap", false);
    text->bold = node_flag(node, "bold", false);
    text->italic = node_flag(node, "italic", false);
    text->underline = node_flag(node, "underline", false);
    text->strikeout = node_flag(node, "strikeout", false);
    text->align.x = SHARES[node_choice(node, "halign", ACROSS)];
    text->align.y = SHARES[node_choice(node, "valign", DOWN)];
    return text;
}

static void read_shape(Loader *loader, const Node *node, MapObject *object) {
    static const char *const KEYS[] = {[SHAPE_ELLIPSE] = "ellipse",
                                       [SHAPE_POINT] = "point",
                                       [SHAPE_POLYGON] = "polygon",
                                       [SHAPE_POLYLINE] = "polyline",
                                       [SHAPE_TEXT] = "text"};
    for (MapShape shape = SHAPE_ELLIPSE; shape <= SHAPE_TEXT; shape++) {
        Node mark = node_member(node, KEYS[shape]);
        bool has_points = shape == SHAPE_POLYGON || shape == SHAPE_POLYLINE;
        if (!mark.value ||
            !(has_points || mark.value->type == VALUE_MAP || node_flag(&mark, NULL, false))) {
            continue;
        }
        object->shape = shape;
        object->point_count = 0;
        if (has_points) {
            read_points(loader, &mark, object);
        } else if (shape == SHAPE_TEXT) {
            object->text = read_text(loader, &mark);
        }
    }
    if (object->shape == SHAPE_POINT) {
        object->size = (Size){0};
    }
}

// Lays what `node` says over `object`. `numbering` is what its `gid` refers to.
static void read_object(Loader *loader, const TileMap *numbering, const Node *node,
                        MapObject *object) {
    node_expect(node, VALUE_MAP);
    const char *name = node_string(node, "name", "");
    object->name = *name ? loader_string(loader, node, name) : object->name;
    object->class_name = tiled_read_class(loader, node, object->class_name);
    const char *type = node_string(node, "type", "");
    object->type =
        *type && value_get(node->value, "class") ? loader_string(loader, node, type) : "";
    object->at.x = read_length(node, "x", 0);
    object->at.y = read_length(node, "y", 0);
    object->size.width = read_length(node, "width", object->size.width);
    object->size.height = read_length(node, "height", object->size.height);
    object->rotation = read_length(node, "rotation", object->rotation);
    object->visible = node_flag(node, "visible", object->visible);
    object->opacity = node_number(node, "opacity", object->opacity, 0, 1);
    Node properties = node_member(node, "properties");
    object->template_properties = object->properties;
    object->properties = tiled_read_properties(loader, &properties);
    read_shape(loader, node, object);

    TileCell cell = (TileCell)node_whole(node, "gid", 0, INT32_MIN, UINT32_MAX);
    if (cell & CELL_ID) {
        object->tile = tile_map_find(numbering, cell);
        object->flips = cell & ~CELL_ID;
        if (!object->tile.set) {
            node_fail(node, "the object shows tile %u, which no tileset has", cell & CELL_ID);
        }
    }
    Frame frame;
    if (object->tile.set && tile_picture(object->tile, &frame)) {
        object->shape = SHAPE_TILE;
        object->size.width = object->size.width ? object->size.width : frame.size.width;
        object->size.height = object->size.height ? object->size.height : frame.size.height;
    }
}

static const void *read_template(Loader *loader, const File *file, const Node *root) {
    Node tileset = node_member(root, "tileset"), node = node_member(root, "object");
    if (!node.value) {
        node_fail(root, "this is no Tiled template: it has no `object`");
    }
    TileRange range = tileset.value ? tiled_read_range(loader, file, &tileset) : (TileRange){0};
    MapObject *object = loader_alloc(loader, root, 1, sizeof *object);
    if (object) {
        *object = PLAIN;
        read_object(loader, &(TileMap){.ranges = &range, .range_count = range.set ? 1 : 0}, &node,
                    object);
    }
    return object;
}

static int compare_by_y(const void *first, const void *second, void *user) {
    const MapObject *objects = user;
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    int order = COMPARE(objects[a].at.y, objects[b].at.y);
    return order ? order : COMPARE(a, b);
}

void tiled_read_objects(MapReader *reader, const Node *node, MapLayer *layer) {
    static const char *const ORDERS[] = {"topdown", "index", NULL};
    Loader *loader = reader->loader;
    Node list = node_list(node, "objects");
    uint32_t count = node_count(&list);
    bool by_index = node_choice(node, "draworder", ORDERS);
    MapObject *objects = loader_alloc(loader, node, count, sizeof *objects);
    uint32_t *order = loader_alloc(loader, node, count, sizeof *order);
    for (uint32_t i = 0; order && i < node_count(&list); i++) {
        Node item = node_at(&list, i);
        Node source = node_member(&item, "template");
        const MapObject *start =
            source.value ? tiled_read_file(loader, reader->file, &source, read_template) : &PLAIN;
        if (start) {
            objects[i] = *start;
            read_object(loader, reader->map, &item, &objects[i]);
        }
        order[i] = i;
    }
    if (order && node_ok(node)) {
        if (!by_index) {
            qsort_r(order, count, sizeof *order, compare_by_y, objects);
        }
        layer->objects = objects;
        layer->draw_order = order;
        layer->object_count = count;
    }
}
