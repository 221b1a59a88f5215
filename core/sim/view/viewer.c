#include "core/sim/view/viewer.h"

#include "core/base/memory.h"

static void viewer_destroy(void *data) {
    Viewer *viewer = data;
    ARRAY_FREE(&viewer->layers);
    outline_free(&viewer->shape);
    outline_free(&viewer->edge);
    mem_free(viewer);
}

static int compare_layers(const void *left, const void *right) {
    const Layer *a = left, *b = right;
    return a->depth != b->depth ? COMPARE(a->depth, b->depth) : COMPARE(a->object, b->object);
}

// Starts from the order of the frame before, which nearly always still holds.
static bool order_layers(const World *world, const Scene *scene, Viewer *viewer) {
    if (viewer->scene != scene || viewer->revision != world->revision) {
        viewer->scene = NULL;
        viewer->layers.count = 0;
        for (uint32_t i = 0; i < scene->objects.count; i++) {
            if (scene->objects.items[i].parent == NO_INDEX && i != scene->camera &&
                !ARRAY_PUSH(&viewer->layers, (Layer){.object = i})) {
                return false;
            }
        }
        viewer->scene = scene;
        viewer->revision = world->revision;
    }
    bool sorted = true;
    ARRAY_EACH(layer, &viewer->layers) {
        layer->depth = scene->objects.items[layer->object].depth;
        sorted &= layer == viewer->layers.items || compare_layers(layer - 1, layer) < 0;
    }
    if (!sorted) {
        ARRAY_SORT(&viewer->layers, compare_layers);
    }
    return true;
}

Viewer *world_viewer(World *world, Error *err) {
    if (!world->viewer.data) {
        world->viewer = (Workspace){MEM_NEW(Viewer), viewer_destroy};
    }
    if (!world->viewer.data || !order_layers(world, world_scene(world), world->viewer.data)) {
        error_no_memory(err);
        return NULL;
    }
    return world->viewer.data;
}

static Affine lens_transform(const Camera *camera, const Document *document) {
    Point centre = {document->width / 2.0, document->height / 2.0};
    Affine lens = affine_place(centre.x, centre.y, camera->rotation, camera->zoom, camera->zoom);
    affine_shift(&lens, -centre.x, -centre.y);
    return lens;
}

Affine camera_transform(const Camera *camera, const Document *document) {
    Affine transform = lens_transform(camera, document);
    affine_shift(&transform, -camera->scroll.x, -camera->scroll.y);
    return transform;
}

// What a container hands down to its children.
typedef struct Inherited {
    const Affine *lens;
    Paint paint;  // Its transform leads to the world.
    Point scroll; // The camera's, times the scroll factors so far.
} Inherited;

static bool walk_object(Walk *walk, Self self, const Inherited *above) {
    const Object *object = self.object;
    if (!object->visible || object->dead || object->mark == walk->hidden) {
        return true;
    }
    Inherited own = *above;
    own.scroll.x *= object->scroll_factor_x;
    own.scroll.y *= object->scroll_factor_y;
    own.paint.alpha *= object->alpha;
    own.paint.blend = object->blend == BLEND_NORMAL ? own.paint.blend : object->blend;
    if (object->tint != COLOR_WHITE) {
        own.paint.tint = color_multiply(own.paint.tint, object->tint);
    }
    Affine placed = object_transform(self);
    if (object->parent != NO_INDEX) {
        placed = affine_multiply(&above->paint.transform, &placed);
    }

    Paint paint = own.paint;
    Affine scrolled = {
        placed.a, placed.b, placed.c, placed.d, placed.e - own.scroll.x, placed.f - own.scroll.y};
    paint.transform = affine_multiply(above->lens, &scrolled);
    if (paint.nearest) {
        snap_to_grain(&paint.transform, walk->grain);
    }
    if (object->flip_x || object->flip_y) {
        paint.transform = object_flipped(self, paint.transform);
    }
    bool ok = walk->visit(walk, self, &paint);

    for (uint32_t child = object->first_child; ok && child != NO_INDEX;
         child = self.scene->objects.items[child].next_sibling) {
        own.paint.transform = object_flipped(self, placed);
        ok = walk_object(walk, scene_self(self.scene, child), &own);
    }
    return ok;
}

bool world_walk(World *world, Walk *walk) {
    Scene *scene = world_scene(world);
    const Viewer *viewer = world->viewer.data;
    Affine lens = lens_transform(&walk->camera, world->document);
    walk->grain = walk->grain > 0 ? walk->grain : 1;
    Inherited root = {
        .lens = &lens,
        .paint = {.tint = COLOR_WHITE, .alpha = 1, .nearest = world->document->pixel_art},
        .scroll = walk->camera.scroll,
    };
    for (; walk->layer < viewer->layers.count; walk->layer++) {
        if (!walk_object(walk, scene_self(scene, viewer->layers.items[walk->layer].object),
                         &root)) {
            return false;
        }
    }
    return world_check_memory(world, walk->err);
}
