#include "core/sim/view/viewer.h"

#include "core/base/memory.h"

static void viewer_destroy(void *data) {
    Viewer *viewer = data;
    ARRAY_FREE(&viewer->roots);
    outline_free(&viewer->shape);
    outline_free(&viewer->edge);
    mem_free(viewer);
}

static int compare_roots(const void *left, const void *right) {
    const Root *a = left, *b = right;
    return a->depth != b->depth ? COMPARE(a->depth, b->depth) : COMPARE(a->object, b->object);
}

// Starts from the order of the frame before, which nearly always still holds.
static bool order_roots(const World *world, const Scene *scene, Viewer *viewer) {
    if (viewer->scene != scene || viewer->revision != world->revision) {
        viewer->scene = NULL;
        viewer->roots.count = 0;
        for (uint32_t i = 0; i < scene->objects.count; i++) {
            if (scene->objects.items[i].parent == NO_INDEX && i != scene->camera &&
                !ARRAY_PUSH(&viewer->roots, (Root){.object = i})) {
                return false;
            }
        }
        viewer->scene = scene;
        viewer->revision = world->revision;
    }
    bool sorted = true;
    ARRAY_EACH(root, &viewer->roots) {
        root->depth = scene->objects.items[root->object].depth;
        sorted &= root == viewer->roots.items || compare_roots(root - 1, root) < 0;
    }
    if (!sorted) {
        ARRAY_SORT(&viewer->roots, compare_roots);
    }
    return true;
}

Viewer *scene_viewer(Scene *scene, Error *err) {
    World *world = scene->world;
    if (!world->viewer.data) {
        world->viewer = (Workspace){MEM_NEW(Viewer), viewer_destroy};
    }
    if (!world->viewer.data || !order_roots(world, scene, world->viewer.data)) {
        error_no_memory(err);
        return NULL;
    }
    return world->viewer.data;
}

static Affine lens_transform(const Camera *camera, Point shake, const Document *document) {
    Point centre = {document->width / 2.0, document->height / 2.0};
    Affine lens = affine_place(centre.x, centre.y, camera->rotation, camera->zoom, camera->zoom);
    affine_shift(&lens, shake.x - centre.x, shake.y - centre.y);
    return lens;
}

Affine camera_transform(const Camera *camera, Point shake, const Document *document) {
    Affine transform = lens_transform(camera, shake, document);
    affine_shift(&transform, -camera->scroll.x, -camera->scroll.y);
    return transform;
}

// What the scene hands down to its roots.
static Placing scene_placing(const Walk *walk) {
    return (Placing){
        .lens = &walk->lens,
        .paint = {.tint = COLOR_WHITE,
                  .alpha = 1,
                  .nearest = walk->scene->world->document->pixel_art},
        .scroll = walk->camera.scroll,
    };
}

// Changes what is handed down to the object into its own placing.
__attribute__((always_inline)) static inline void place(Self self, Placing *own) {
    static const Affine NO_LENS = {.a = 1, .d = 1};
    const Object *object = self.object;
    own->scroll.x *= object->scroll_factor_x;
    own->scroll.y *= object->scroll_factor_y;
    if (object->effects != NO_INDEX && self_effects(self)->ignores_camera) {
        own->lens = &NO_LENS;
        own->scroll = (Point){0};
    }
    own->paint.alpha *= object->alpha;
    own->paint.blend = object->blend == BLEND_NORMAL ? own->paint.blend : object->blend;
    if (object->tint != COLOR_WHITE) {
        own->paint.tint = color_multiply(own->paint.tint, object->tint);
    }
    Affine placed = object_transform(self);
    own->paint.transform =
        object->parent == NO_INDEX ? placed : affine_multiply(&own->paint.transform, &placed);
}

// This and `place` are inlined by force: as calls they slow the listing of a crowd.
__attribute__((always_inline)) static inline bool visit_placed(Walk *walk, Self self,
                                                               const Placing *placing) {
    Paint paint = placing->paint;
    Affine scrolled = paint.transform;
    scrolled.e -= placing->scroll.x;
    scrolled.f -= placing->scroll.y;
    paint.transform = affine_multiply(placing->lens, &scrolled);
    if (paint.nearest) {
        snap_to_grain(&paint.transform, walk->grain);
    }
    if (self.object->flip_x || self.object->flip_y) {
        paint.transform = object_flipped(self, paint.transform);
    }
    return walk->visit(walk, self, &paint);
}

static bool walk_object(Walk *walk, Self self, const Placing *above) {
    Placing own = *above;
    place(self, &own);
    if (self.object->effects != NO_INDEX && walk->compose) {
        return walk->compose(walk, self, &own);
    }
    return self.object->first_child == NO_INDEX ? visit_placed(walk, self, &own)
                                                : walk_contents(walk, self, &own);
}

// The one place that decides which objects a walk leaves out, with their children.
static inline bool walk_if_shown(Walk *walk, uint32_t index, const Placing *above) {
    Self self = scene_self(walk->scene, index);
    return !self.object->visible || self.object->dead || self.object->mark == walk->hidden ||
           (walk->sight && walk->sight->verdicts.items[index] == VERDICT_HIDDEN) ||
           walk_object(walk, self, above);
}

bool walk_contents(Walk *walk, Self self, const Placing *placing) {
    bool ok = visit_placed(walk, self, placing);
    Placing below = *placing;
    below.paint.transform = object_flipped(self, placing->paint.transform);
    below.depth++;
    for (uint32_t child = self.object->first_child; ok && child != NO_INDEX;
         child = self.scene->objects.items[child].next_sibling) {
        ok = walk_if_shown(walk, child, &below);
    }
    return ok;
}

// Changes the scene's placing into what the object's container hands down.
static void place_containers(Self self, Placing *placing) {
    if (self.object->parent != NO_INDEX) {
        Self parent = scene_self(self.scene, self.object->parent);
        place_containers(parent, placing);
        place(parent, placing);
        placing->paint.transform = object_flipped(parent, placing->paint.transform);
    }
}

bool walk_alone(Walk *walk, Self self, int depth) {
    Placing above = scene_placing(walk);
    place_containers(self, &above);
    above.paint =
        (Paint){above.paint.transform, COLOR_WHITE, .alpha = 1, .nearest = above.paint.nearest};
    above.depth = depth;
    return walk_object(walk, self, &above);
}

bool world_walk(Walk *walk) {
    World *world = walk->scene->world;
    const Viewer *viewer = world->viewer.data;
    walk->lens = lens_transform(&walk->camera, walk->shake, world->document);
    walk->grain = walk->grain > 0 ? walk->grain : 1;
    Placing above = scene_placing(walk);
    for (; walk->root < viewer->roots.count; walk->root++) {
        if (!walk_if_shown(walk, viewer->roots.items[walk->root].object, &above)) {
            return false;
        }
    }
    return world_check_memory(world, walk->err);
}
