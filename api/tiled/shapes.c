// The shapes that Tiled's collision editor gives a tile, as points in the pixels of its picture.
#include "api/tiled/reader.h"
#include "core/base/maths.h"

enum { ELLIPSE_CORNERS = 16 };

// A corner that was put freehand within a pixel of the tile's border is meant to be on it. Left
// where it is, it would make a crack between two slopes.
static double snapped(double position, double size) {
    return fabs(position) < 1 ? 0 : fabs(position - size) < 1 ? size : position;
}

static uint32_t corner_count(const MapObject *object) {
    bool has_area = object->size.width != 0 && object->size.height != 0;
    switch (object->shape) {
    case SHAPE_RECTANGLE:
        return !has_area ? 0 : fmod(object->rotation, 90) == 0 ? 2 : 4;
    case SHAPE_ELLIPSE:
        return has_area ? ELLIPSE_CORNERS : 0;
    case SHAPE_POLYGON:
    case SHAPE_POLYLINE:
        return object->point_count < 2 ? 0 : object->point_count;
    default:
        return 0;
    }
}

// In the object's own space.
static Point corner_of(const MapObject *object, uint32_t index, uint32_t count) {
    Size size = object->size;
    if (object->shape == SHAPE_RECTANGLE) {
        uint32_t corner = index * (4 / count);
        return (Point){corner == 1 || corner == 2 ? size.width : 0, corner >= 2 ? size.height : 0};
    }
    if (object->shape == SHAPE_ELLIPSE) {
        double angle = 2 * MATHS_PI * index / count;
        return (Point){size.width / 2 * (1 + maths_cos(angle)),
                       size.height / 2 * (1 + maths_sin(angle))};
    }
    return object->points[index];
}

static TileShape shape_of(Loader *loader, const Node *node, const MapObject *object, Size tile,
                          TileSet *set) {
    uint32_t count = corner_count(object);
    Point *points = loader_alloc(loader, node, count, sizeof *points);
    MapShape form = object->shape == SHAPE_POLYLINE || count == 2 ? SHAPE_POLYLINE : SHAPE_POLYGON;
    form = object->shape == SHAPE_RECTANGLE && count == 2 ? SHAPE_RECTANGLE : form;
    Affine place = affine_place(object->at.x, object->at.y, maths_radians(object->rotation), 1, 1);
    for (uint32_t i = 0; points && i < count; i++) {
        Point at = affine_apply(&place, corner_of(object, i, count));
        if (object->shape == SHAPE_POLYGON || object->shape == SHAPE_POLYLINE) {
            at = (Point){snapped(at.x, tile.width), snapped(at.y, tile.height)};
        }
        double beyond = maths_max(maths_max(-at.x, at.x - tile.width) / tile.width,
                                  maths_max(-at.y, at.y - tile.height) / tile.height);
        set->shapes_overhang = maths_max(set->shapes_overhang, beyond);
        points[i] = at;
    }
    return (TileShape){form, points, points ? count : 0};
}

void tiled_read_shapes(Loader *loader, const File *file, const Node *node, TileSet *set,
                       Tile *tile) {
    Node group = node_map(node, "objectgroup");
    if (!group.value) {
        return;
    }
    MapLayer layer = {0};
    tiled_read_objects(&(MapReader){.loader = loader, .file = file, .map = &(TileMap){0}}, &group,
                       &layer);
    Size size = {tile->quad.box.width, tile->quad.box.height};
    if (set->sheet && tile->id < set->sheet->frame_count) {
        size = sheet_frame(set->sheet, tile->id).size;
    }
    TileShape *shapes = loader_alloc(loader, node, layer.object_count, sizeof *shapes);
    tile->shapes = shapes;
    for (uint32_t i = 0; shapes && size.width > 0 && i < layer.object_count; i++) {
        if (corner_count(&layer.objects[i])) {
            shapes[tile->shape_count++] = shape_of(loader, node, &layer.objects[i], size, set);
        }
    }
}
