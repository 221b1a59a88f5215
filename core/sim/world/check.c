#include "core/sim/world/check.h"

#include "core/base/invariants.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/tables.h"

#include <assert.h>

bool snapshot_damaged(Error *err, const char *where) {
    return error_set(err, ERROR_VALUE, "the snapshot is damaged, in %s", where);
}

// Whether the rows' leading indices are below `end`, in order, and if need be all different.
static bool are_owned_in_order(const Array *rows, size_t row_size, uint32_t end, bool one_each) {
    for (uint32_t i = 0, least = 0; i < rows->count; i++) {
        uint32_t owner = *(const uint32_t *)((const char *)rows->items + i * row_size);
        if (owner < least || owner >= end) {
            return false;
        }
        least = owner + one_each;
    }
    return true;
}

static bool is_family_sound(const Scene *scene) {
    const Object *objects = scene->objects.items;
    int64_t deepest = limit_info(offsetof(Limits, nesting))->highest;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &objects[i];
        int64_t depth = 0;
        for (uint32_t at = i, parent; (parent = objects[at].parent) != NO_INDEX; at = parent) {
            if (parent >= at || !objects[parent].type->has_children ||
                (objects[parent].dead && !object->dead) || ++depth > deepest) {
                return false;
            }
        }
        bool is_camera = object->type == &CAMERA_TYPE;
        if (i == scene->camera ? !is_camera || object->dead || object->parent != NO_INDEX
                               : (is_camera || i < scene->camera) && !object->dead) {
            return false;
        }
    }
    return true;
}

static bool are_tables_sound(const Scene *scene) {
    uint32_t end = scene->objects.count;
    for (uint32_t i = 0; i < scene->tracks.count; i++) {
        const Track *track = &scene->tracks.items[i];
        if (track->object >= end || track->tween >= scene->tweens.count ||
            track->link == NO_INDEX || scene->tweens.items[track->tween].link == NO_INDEX ||
            (i > 0 && (track->tween != track[-1].tween ? track->tween < track[-1].tween
                                                       : track->link < track[-1].link))) {
            return false;
        }
    }
    ARRAY_EACH(row, &scene->delay_objects) {
        if (row->object >= end) {
            return false;
        }
    }
    ARRAY_EACH(contact, &scene->contacts) {
        if (contact->a >= end) {
            return false;
        }
    }
    ARRAY_EACH(effects, &scene->effects) {
        if (effects->object >= end) {
            return false;
        }
    }
    return scene->rules.count == scene->spec->rules.count &&
           are_owned_in_order(&scene->memberships.any, sizeof(Membership), end, false) &&
           are_owned_in_order(&scene->bodies.any, sizeof(BodyState), end, true) &&
           are_owned_in_order(&scene->controllers.any, sizeof(Controller), end, true) &&
           are_owned_in_order(&scene->expressions.any, sizeof(BoundRow), end, false) &&
           are_owned_in_order(&scene->rates.any, sizeof(Rate), end, false) &&
           are_owned_in_order(&scene->binds.any, sizeof(Bind), end, false);
}

static bool can_move(Scene *scene, uint32_t object, const Property *row, bool takes_color) {
    return row && !row->parts[0] && !(row->flags & (PROPERTY_READ_ONLY | PROPERTY_FIXED)) &&
           (row->kind->mixing == MIX_NUMBER || (takes_color && row->kind->mixing == MIX_COLOR)) &&
           property_applies(row, scene_self(scene, object));
}

static bool are_parts_sound(Scene *scene) {
    bool ok = true;
    ARRAY_EACH(track, &scene->tracks) {
        ok &= !track->property || can_move(scene, track->object, track->property, true);
    }
    ARRAY_EACH(rate, &scene->rates) {
        ok &= can_move(scene, rate->object, rate->property, false);
    }
    ARRAY_EACH(bind, &scene->binds) {
        ok &= can_move(scene, bind->object, bind->property, false);
    }
    for (uint32_t i = 0; i < scene->effects.count; i++) { // No object has two rows.
        ok &= scene->objects.items[scene->effects.items[i].object].effects == i;
    }
    const Document *document = scene->world->document;
    ARRAY_EACH(bound, &scene->expressions) {
        const Property *row = bound->property;
        ok &= row && !(row->flags & (PROPERTY_READ_ONLY | PROPERTY_FIXED)) &&
              property_applies(row, scene_self(scene, bound->object)) &&
              document_named(document, bound->code)->chunk;
    }
    ok &= document->program || !scene->delays.count;
    ARRAY_EACH(object, &scene->objects) {
        ok &= object->controller == NO_INDEX || object->body != NO_INDEX;
    }
    return ok;
}

static bool settle_scene(World *world, Scene *scene, Error *err) {
    if (!is_family_sound(scene) || !are_tables_sound(scene)) {
        return snapshot_damaged(err, "a scene's tables");
    }
    world->live_tweens += scene->tweens.count;
    world->live_tracks += scene->tracks.count;
    if (!scene_relist(world, scene)) {
        return error_no_memory(err);
    }
    world->live_objects += scene->objects.count - scene->dead_count - 1;
    ARRAY_EACH(object, &scene->objects) {
        const char *key;
        if (object->type->check && !object->type->check((Self){scene, object}, &key, err)) {
            return error_prefix(err, "the snapshot is damaged: ");
        }
    }
    return are_parts_sound(scene) || snapshot_damaged(err, "a scene's properties");
}

static bool are_world_tables_sound(const World *world) {
    ARRAY_EACH(event, &world->events) {
        if (event->scene >= world->scene_count) {
            return false;
        }
        uint32_t end = world->scenes[event->scene].objects.count;
        if ((event->a != NO_INDEX && event->a >= end) ||
            (event->b != NO_INDEX && event->b >= end)) {
            return false;
        }
    }
    return are_owned_in_order(&world->keys.any, sizeof(Key), world->players.count, false) &&
           are_owned_in_order(&world->axes.any, sizeof(PlayerAxis), world->players.count, false);
}

bool snapshot_settle(World *world, Error *err) {
    const Document *document = world->document;
    if (!are_world_tables_sound(world)) {
        return snapshot_damaged(err, "the events or keys");
    }
    for (uint32_t i = 0; i < world->scene_count; i++) {
        if (!settle_scene(world, &world->scenes[i], err)) {
            return false;
        }
    }
    while (world->next_command < document->timeline.count &&
           document->timeline.items[world->next_command].tick <= world->tick) {
        world->next_command++;
    }
    world->heard = world->events.count;
    world->atoms_kept = atoms_weight(&world->atoms);
    CHECK_INVARIANTS(world_check(world));
    return directory_rebuild(world) || error_no_memory(err);
}

// Whether the members that scene_relist derives agree with the tables. Only an assert calls this.
__attribute__((unused)) static bool is_derived_rightly(const Scene *scene) {
    uint32_t dead = 0, bodies = 0, controllers = 0, steppers = 0, tracks = 0;
    bool ok = true;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        dead += object->dead;
        ok &= object->body == NO_INDEX || object->body == bodies++;
        ok &= object->controller == NO_INDEX || object->controller == controllers++;
        ok &= !object->type->step ||
              (steppers < scene->steppers.count && scene->steppers.items[steppers++] == i);
    }
    ARRAY_EACH(tween, &scene->tweens) {
        ok &= tween->first == tracks && tween->first <= tween->from && tween->from <= tween->to &&
              tween->to <= tween->last;
        tracks = tween->last;
    }
    return ok && dead == scene->dead_count && bodies == scene->bodies.count &&
           controllers == scene->controllers.count && tracks == scene->tracks.count;
}

void world_check(const World *world) {
    __attribute__((unused)) int64_t objects = 0, tweens = 0, tracks = 0;
    assert(world->current < world->scene_count && are_world_tables_sound(world));
    for (Scene *scene = world->scenes; scene < world->scenes + world->scene_count; scene++) {
        assert(is_family_sound(scene) && are_tables_sound(scene));
        assert(are_parts_sound(scene) && is_derived_rightly(scene));
        objects += scene->objects.count - scene->dead_count - 1; // The camera does not count.
        tweens += scene->tweens.count;
        tracks += scene->tracks.count;
    }
    assert(objects == world->live_objects && tweens == world->live_tweens &&
           tracks == world->live_tracks);
}
