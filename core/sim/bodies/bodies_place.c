#include "core/sim/bodies/bodies_place.h"

_Static_assert((int)CELL_SOLID == (int)TILE_SOLID && (int)CELL_ONE_WAY == (int)TILE_ONE_WAY,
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

static Cell cell_of_source(const void *context, int column, int row) {
    const TileSource *source = context;
    return (Cell)source->solids.at(source->self,
                                   source->first[AXIS_X] + column * source->step[AXIS_X],
                                   source->first[AXIS_Y] + row * source->step[AXIS_Y]);
}

bool place_tiles(Self self, TileSource *source, Tiles *tiles) {
    const Solids *solids = &source->solids;
    source->self = self;
    if (!self.object->type->solids(self, &source->solids)) {
        return false;
    }
    Affine to_world = object_world_transform(self);
    affine_shift(&to_world, solids->corner.x, solids->corner.y);
    const int start[AXIS_COUNT] = {solids->extent.x, solids->extent.y};
    const double zero[AXIS_COUNT] = {to_world.e, to_world.f};
    const double size[AXIS_COUNT] = {solids->cell.width * to_world.a,
                                     solids->cell.height * to_world.d};
    *tiles = (Tiles){.id = self_handle(self).object,
                     .count = {solids->extent.width, solids->extent.height},
                     .dense = solids->dense,
                     .stride = {1, solids->extent.width},
                     .at = cell_of_source,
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
