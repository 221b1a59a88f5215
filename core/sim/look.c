#include "core/sim/look.h"

#include "core/sim/script/script.h"
#include "core/sim/view/view_camera.h"
#include "core/sim/view/viewer.h"
#include "core/sim/world/directory.h"

bool sight_open(Sight *sight, const Document *document, const char *view, const char *player,
                Error *err) {
    *sight = (Sight){.view = document_view(document, view, err), .player_name = player};
    return sight->view != NULL;
}

void sight_close(Sight *sight) {
    ARRAY_FREE(&sight->verdicts);
}

static uint32_t find_own(const Sight *sight, bool takes_dead) {
    for (uint32_t i = 0; sight->player && i < sight->scene->objects.count; i++) {
        Self self = scene_self(sight->scene, i);
        if (sight_is_own(sight, self) && (takes_dead || !self.object->dead) &&
            view_own_includes(sight->view, self)) {
            return i;
        }
    }
    return NO_INDEX;
}

bool sight_begin(Sight *sight, Scene *scene, Error *err) {
    sight->scene = scene;
    sight->player =
        sight->player_name ? atoms_find_string(&scene->world->atoms, sight->player_name) : 0;
    sight->own = find_own(sight, false);
    return array_splice(&sight->verdicts.any, 1, 0, sight->verdicts.count, scene->objects.count) ||
           error_no_memory(err);
}

// The index of the living object of the sight's scene that has this id, or NO_INDEX.
static uint32_t find_id(const Sight *sight, Atom id) {
    Self self = world_find_id(sight->scene->world, id);
    return self.object && self.scene == sight->scene ? self_handle(self).object : NO_INDEX;
}

static Atom followed_by(Self self) {
    return self.object->type->followed ? self.object->type->followed(self) : 0;
}

static inline SightVerdict first_verdict(const Sight *sight, Self self) {
    return !sight->view->test || sight_is_own(sight, self) ? VERDICT_SHOWN : VERDICT_ASKED;
}

static void ask_with_containers(Sight *sight, uint32_t object) {
    for (; object != NO_INDEX && sight->verdicts.items[object] == VERDICT_NONE;
         object = sight->scene->objects.items[object].parent) {
        sight->verdicts.items[object] = first_verdict(sight, scene_self(sight->scene, object));
    }
}

void sight_ask(Sight *sight, uint32_t object) {
    if (object != NO_INDEX) {
        ask_with_containers(sight, object);
        ask_with_containers(sight, find_id(sight, followed_by(scene_self(sight->scene, object))));
    }
}

// A container comes before its children.
static void hide_children(Sight *sight) {
    const Object *objects = sight->scene->objects.items;
    uint8_t *verdicts = sight->verdicts.items;
    for (uint32_t i = 0; i < sight->verdicts.count; i++) {
        if (verdicts[i] != VERDICT_SHOWN || objects[i].parent == NO_INDEX ||
            verdicts[objects[i].parent] == VERDICT_SHOWN) {
            continue;
        }
        if (!sight_is_own(sight, scene_self(sight->scene, i))) {
            verdicts[i] = VERDICT_HIDDEN;
            continue;
        }
        for (uint32_t at = objects[i].parent; at != NO_INDEX && verdicts[at] == VERDICT_HIDDEN;
             at = objects[at].parent) {
            verdicts[at] = VERDICT_HOLDER;
        }
    }
}

// One whose leader has gone is hidden too: the leader may have been, and it shows where that was.
static void hide_followers(Sight *sight) {
    uint8_t *verdicts = sight->verdicts.items;
    ARRAY_EACH(index, &sight->scene->item_owners) {
        Self self = scene_self(sight->scene, *index);
        Atom id = followed_by(self);
        uint32_t leader = find_id(sight, id);
        if (id && !sight_is_own(sight, self) &&
            (leader == NO_INDEX || verdicts[leader] != VERDICT_SHOWN)) {
            verdicts[*index] = VERDICT_HIDDEN;
        }
    }
}

// What was destroyed along with the player's own object is judged with that as `own`.
static bool judge_with_the_dead(Sight *sight, uint32_t late_own, Error *err) {
    const Object *objects = sight->scene->objects.items;
    uint8_t *verdicts = sight->verdicts.items;
    enum { PUT_OFF = VERDICT_SHOWN + 1 };
    for (uint32_t i = 0; i < sight->verdicts.count; i++) {
        verdicts[i] = verdicts[i] == VERDICT_ASKED && !objects[i].dead ? PUT_OFF : verdicts[i];
    }
    bool ok = script_judge(sight, late_own, err);
    for (uint32_t i = 0; i < sight->verdicts.count; i++) {
        verdicts[i] = verdicts[i] == PUT_OFF ? VERDICT_ASKED : verdicts[i];
    }
    return ok;
}

bool sight_judge(Sight *sight, Error *err) {
    if (!sight->view->test) {
        return true;
    }
    uint32_t late_own =
        sight->own == NO_INDEX && sight->scene->dead_count ? find_own(sight, true) : NO_INDEX;
    if ((late_own != NO_INDEX && !judge_with_the_dead(sight, late_own, err)) ||
        !script_judge(sight, sight->own, err)) {
        return false;
    }
    hide_children(sight);
    hide_followers(sight);
    return true;
}

bool sight_look(Sight *sight, Scene *scene, Error *err) {
    if (!sight_begin(sight, scene, err)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        Self self = scene_self(scene, i);
        sight->verdicts.items[i] =
            self.object->dead || i == scene->camera ? VERDICT_HIDDEN : first_verdict(sight, self);
    }
    if (!sight_judge(sight, err)) {
        return false;
    }
    view_camera_place(sight);
    return true;
}

bool sight_to_world(Sight *sight, Scene *scene, Affine *out, Error *err) {
    if (!sight_begin(sight, scene, err)) {
        return false;
    }
    sight_ask(sight, find_id(sight, view_camera_followed(sight->view, scene)));
    if (!sight_judge(sight, err)) {
        return false;
    }
    view_camera_place(sight);
    Affine to_view = camera_transform(&sight->camera, (Point){0}, scene->world->document);
    if (!affine_invert(&to_view, out)) {
        *out = AFFINE_IDENTITY; // At a zoom of 0 there is nothing to point at.
    }
    return true;
}

bool sight_draw(Sight *sight, World *world, ViewDesc desc, DrawList *list, Error *err) {
    Sight former = {.view = sight->view, .player_name = sight->player_name};
    Scene *scene = world_scene(world), *from = world_former_scene(world);
    desc.sight = sight;
    desc.former_sight = &former;
    bool ok = sight_look(sight, scene, err) && (!from || sight_look(&former, from, err)) &&
              world_draw(world, &desc, list, err);
    sight_close(&former);
    return ok;
}
