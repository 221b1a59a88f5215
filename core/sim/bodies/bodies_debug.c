#include "core/sim/bodies/bodies.h"

#include "core/sim/bodies/bodies_place.h"
#include "core/sim/world/sight.h"

#define MOVING_COLOR color_rgba(255, 0, 255, 255)
#define STATIC_COLOR color_rgba(0, 0, 255, 255)
#define SOLID_COLOR color_rgba(255, 128, 0, 255)
#define ONE_WAY_COLOR color_rgba(255, 255, 0, 255)

// Of cells that are smaller in the view than this, only a sample is outlined.
#define LEAST_CELL_PIXELS 4.0

// View pixels in one of the world's.
static double zoom_of(const Canvas *canvas) {
    return length_of((const double[]){canvas->camera.a, canvas->camera.b});
}

static Outline *begin_shape(Canvas *canvas) {
    outline_clear(canvas->shape);
    canvas->shape->detail = canvas->detail * zoom_of(canvas);
    return canvas->shape;
}

// The line is a pixel of the view wide, at any zoom.
static void stroke_shape(Canvas *canvas, Color color) {
    Paint paint = {.transform = canvas->camera, .tint = COLOR_WHITE, .alpha = 1};
    outline_clear(canvas->edge);
    outline_stroke(canvas->shape, 1 / zoom_of(canvas), JOIN_MITRE, CAP_BUTT, canvas->edge);
    canvas->edge->failed |= canvas->shape->failed;
    draw_outline(canvas->list, &paint, canvas->edge, color);
}

// Half a line inside the box, so that the line covers the box's outermost pixels.
static Rect inset(const Canvas *canvas, const Box *box) {
    double line = 1 / zoom_of(canvas);
    return (Rect){box->min[AXIS_X] + line / 2, box->min[AXIS_Y] + line / 2,
                  maths_max(box_size(box, AXIS_X) - line, 0),
                  maths_max(box_size(box, AXIS_Y) - line, 0)};
}

static void draw_cell(Canvas *canvas, const Box *box, Cell cell) {
    Rect rect = inset(canvas, box);
    Outline *shape = begin_shape(canvas);
    if (cell == CELL_SOLID) {
        outline_rectangle(shape, rect, 0);
    } else {
        outline_move(shape, (Point){box->min[AXIS_X], rect.y});
        outline_line(shape, (Point){box->max[AXIS_X], rect.y});
    }
    stroke_shape(canvas, cell == CELL_SOLID ? SOLID_COLOR : ONE_WAY_COLOR);
}

static void draw_piece(void *user, const TilePiece *piece) {
    Canvas *canvas = user;
    if (piece->kind == PIECE_BOX) {
        draw_cell(canvas, &piece->box, piece->is_one_way ? CELL_ONE_WAY : CELL_SOLID);
        return;
    }
    Outline *shape = begin_shape(canvas);
    outline_move(shape, (Point){piece->from[AXIS_X], piece->from[AXIS_Y]});
    outline_line(shape, (Point){piece->to[AXIS_X], piece->to[AXIS_Y]});
    stroke_shape(canvas, piece->is_one_way ? ONE_WAY_COLOR : SOLID_COLOR);
}

static void draw_tiles(Canvas *canvas, const Tiles *tiles, const Box *seen) {
    CellRange range = tiles_under(tiles, seen);
    int64_t step[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double cells = ceil(LEAST_CELL_PIXELS * tiles->per_pixel[axis] / zoom_of(canvas));
        step[axis] = (int64_t)maths_clamp(cells, 1, tiles->count[axis]);
    }
    if (step[AXIS_X] == 1 && step[AXIS_Y] == 1) {
        tiles_visit_shapes(tiles, seen, draw_piece, canvas, NULL);
    }
    for (int64_t row = range.first[AXIS_Y]; row <= range.last[AXIS_Y]; row += step[AXIS_Y]) {
        for (int64_t column = range.first[AXIS_X]; column <= range.last[AXIS_X];
             column += step[AXIS_X]) {
            Cell cell = tiles_cell(tiles, (int)column, (int)row);
            if (cell != CELL_FREE) {
                double x = tiles_edge(tiles, AXIS_X, (int)column),
                       y = tiles_edge(tiles, AXIS_Y, (int)row);
                Box box = {{x, y},
                           {x + (double)step[AXIS_X] * tiles->size[AXIS_X],
                            y + (double)step[AXIS_Y] * tiles->size[AXIS_Y]}};
                draw_cell(canvas, &box, cell);
            }
        }
    }
}

static void draw_body(Canvas *canvas, const BodyState *state, const Box *box) {
    if (state->radius > 0) {
        double x = box_centre(box, AXIS_X), y = box_centre(box, AXIS_Y), radius = box_radius(box);
        Box square = {{x - radius, y - radius}, {x + radius, y + radius}};
        outline_ellipse(begin_shape(canvas), inset(canvas, &square));
    } else {
        outline_rectangle(begin_shape(canvas), inset(canvas, box), 0);
    }
    stroke_shape(canvas, state->body.is_static ? STATIC_COLOR : MOVING_COLOR);
}

void bodies_draw_debug(Scene *scene, Canvas *canvas) {
    Affine to_world;
    if (!affine_invert(&canvas->camera, &to_world)) {
        return;
    }
    Rect view = affine_bounds(&to_world, (Rect){0, 0, canvas->view.width, canvas->view.height});
    Box seen = {{view.x, view.y}, {view.x + view.width, view.y + view.height}}, box;
    ARRAY_EACH(object, &scene->tilemaps) {
        Self self = scene_self(scene, *object);
        TileSource source;
        Tiles tiles;
        if (!self.object->dead && sight_shows(canvas->sight, self) &&
            place_tiles(self, &source, &tiles)) {
            draw_tiles(canvas, &tiles, &seen);
        }
    }
    ARRAY_EACH(state, &scene->bodies) {
        Self self = scene_self(scene, state->object);
        if (!self.object->dead && sight_shows(canvas->sight, self) && state->body.enable &&
            place_body(&self, state, &box) && box_overlaps(&box, &seen)) {
            draw_body(canvas, state, &box);
        }
    }
}
