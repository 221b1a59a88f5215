#include "core/sim/view/view_camera.h"

#include "core/sim/view/camera.h"
#include "core/sim/world/directory.h"

enum { SCROLLS_KEPT = 4096 }; // Beyond this many, the longest unused makes room for a new one.

bool view_own_includes(const ViewSpec *view, Self self) {
    return view->own.count ? target_includes(view->own, self) : self.object->controller != NO_INDEX;
}

Atom view_camera_followed(const ViewSpec *view, Scene *scene) {
    return view->moves_camera ? view->follow : scene_camera(scene)->follow;
}

static void assign(Camera *camera, const Changes *changes) {
    ARRAY_EACH(assignment, &changes->assignments) {
        property_store(assignment->selector.property, camera, assignment->value);
    }
}

// As the document gives it, and so before it has followed anything.
static Point first_scroll(const Scene *scene) {
    Camera camera = {0};
    assign(&camera, &scene->spec->camera.changes);
    return camera.scroll;
}

// The view's camera while it has had nothing to follow.
static Camera resting_camera(const ViewSpec *view, Scene *scene) {
    Camera camera = *scene_camera(scene);
    camera.scroll = camera.follow ? first_scroll(scene) : camera.scroll;
    assign(&camera, &view->camera);
    camera.follow = 0;
    return camera;
}

// Searches from `*place` on and around, since rows are mostly wanted in the order that they have.
static ViewScroll *find_row(const Scene *scene, const ViewSpec *view, Atom player,
                            uint32_t *place) {
    uint32_t count = scene->view_scrolls.count,
             index = (uint32_t)(view - scene->world->document->views.items);
    for (uint32_t i = 0; i < count; i++, ++*place) {
        *place = *place < count ? *place : 0;
        ViewScroll *row = &scene->view_scrolls.items[*place];
        if (row->player == player && row->view == index && row->object == scene->camera) {
            return row;
        }
    }
    return NULL;
}

// Moves from where `last` was, if that is known, toward the object `id`. False if that is not
// there.
static bool follow(Camera *camera, Scene *scene, Atom id, const ViewScroll *last) {
    Point aim;
    camera->follow = id;
    camera->scroll = last ? last->scroll : camera->scroll;
    bool is_there = camera_aim(scene->world, scene, camera, &aim);
    if (is_there && last) {
        camera_approach(camera, aim);
    } else if (is_there) {
        camera->scroll = aim;
    }
    camera->scroll = camera_scroll(camera, scene->world->document);
    return is_there;
}

void view_camera_place(Sight *sight) {
    const ViewSpec *view = sight->view;
    Scene *scene = sight->scene;
    Camera *camera = &sight->camera;
    *camera = resting_camera(view, scene);
    Atom id = view_camera_followed(view, scene);
    Self followed = world_find_id(scene->world, id);
    // One that has gone may have been hidden, and a camera that stayed would tell where.
    bool may_follow = id && (followed.object ? sight_shows(sight, followed) : !view->test);
    if (view->follows_own && sight->player) {
        follow(camera, scene, sight->own == NO_INDEX ? 0 : scene->objects.items[sight->own].id,
               find_row(scene, view, sight->player, &(uint32_t){0}));
    } else if (may_follow && view->moves_camera) {
        follow(camera, scene, id, find_row(scene, view, 0, &(uint32_t){0}));
    } else if (may_follow) {
        camera->follow = id;
        camera->scroll = scene_camera(scene)->scroll;
    }
    camera->scroll = camera_scroll(camera, scene->world->document);
}

static ViewScroll *new_row(Scene *scene) {
    ViewScroll *oldest = scene->view_scrolls.items;
    for (uint32_t i = 0; scene->view_scrolls.count >= SCROLLS_KEPT && i < SCROLLS_KEPT; i++) {
        oldest = scene->view_scrolls.items[i].tick < oldest->tick ? &scene->view_scrolls.items[i]
                                                                  : oldest;
    }
    return scene->view_scrolls.count >= SCROLLS_KEPT && oldest->tick < scene->world->tick
               ? oldest
               : ARRAY_EXTEND(&scene->view_scrolls, 1);
}

static bool remember(Scene *scene, const ViewSpec *view, Atom player, Atom id, uint32_t *place) {
    const World *world = scene->world;
    ViewScroll *row = find_row(scene, view, player, place);
    if (row && row->tick == world->tick) {
        return true; // The player owns an older one.
    }
    Camera camera = resting_camera(view, scene);
    if (!follow(&camera, scene, id, row)) {
        return true;
    }
    if (!row && !(row = new_row(scene))) {
        return false;
    }
    *row = (ViewScroll){scene->camera, (uint32_t)(view - world->document->views.items), player,
                        world->tick, camera.scroll};
    return true;
}

bool view_cameras_remember(World *world) {
    Scene *scene = world_scene(world);
    uint32_t place = 0;
    bool ok = true;
    ARRAY_EACH(view, &world->document->views) {
        ok = ok && (!view->follow || remember(scene, view, 0, view->follow, &place));
        for (uint32_t i = 0; ok && view->follows_own && i < scene->objects.count; i++) {
            Self self = scene_self(scene, i);
            Atom owner = self.object->dead ? 0 : object_owner(self);
            ok = !owner || !view_own_includes(view, self) ||
                 remember(scene, view, owner, self.object->id, &place);
        }
    }
    return ok;
}

void view_cameras_forget(World *world, Atom player) {
    for (Scene *scene = world->scenes; scene < world->scenes + world->scene_count; scene++) {
        for (uint32_t i = scene->view_scrolls.count; i--;) {
            if (scene->view_scrolls.items[i].player == player) {
                array_splice(&scene->view_scrolls.any, sizeof(ViewScroll), i, 1, 0);
            }
        }
    }
}
