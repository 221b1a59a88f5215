#include "core/sim/bodies/queries.h"

#include "core/physics/fit.h"
#include "core/physics/ray.h"
#include "core/sim/bodies/group_trees.h"
#include "core/sim/world/directory.h"

#include <float.h>

// One query in progress.
typedef struct Search {
    Scene *scene;
    FootprintKind footprint;
    uint32_t asker; // An object that is never found, or NO_INDEX.
    Box box;        // The asker's footprint.
    Ray ray;
    TreeBest best;
    Handles *found;
    bool failed;
} Search;

// Visits the target's members in the scene, or at least those that could improve on the best. One
// that the target names twice may be visited twice.
__attribute__((always_inline)) static inline void
search_target(Search *search, Target target, TreeBound *bound, TreeVisit *visit, int64_t *work) {
    World *world = search->scene->world;
    Box box;
    ARRAY_EACH(name, &target) {
        Self self = world_find_id(world, *name);
        if (self.scene == search->scene && footprint_of(self, search->footprint, &box)) {
            visit(search, self_handle(self).object, &box);
        }
        GroupKey key = {search->scene, *name, search->footprint};
        const Tree *tree = NULL;
        search->failed |= !group_tree(key, &tree, work);
        if (tree) {
            const double *from = search->footprint == FOOTPRINT_POSITION ? search->box.min : NULL;
            *work += 1 + tree_search(tree, from, &search->best, bound, visit, search);
            continue;
        }
        uint32_t members = 0;
        Handle handle;
        for (uint32_t place = 0; world_next_member(world, *name, &place, &handle); members++) {
            self = world_self(world, handle);
            if (self.scene == search->scene && footprint_of(self, search->footprint, &box)) {
                visit(search, handle.object, &box);
            }
        }
        *work += 1 + members;
        search->failed |= !group_walked(key, members);
    }
}

static Search search_in(Scene *scene, FootprintKind footprint, uint32_t asker) {
    return (Search){scene, footprint, asker, .best = {INFINITY, NO_INDEX}};
}

static Handle handle_in(const Scene *scene, uint32_t object) {
    return (Handle){(uint32_t)(scene - scene->world->scenes), object};
}

static inline double squared_distance(const void *user, const Box *box) {
    const double *from = ((const Search *)user)->box.min;
    double apart[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        apart[axis] = from[axis] - maths_min(maths_max(from[axis], box->min[axis]), box->max[axis]);
    }
    return maths_min(dot(apart, apart), DBL_MAX);
}

// The box of a position is a point.
static inline void visit_position(void *user, uint32_t object, const Box *box) {
    Search *search = user;
    const double *from = search->box.min, *to = box->min;
    double apart[AXIS_COUNT] = {from[AXIS_X] - to[AXIS_X], from[AXIS_Y] - to[AXIS_Y]};
    double squared = maths_min(dot(apart, apart), DBL_MAX);
    if (squared <= search->best.score && object != search->asker) {
        tree_offer(&search->best, squared, object);
    }
}

bool query_nearest(Self self, Target target, QueryHit *out, int64_t *work) {
    Search search = search_in(self.scene, FOOTPRINT_POSITION, self_handle(self).object);
    if (footprint_of(self, FOOTPRINT_POSITION, &search.box)) {
        search_target(&search, target, squared_distance, visit_position, work);
    }
    *out = (QueryHit){handle_in(self.scene, search.best.id), .distance = sqrt(search.best.score)};
    if (search.best.id != NO_INDEX) {
        footprint_of(scene_self(self.scene, search.best.id), FOOTPRINT_POSITION, &search.box);
        out->at = (Point){search.box.min[AXIS_X], search.box.min[AXIS_Y]};
    }
    return !search.failed;
}

static bool is_round(const Search *search, uint32_t object) {
    return self_body(scene_self(search->scene, object))->radius > 0;
}

static double overlap_bound(const void *user, const Box *box) {
    return box_overlaps(&((const Search *)user)->box, box) ? 0 : INFINITY;
}

static void visit_overlap(void *user, uint32_t object, const Box *box) {
    Search *search = user;
    if (object == search->asker || !box_overlaps(&search->box, box)) {
        return;
    }
    Fit fit = fit_of(&search->box, is_round(search, search->asker), box, is_round(search, object));
    if (fit_depth(&fit, (double[AXIS_COUNT]){0}) > SLACK) {
        search->failed |= !ARRAY_PUSH(search->found, handle_in(search->scene, object));
    }
}

static int compare_objects(const void *left, const void *right) {
    return COMPARE(((const Handle *)left)->object, ((const Handle *)right)->object);
}

bool query_overlapping(Self self, Target target, Handles *out, int64_t *work) {
    Search search = search_in(self.scene, FOOTPRINT_BODY, self_handle(self).object);
    search.found = out;
    out->count = 0;
    if (footprint_of(self, FOOTPRINT_BODY, &search.box)) {
        search_target(&search, target, overlap_bound, visit_overlap, work);
    }
    *work += out->count;
    ARRAY_SORT_UNIQUE(out, compare_objects);
    return !search.failed;
}

static double ray_bound(const void *user, const Box *box) {
    return ray_reaches_box(&((const Search *)user)->ray, box);
}

static void visit_on_ray(void *user, uint32_t object, const Box *box) {
    Search *search = user;
    double time =
        (is_round(search, object) ? ray_enters_circle : ray_enters_box)(&search->ray, box);
    tree_offer(&search->best, time, object);
}

bool query_raycast(World *world, Point from, Point to, Target target, QueryHit *out,
                   int64_t *work) {
    Scene *scene = world_scene(world);
    Search search = search_in(scene, FOOTPRINT_BODY, NO_INDEX);
    search.ray = (Ray){{from.x, from.y}, {to.x - from.x, to.y - from.y}};
    double length = length_of(search.ray.move);
    *out = (QueryHit){handle_in(scene, NO_INDEX), .distance = INFINITY};
    if (!(length > 0 && length < INFINITY)) {
        return true;
    }
    *work += (int64_t)scene->tilemaps.count * target.count;
    ARRAY_EACH(object, &scene->tilemaps) {
        Self self = scene_self(scene, *object);
        TileSource source;
        Tiles tiles;
        if (!self.object->dead && target_includes(target, self) &&
            place_tiles(self, &source, &tiles)) {
            tree_offer(&search.best, ray_enters_tiles(&search.ray, &tiles, work), *object);
        }
    }
    search_target(&search, target, ray_bound, visit_on_ray, work);
    if (search.best.id != NO_INDEX) {
        double time = search.best.score;
        Point at = {from.x + (to.x - from.x) * time, from.y + (to.y - from.y) * time};
        *out = (QueryHit){handle_in(scene, search.best.id), at, length * time};
    }
    return !search.failed;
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
