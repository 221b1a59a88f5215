#include "core/sim/view/view.h"

#include "core/base/maths.h"
#include "core/draw/group.h"
#include "core/sim/bodies/bodies.h"
#include "core/sim/view/camera_effects.h"
#include "core/sim/view/drawing.h"
#include "core/sim/world/directory.h"

// One frame that is being drawn.
typedef struct Shot {
    const ViewDesc *view;
    Layout layout;
    DrawList *list;
    Error *err;
} Shot;

// A walk that looks for an object which covers the view.
typedef struct Probe {
    Drawing drawing;
    uint32_t occluder; // The index of a root that hides all those before it.
} Probe;

// Draws only objects as large as the view, to find one that covers the view.
static bool try_as_occluder(Walk *walk, Self self, const Paint *paint) {
    Probe *probe = (Probe *)walk;
    const Canvas *canvas = &probe->drawing.canvas;
    Rect box = affine_bounds(&paint->transform, object_box(self));
    if (box.width < canvas->view.width || box.height < canvas->view.height ||
        self.object->type->item.size || draw_list_is_covered(canvas->list)) {
        return true;
    }
    bool ok = drawing_visit(walk, self, paint);
    probe->occluder = draw_list_is_covered(canvas->list) ? walk->root : 0;
    return ok;
}

static bool pass_over_group(Walk *walk, Self self, const Placing *placing) {
    return effects_need_group(self_effects(self)) || walk_contents(walk, self, placing);
}

// Occlusion culling: starts the walk at a root that covers the view, such as a menu or a fade.
static bool skip_occluded(Drawing *drawing, const Layout *layout) {
    enum { CROWD = 256, FOREMOST = 32 };
    const Viewer *viewer = drawing->walk.scene->world->viewer.data;
    uint32_t count = viewer->roots.count;
    if (count < CROWD) {
        return true;
    }
    Probe probe = {.drawing = *drawing};
    probe.drawing.walk.visit = try_as_occluder;
    probe.drawing.walk.compose = pass_over_group;
    probe.drawing.walk.root = count - FOREMOST;
    draw_list_begin(drawing->canvas.list, layout, COLOR_CLEAR);
    bool ok = world_walk(&probe.drawing.walk);
    drawing->walk.root = probe.occluder;
    return ok;
}

static const Sight *sight_of(const ViewDesc *view, const Scene *scene) {
    return !view->sight || view->sight->scene == scene ? view->sight : view->former_sight;
}

// The scene's camera, or the view's, with the request's changes. A requested scroll may leave the
// camera's bounds.
static Camera view_camera(Scene *scene, const ViewDesc *view) {
    World *world = scene->world;
    const Document *document = world->document;
    const Sight *sight = sight_of(view, scene);
    Camera camera = sight ? sight->camera : *scene_camera(scene);
    camera.zoom = view->has_zoom ? view->zoom : camera.zoom;
    Point aim;
    if (view->follow) {
        camera.follow = atoms_find_string(&world->atoms, view->follow);
        camera.scroll = camera_aim(world, scene, &camera, &aim) &&
                                sight_shows(sight, world_find_id(world, camera.follow))
                            ? aim
                            : camera.scroll;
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

static bool drawing_begin(Drawing *drawing, const Shot *shot, Scene *scene) {
    const Document *document = scene->world->document;
    Viewer *viewer = scene_viewer(scene, shot->err);
    if (!viewer) {
        return false;
    }
    uint32_t hidden;
    if (!mark_hidden(scene->world, shot->view, &hidden)) {
        error_no_memory(shot->err);
        return false;
    }
    Camera camera = view_camera(scene, shot->view);
    Point shake = camera_shake_offset(scene, &camera);
    *drawing = (Drawing){
        .walk = {.scene = scene,
                 .camera = camera,
                 .shake = shake,
                 .grain = shot->layout.grain,
                 .hidden = hidden,
                 .sight = sight_of(shot->view, scene),
                 .visit = drawing_visit,
                 .compose = drawing_compose,
                 .err = shot->err},
        .canvas = {.list = shot->list,
                   .view = {document->width, document->height},
                   .centre = {camera.scroll.x + document->width / 2.0,
                              camera.scroll.y + document->height / 2.0},
                   .camera = camera_transform(&camera, shake, document),
                   .detail = maths_max(shot->layout.to_canvas.a, shot->layout.to_canvas.d),
                   .shape = &viewer->shape,
                   .edge = &viewer->edge,
                   .debug = shot->view->debug,
                   .sight = sight_of(shot->view, scene),
                   .halt = shot->view->halt},
    };
    return true;
}

// All that goes over the scene's background colour.
static bool draw_scene(Drawing *drawing, const ViewDesc *view) {
    Scene *scene = drawing->walk.scene;
    background_draw_gradient(view->background, scene, &drawing->canvas);
    if (!world_walk(&drawing->walk)) {
        return false;
    }
    if (view->debug) {
        bodies_draw_debug(scene, &drawing->canvas);
    }
    camera_draw_effects(scene, drawing->canvas.list);
    return true;
}

static bool draw_alone(const Shot *shot, Scene *scene) {
    Drawing drawing;
    if (!drawing_begin(&drawing, shot, scene) || !skip_occluded(&drawing, &shot->layout)) {
        return false;
    }
    draw_list_begin(shot->list, &shot->layout, background_color(shot->view->background, scene));
    return draw_scene(&drawing, shot->view) && drawing_check_layers(&drawing);
}

// One of the two scenes of a transition.
typedef struct Plate {
    Scene *scene;
    Point slide; // In widths and heights of the canvas.
    Paint paint;
} Plate;

static bool draw_plate(const Shot *shot, const Plate *plate) {
    Drawing drawing;
    if (!drawing_begin(&drawing, shot, plate->scene)) {
        return false;
    }
    DrawGroup group =
        draw_group_begin(shot->list, &(GroupDesc){.slide = plate->slide, .has_objects = true});
    draw_wash(shot->list, &(Paint){.tint = COLOR_WHITE, .alpha = 1},
              background_color(shot->view->background, plate->scene));
    bool ok = draw_scene(&drawing, shot->view);
    draw_group_end(shot->list, group, &plate->paint);
    return ok && drawing_check_layers(&drawing);
}

static bool draw_transition(const Shot *shot, Scene *from, Scene *to, double progress) {
    static const Point TOWARD[] = {[SLIDE_RIGHT] = {1, 0},
                                   [SLIDE_LEFT] = {-1, 0},
                                   [SLIDE_UP] = {0, -1},
                                   [SLIDE_DOWN] = {0, 1}};
    const Camera *camera = scene_camera(to);
    Color before = background_color(shot->view->background, from);
    Color after = background_color(shot->view->background, to);
    bool is_opaque = (before & after) >= COLOR_BLACK;
    Plate old = {from, .paint = {.tint = COLOR_WHITE, .alpha = 1}};
    Plate new = {to, .paint = old.paint};
    if (camera->transition_type == TRANSITION_SLIDE) {
        // With few bits the sums are exact, and both scenes round to the same edge.
        double share = floor(progress * 0x1p24) * 0x1p-24;
        Point side = TOWARD[camera->transition_side];
        old.slide = (Point){-share * side.x, -share * side.y};
        new.slide = (Point){(1 - share) * side.x, (1 - share) * side.y};
    } else {
        // Where a scene is clear, the other must still fade: so their shares are added.
        old.paint.alpha = is_opaque ? 1 : 1 - progress;
        new.paint.alpha = progress;
        new.paint.blend = is_opaque ? BLEND_NORMAL : BLEND_ADD;
    }
    draw_list_begin(shot->list, &shot->layout,
                    is_opaque ? color_mix(before, after, progress) : COLOR_CLEAR);
    return draw_plate(shot, &old) && draw_plate(shot, &new);
}

Scene *world_former_scene(World *world) {
    Scene *scene = world_scene(world);
    const Camera *camera = scene_camera(scene);
    const SceneSpec *from = document_named(world->document, camera->transition_from)->scene;
    World *holder = from == scene->spec ? world->before_restart : world;
    return from && holder && camera_effect_progress(scene, camera->transition) < 1
               ? &holder->scenes[from - world->document->scenes.items]
               : NULL;
}

bool world_draw(World *world, const ViewDesc *view, DrawList *list, Error *err) {
    const Document *document = world->document;
    // Zooming out of pixel art asks for an overview, which skipping texels would not give.
    LayoutDesc size = view->size;
    size.grain = document->pixel_art && view->has_zoom ? view->zoom : 0;
    Shot shot = {view, .list = list, .err = err};
    if (!layout_resolve(&size, document->width, document->height, world_limits(world), &shot.layout,
                        err)) {
        return false;
    }
    Scene *scene = world_scene(world), *from = world_former_scene(world);
    double progress = camera_effect_progress(scene, scene_camera(scene)->transition);
    bool ok = from ? draw_transition(&shot, from, scene, progress) : draw_alone(&shot, scene);
    return ok && draw_list_end(list, err);
}
