#include "core/sim/bodies/queries.h"

#include "core/physics/fit.h"
#include "core/physics/ray.h"
#include "core/sim/bodies/bodies_place.h"
#include "core/sim/world/directory.h"

static bool body_box(Self self, Box *box) {
    return self.object->body != NO_INDEX && self_body(self)->body.enable &&
           place_body(&self, self_body(self), box);
}

static void offer(QueryHit *best, Handle handle, double distance) {
    if (distance < best->distance || (distance == best->distance && distance < INFINITY &&
                                      handle.object < best->handle.object)) {
        *best = (QueryHit){.handle = handle, .distance = distance};
    }
}

bool query_nearest(Self self, Target target, QueryHit *out, int64_t *work) {
    World *world = self.scene->world;
    Handles members = {0};
    bool ok = world_find(world, target, NULL, &members);
    Point from = object_world_position(self);
    *out = (QueryHit){.handle.object = NO_INDEX, .distance = INFINITY};
    *work += members.count;
    ARRAY_EACH(handle, &members) {
        Self other = world_self(world, *handle);
        if (other.scene == self.scene && other.object != self.object) {
            Point at = object_world_position(other);
            offer(out, *handle, length_of((const double[]){at.x - from.x, at.y - from.y}));
        }
    }
    if (out->handle.object != NO_INDEX) {
        out->at = object_world_position(world_self(world, out->handle));
    }
    ARRAY_FREE(&members);
    return ok;
}

static int compare_objects(const void *left, const void *right) {
    return COMPARE(((const Handle *)left)->object, ((const Handle *)right)->object);
}

bool query_overlapping(Self self, Target target, Handles *out, int64_t *work) {
    Box own, box;
    out->count = 0;
    if (!body_box(self, &own)) {
        return true;
    }
    bool ok = world_find(self.scene->world, target, NULL, out);
    uint32_t kept = 0;
    *work += out->count;
    ARRAY_EACH(handle, out) {
        Self other = world_self(self.scene->world, *handle);
        if (other.scene == self.scene && other.object != self.object && body_box(other, &box)) {
            Fit fit = fit_of(&own, self_body(self)->radius > 0, &box, self_body(other)->radius > 0);
            if (fit_depth(&fit, (double[AXIS_COUNT]){0}) > SLACK) {
                out->items[kept++] = *handle;
            }
        }
    }
    out->count = kept;
    ARRAY_SORT(out, compare_objects);
    return ok;
}

bool query_raycast(World *world, Point from, Point to, Target target, QueryHit *out,
                   int64_t *work) {
    Ray ray = {{from.x, from.y}, {to.x - from.x, to.y - from.y}};
    Handles members = {0};
    *out = (QueryHit){.handle.object = NO_INDEX, .distance = INFINITY};
    if (!isfinite(length_of(ray.move))) {
        return true;
    }
    bool ok = world_find(world, target, NULL, &members);
    *work += members.count;
    ARRAY_EACH(handle, &members) {
        Self self = world_self(world, *handle);
        TileSource source;
        Tiles tiles;
        Box box;
        if (handle->scene == world->current && body_box(self, &box)) {
            bool is_round = self_body(self)->radius > 0;
            offer(out, *handle, (is_round ? ray_enters_circle : ray_enters_box)(&ray, &box));
        }
        if (handle->scene == world->current && self.object->type->solids &&
            place_tiles(self, &source, &tiles)) {
            offer(out, *handle, ray_enters_tiles(&ray, &tiles, work));
        }
    }
    out->at = (Point){from.x + ray.move[AXIS_X] * out->distance,
                      from.y + ray.move[AXIS_Y] * out->distance};
    out->distance *= length_of(ray.move);
    ARRAY_FREE(&members);
    return ok;
}

bool query_tile(Self self, Point at, const char *layer, TileFacts *out, int64_t *work, Error *err) {
    const ObjectType *type = self.object->type;
    if (!type->tile_at) {
        return error_set(err, ERROR_VALUE, "expected a tilemap, got a %s", type->name);
    }
    Affine to_world = object_world_transform(self), to_own;
    Point own = affine_invert(&to_world, &to_own) ? affine_apply(&to_own, at) : (Point){NAN, NAN};
    return type->tile_at(self, own, layer, out, work, err);
}
