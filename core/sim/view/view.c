#include "core/sim/view/view.h"

#include "core/base/maths.h"
#include "core/sim/bodies/bodies.h"
#include "core/sim/view/viewer.h"
#include "core/sim/world/directory.h"

typedef struct Drawing {
    Walk walk;
    Canvas canvas;
    uint32_t drawn;
    uint32_t occluder; // The index of a layer that hides all those before it.
} Drawing;

static bool draw_object(Walk *walk, Self self, const Paint *paint) {
    Drawing *drawing = (Drawing *)walk;
    const ObjectType *type = self.object->type;
    if (!type->draw || !(paint->alpha > 0)) {
        return true;
    }
    return type->draw(self, &drawing->canvas, paint, walk->err) &&
           (++drawing->drawn % 32 || halt_check(drawing->canvas.halt, walk->err));
}

// Draws only objects as large as the view, to find one that covers the view.
static bool try_as_occluder(Walk *walk, Self self, const Paint *paint) {
    Drawing *drawing = (Drawing *)walk;
    Rect box = affine_bounds(&paint->transform, object_box(self));
    if (box.width < drawing->canvas.view.width || box.height < drawing->canvas.view.height ||
        self.object->type->item.size || draw_list_is_covered(drawing->canvas.list)) {
        return true;
    }
    bool ok = draw_object(walk, self, paint);
    drawing->occluder = draw_list_is_covered(drawing->canvas.list) ? walk->layer : 0;
    return ok;
}

// Occlusion culling: starts the walk at a layer that covers the view, such as a menu or a fade.
static bool skip_occluded(World *world, Drawing *drawing, const Layout *layout) {
    enum { CROWD = 256, FOREMOST = 32 };
    const Viewer *viewer = world->viewer.data;
    uint32_t count = viewer->layers.count;
    if (count < CROWD) {
        return true;
    }
    Drawing probe = *drawing;
    probe.walk.visit = try_as_occluder;
    probe.walk.layer = count - FOREMOST;
    draw_list_begin(drawing->canvas.list, layout, COLOR_CLEAR);
    bool ok = world_walk(world, &probe.walk);
    drawing->walk.layer = probe.occluder;
    return ok;
}

// The scene's camera with the request's changes. A requested scroll may leave the camera's bounds.
static Camera view_camera(World *world, const ViewDesc *view) {
    const Document *document = world->document;
    Scene *scene = world_scene(world);
    Camera camera = *scene_camera(scene);
    camera.zoom = view->has_zoom ? view->zoom : camera.zoom;
    Point aim;
    if (view->follow) {
        camera.follow = atoms_find_string(&world->atoms, view->follow);
        camera.scroll = camera_aim(world, scene, &camera, &aim) ? aim : camera.scroll;
    }
    camera.scroll = camera_scroll(&camera, document);
    camera.scroll.x = view->has_scroll_x ? view->scroll_x : camera.scroll.x;
    camera.scroll.y = view->has_scroll_y ? view->scroll_y : camera.scroll.y;
    return camera;
}

// Finding objects marks them, which is how the walk knows to leave them out.
static bool mark_hidden(World *world, const ViewDesc *view, uint32_t *mark) {
    ARRAY(Atom) names = {0};
    Handles found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < view->hide_count; i++) {
        ok = ARRAY_PUSH(&names, atoms_find_string(&world->atoms, view->hide[i]));
    }
    ok = ok && world_find(world, (Target){names.items, names.count}, NULL, &found);
    *mark = world->mark;
    ARRAY_FREE(&names);
    ARRAY_FREE(&found);
    return ok;
}

bool world_draw(World *world, const ViewDesc *view, DrawList *list, Error *err) {
    const Document *document = world->document;
    Scene *scene = world_scene(world);
    Viewer *viewer = world_viewer(world, err);
    // Zooming out of pixel art asks for an overview, which skipping texels would not give.
    LayoutDesc size = view->size;
    size.grain = document->pixel_art && view->has_zoom ? view->zoom : 0;
    Layout layout;
    if (!viewer || !layout_resolve(&size, document->width, document->height, world_limits(world),
                                   &layout, err)) {
        return false;
    }
    Camera camera = view_camera(world, view);
    Drawing drawing = {
        .walk = {.camera = camera, .grain = layout.grain, .visit = draw_object, .err = err},
        .canvas = {.list = list,
                   .view = {document->width, document->height},
                   .centre = {camera.scroll.x + document->width / 2.0,
                              camera.scroll.y + document->height / 2.0},
                   .camera = camera_transform(&camera, document),
                   .detail = maths_max(layout.to_canvas.a, layout.to_canvas.d),
                   .shape = &viewer->shape,
                   .edge = &viewer->edge,
                   .debug = view->debug,
                   .halt = view->halt},
    };
    if (!mark_hidden(world, view, &drawing.walk.hidden)) {
        return error_no_memory(err);
    }
    if (!skip_occluded(world, &drawing, &layout)) {
        return false;
    }
    draw_list_begin(list, &layout, background_color(view->background, scene));
    background_draw_gradient(view->background, scene, &drawing.canvas);
    if (!world_walk(world, &drawing.walk)) {
        return false;
    }
    if (view->debug) {
        bodies_draw_debug(scene, &drawing.canvas);
    }
    return draw_list_end(list, err);
}
