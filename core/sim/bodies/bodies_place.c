#include "core/sim/bodies/bodies_place.h"

#include "core/model/assets/tile_map.h"

_Static_assert((int)CELL_SOLID == (int)TILE_SOLID && (int)CELL_ONE_WAY == (int)TILE_ONE_WAY &&
                   (int)CELL_MASK == (int)SOLIDITY_MASK,
               "A tilemap's cells are read as they are");

Placement placement_in_parent(Self self, Placement own) {
    Affine parent = object_parent_transform(self);
    Point position = affine_apply(&parent, (Point){own.position[AXIS_X], own.position[AXIS_Y]});
    // Containers move and scale a body, but do not turn it.
    for (uint32_t i = self.object->parent; i != NO_INDEX; i = self.scene->objects.items[i].parent) {
        own.scale[AXIS_X] *= self.scene->objects.items[i].scale_x;
        own.scale[AXIS_Y] *= self.scene->objects.items[i].scale_y;
    }
    return (Placement){{position.x, position.y}, {own.scale[AXIS_X], own.scale[AXIS_Y]}};
}

void move_in_parent(Self self, const double moved[AXIS_COUNT]) {
    Affine parent = object_parent_transform(self), inverse;
    parent.e = parent.f = 0;
    if (affine_invert(&parent, &inverse)) {
        Point by = affine_apply(&inverse, (Point){moved[AXIS_X], moved[AXIS_Y]});
        store_finite(&self.object->x, self.object->x + by.x);
        store_finite(&self.object->y, self.object->y + by.y);
    }
}

static uint8_t cell_of_source(const void *context, int column, int row) {
    const TileSource *source = context;
    return source->solids.at(source->self, source->first[AXIS_X] + column * source->step[AXIS_X],
                             source->first[AXIS_Y] + row * source->step[AXIS_Y]);
}

// Cuts a cell's shapes into pieces.
typedef struct Cutter {
    const TileSource *source;
    TilePiece piece;
    PieceVisitor *visit;
    void *user;
} Cutter;

static bool runs_clockwise(const TileShape *shape, const Affine *place) {
    double area = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        Point from = shape->points[i], to = shape->points[(i + 1) % shape->count];
        area += from.x * to.y - from.y * to.x;
    }
    return area * (place->a * place->d - place->b * place->c) >= 0;
}

static void cut_shape(void *user, const TileShape *shape, const Affine *place, Solidity solidity) {
    Cutter *cutter = user;
    TilePiece *piece = &cutter->piece;
    Affine to_world = affine_multiply(&cutter->source->to_world, place);
    bool is_polygon = shape->form == SHAPE_POLYGON;
    bool is_reversed = is_polygon && !runs_clockwise(shape, &to_world);
    piece->is_one_way = solidity == TILE_ONE_WAY;
    piece->has_inside = shape->form != SHAPE_POLYLINE;
    for (uint32_t i = 0; i < shape->count - !is_polygon; i++) {
        Point from = affine_apply(&to_world, shape->points[(i + is_reversed) % shape->count]);
        Point to = affine_apply(&to_world, shape->points[(i + !is_reversed) % shape->count]);
        memcpy(piece->from, (const double[]){from.x, from.y}, sizeof piece->from);
        memcpy(piece->to, (const double[]){to.x, to.y}, sizeof piece->to);
        piece_shape(piece, shape->form != SHAPE_RECTANGLE);
        // A one-way polygon has nothing but its floors.
        if (isfinite(from.x + from.y + to.x + to.y) &&
            !(piece->is_one_way && piece->kind == PIECE_WALL)) {
            cutter->visit(cutter->user, piece);
        }
    }
}

static void shapes_of_source(const void *context, TilePiece blank, PieceVisitor *visit,
                             void *user) {
    const TileSource *source = context;
    source->solids.shapes(source->self,
                          source->first[AXIS_X] + blank.cell[AXIS_X] * source->step[AXIS_X],
                          source->first[AXIS_Y] + blank.cell[AXIS_Y] * source->step[AXIS_Y],
                          cut_shape, &(Cutter){source, blank, visit, user});
}

bool place_tiles(Self self, TileSource *source, Tiles *tiles) {
    const Solids *solids = &source->solids;
    source->self = self;
    if (!self.object->type->solids(self, &source->solids)) {
        return false;
    }
    Affine to_world = object_world_transform(self);
    affine_shift(&to_world, solids->corner.x, solids->corner.y);
    source->to_world = to_world;
    const int start[AXIS_COUNT] = {solids->extent.x, solids->extent.y};
    const double zero[AXIS_COUNT] = {to_world.e, to_world.f};
    const double size[AXIS_COUNT] = {solids->cell.width * to_world.a,
                                     solids->cell.height * to_world.d};
    *tiles = (Tiles){.id = self_handle(self).object,
                     .count = {solids->extent.width, solids->extent.height},
                     .dense = solids->dense,
                     .stride = {1, solids->extent.width},
                     .at = cell_of_source,
                     .shapes = solids->shapes ? shapes_of_source : NULL,
                     .overhang = solids->overhang * maths_max(fabs(to_world.a), fabs(to_world.d)),
                     .context = source};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        // A mirrored map is read from its far end.
        bool is_mirrored = size[axis] < 0;
        int skipped = is_mirrored ? tiles->count[axis] - 1 : 0;
        tiles->size[axis] = fabs(size[axis]);
        tiles->per_pixel[axis] = 1 / tiles->size[axis];
        tiles->corner[axis] =
            zero[axis] + size[axis] * ((double)start[axis] + skipped + is_mirrored);
        if (tiles->count[axis] <= 0 || !isfinite(tiles->corner[axis] + tiles->per_pixel[axis])) {
            return false;
        }
        source->first[axis] = start[axis] + skipped;
        source->step[axis] = is_mirrored ? -1 : 1;
        tiles->dense = tiles->dense ? tiles->dense + skipped * tiles->stride[axis] : NULL;
        tiles->stride[axis] *= source->step[axis];
    }
    return to_world.b == 0 && to_world.c == 0;
}
