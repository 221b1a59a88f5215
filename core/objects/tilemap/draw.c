#include "core/base/maths.h"
#include "core/objects/texture.h"
#include "core/objects/tilemap/tilemap.h"

#define DEBUG_COLOR 0xFF00D7FFU // Gold.
#define DEBUG_POINT_RADIUS 3.0  // In the view's pixels.

Quad brush_quad(const Brush *brush, TileRef tile, TileCell cell, Rect box) {
    Frame frame;
    if (!tile_picture(tile_shown(tile, brush->time), &frame) || !frame.size.width ||
        !frame.size.height) {
        return (Quad){0};
    }
    // Only an inline map can have trimmed or turned frames, and it has no flips.
    Quad quad = frame.quad;
    quad.box = (Rect){box.x + quad.box.x * box.width / frame.size.width,
                      box.y + quad.box.y * box.height / frame.size.height,
                      quad.box.width * box.width / frame.size.width,
                      quad.box.height * box.height / frame.size.height};
    quad.orient |= (cell & CELL_FLIP_X ? ORIENT_FLIP_X : 0) |
                   (cell & CELL_FLIP_Y ? ORIENT_FLIP_Y : 0) |
                   (cell & CELL_DIAGONAL ? ORIENT_TRANSPOSE : 0);
    return quad;
}

static bool overlaps(Rect a, Rect b) {
    return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height &&
           b.y <= a.y + a.height;
}

static bool is_spawned(const Level *level, const MapObject *object) {
    const char *names[OBJECT_NAMES_MAX];
    for (size_t i = level->own->spawn ? map_object_names(object, names) : 0; i > 0; i--) {
        if (names_include(level->atoms, level->own->spawn, names[i - 1])) {
            return true;
        }
    }
    return false;
}

static void draw_tile_object(const Brush *brush, const MapObject *object) {
    const TileMap *map = brush->level->map;
    Frame frame;
    if (!tile_picture(object->tile, &frame)) {
        return;
    }
    Rect box = tile_box_in_slot(object->tile.set, frame.size, map_object_box(map, object));
    TilePose pose = map_object_pose(map, object, box);
    Affine place = pose.place;
    box = pose.box;
    Rect bounds = affine_bounds(&place, box);
    if (!overlaps((Rect){bounds.x - 1, bounds.y - 1, bounds.width + 2, bounds.height + 2},
                  brush->visible) ||
        is_spawned(brush->level, object)) {
        return;
    }
    place.e += brush->layer->offset.x;
    place.f += brush->layer->offset.y;
    Paint paint = brush->paint;
    paint.alpha *= object->opacity;
    if (object->rotation == 0 && pose.turn == 0) {
        // Sharing the layer's transform keeps objects that touch free of seams.
        box.x += place.e;
        box.y += place.f;
        if (box.width == frame.size.width && box.height == frame.size.height) {
            box.x = floor(box.x + 0.5);
            box.y = floor(box.y + 0.5);
        }
    } else {
        paint.transform = affine_multiply(&brush->paint.transform, &place);
    }
    Quad quad = brush_quad(brush, object->tile, pose.flips, box);
    draw_quad(brush->canvas->list, &paint, &quad);
}

static bool draw_objects(const Brush *brush) {
    const MapLayer *layer = brush->layer;
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const MapObject *object = &layer->objects[layer->draw_order[i]];
        if (object->visible && object->shape == SHAPE_TILE) {
            draw_tile_object(brush, object);
        } else if (object->visible && object->shape == SHAPE_TEXT &&
                   !is_spawned(brush->level, object) && !brush_draw_text(brush, object)) {
            return false;
        }
    }
    return true;
}

static bool draw_image(const Brush *brush) {
    const MapLayer *layer = brush->layer;
    const Image *image = layer->image;
    if (!image) {
        return true;
    }
    Size size = {image->width, image->height};
    Point corner = {floor(layer->offset.x + 0.5), floor(layer->offset.y + 0.5)};
    Rect area = {corner.x, corner.y, size.width, size.height};
    Quad quad = {.image = image, .source = {0, 0, image->width, image->height}, .box = area};
    if (!layer->repeat_x && !layer->repeat_y) {
        draw_quad(brush->canvas->list, &brush->paint, &quad);
        return true;
    }
    if (layer->repeat_x) {
        area.x = floor(brush->visible.x + layer->offset.x) - 1;
        area.width = ceil(brush->visible.width) + 3;
    }
    if (layer->repeat_y) {
        area.y = floor(brush->visible.y + layer->offset.y) - 1;
        area.height = ceil(brush->visible.height) + 3;
    }
    quad.box.x = quad.box.y = 0;
    draw_pattern(brush->canvas->list, &brush->paint, &quad, size, corner, area);
    return true;
}

// Traces the shape in the view, so that its outline is one pixel wide at any zoom.
static void trace_shape(const TileMap *map, const MapObject *object, const Affine *to_view,
                        Outline *shape) {
    Rect box = map_object_box(map, object);
    if (!object->point_count && box.width == 0 && box.height == 0) {
        double radius = DEBUG_POINT_RADIUS;
        outline_ellipse(shape,
                        (Rect){to_view->e - radius, to_view->f - radius, 2 * radius, 2 * radius});
        return;
    }
    shape->detail *=
        maths_max(fabs(to_view->a) + fabs(to_view->c), fabs(to_view->b) + fabs(to_view->d));
    for (uint32_t i = 0; i < object->point_count; i++) {
        (i ? outline_line : outline_move)(shape, object->points[i]);
    }
    if (object->shape == SHAPE_ELLIPSE) {
        outline_ellipse(shape, box);
    } else if (!object->point_count) {
        outline_rectangle(shape, box, 0);
    } else if (object->shape == SHAPE_POLYGON) {
        outline_close(shape);
    }
    ARRAY_EACH(point, &shape->points) {
        *point = affine_apply(to_view, *point);
    }
}

static bool outline_shapes(const Brush *brush) {
    const TileMap *map = brush->level->map;
    const MapLayer *layer = brush->layer;
    Canvas *canvas = brush->canvas;
    Affine from_layer = brush->paint.transform;
    affine_shift(&from_layer, layer->offset.x, layer->offset.y);
    const Paint plain = {.transform = AFFINE_IDENTITY, .tint = COLOR_WHITE, .alpha = 1};
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const MapObject *object = &layer->objects[i];
        if (object->shape == SHAPE_TILE) {
            continue;
        }
        Affine place = map_object_transform(map, object);
        Affine to_view = affine_multiply(&from_layer, &place);
        outline_clear(canvas->shape);
        outline_clear(canvas->edge);
        canvas->shape->detail = canvas->edge->detail = canvas->detail;
        trace_shape(map, object, &to_view, canvas->shape);
        if (canvas->shape->failed) {
            return error_no_memory(brush->err);
        }
        outline_stroke(canvas->shape, 1, JOIN_MITRE, CAP_BUTT, canvas->edge);
        draw_outline(canvas->list, &plain, canvas->edge, DEBUG_COLOR);
    }
    return true;
}

// `whole` is a brush for the map as a whole, whose `visible` is in the map's pixels.
static Brush brush_for(const Brush *whole, const MapLayer *layer) {
    Brush brush = *whole;
    brush.layer = layer;
    brush.paint.alpha = maths_clamp(brush.paint.alpha, 0, 1) * layer->opacity;
    brush.paint.tint = color_multiply(brush.paint.tint, layer->tint);
    brush.paint.interlocks =
        layer->type == LAYER_TILES && whole->level->map->orientation != MAP_ORTHOGONAL;
    brush.visible.x -= layer->offset.x;
    brush.visible.y -= layer->offset.y;
    if (!whole->level->own->parallax || (layer->parallax.x == 1 && layer->parallax.y == 1)) {
        return brush;
    }
    Rect seen = whole->visible;
    Point origin = whole->level->map->parallax_origin;
    Point shift = {(1 - layer->parallax.x) * (seen.x + seen.width / 2 - origin.x),
                   (1 - layer->parallax.y) * (seen.y + seen.height / 2 - origin.y)};
    Affine *transform = &brush.paint.transform;
    affine_shift(transform, shift.x, shift.y);
    if (brush.paint.nearest) {
        snap_to_grain(transform, draw_list_layout(brush.canvas->list)->grain);
    }
    brush.visible.x -= shift.x;
    brush.visible.y -= shift.y;
    return brush;
}

bool tilemap_draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    static bool (*const DRAW[])(const Brush *brush) = {[LAYER_TILES] = brush_draw_cells,
                                                       [LAYER_OBJECTS] = draw_objects,
                                                       [LAYER_IMAGE] = draw_image};
    Level level;
    Affine from_view;
    if (!level_open(self, &level) || !affine_invert(&paint->transform, &from_view)) {
        return true;
    }
    // With a pixel of the view to spare on each side, by which a layer may be moved.
    Rect seen = draw_list_seen(canvas->list);
    Rect view = {seen.x - 1, seen.y - 1, seen.width + 2, seen.height + 2};
    const Brush whole = {
        .level = &level,
        .canvas = canvas,
        .paint = frame_paint(&(Frame){.filter = (uint8_t)level.map->filter}, paint),
        .tint = paint->tint,
        .visible = affine_bounds(&from_view, view),
        .time = document_time(self.scene->world->document, self.scene->clock),
        .err = err,
    };
    // Outlines go over every layer, and show what is hidden too.
    for (int outlining = 0; outlining <= canvas->debug; outlining++) {
        for (uint32_t i = 0; i < level.map->layer_count; i++) {
            const MapLayer *layer = &level.map->layers[i];
            if (layer->type == LAYER_GROUP || !(outlining || layer->visible) ||
                !level_has_layer(&level, layer)) {
                continue;
            }
            Brush brush = brush_for(&whole, layer);
            if (!(outlining ? outline_shapes : DRAW[layer->type])(&brush)) {
                return false;
            }
        }
    }
    return true;
}
