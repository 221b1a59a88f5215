#include "core/sim/logic/lifecycle.h"

#include "core/model/data.h"
#include "core/sim/logic/rules.h"
#include "core/sim/tween/rates_binds.h"
#include "core/sim/tween/tween.h"
#include "core/sim/view/camera.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/tables.h"

#include <inttypes.h>
#include <stdio.h>

// Tweens wait until all objects are there, since they may name later ones.
typedef struct Waiting {
    Handle owner;
    const TweenSpec *tween;
} Waiting;

typedef struct Builder {
    World *world;
    ARRAY(Waiting) waiting;
    Handles bodies;
    const char *blamed; // Never read: object_try has validated every spec.
    Error *err;
} Builder;

enum { DATA_RUN_MAX = 64 }; // Each member that is set leaves a copy of the data in the scratch.

// Takes a whole run of `data.NAME` at once, since each version of the data is kept for a while.
static bool set_data_members(Self self, const Assignment *run, size_t count, Error *err) {
    Atoms *atoms = &self.scene->world->atoms;
    Arena *scratch = &self.scene->world->scratch;
    Value data, member;
    arena_reset(scratch);
    bool ok = data_open(atoms, self.object->data, scratch, &data);
    for (const Assignment *each = run; ok && each < run + count; each++) {
        ok = data_open(atoms, (Atom)each->value, scratch, &member) &&
             data_set_member(&data, atoms_string(atoms, each->member), member, scratch);
    }
    if (!ok) {
        return error_no_memory(err);
    }
    Atom changed = data.type == VALUE_NULL ? 0 : data_intern(atoms, &data);
    if (!changed && data.type != VALUE_NULL) {
        return error_no_memory(err);
    }
    self.object->data = changed;
    return true;
}

static bool assign(Self self, const Assignment *assignment, size_t count, Error *err) {
    const Property *property = assignment->selector.property;
    if (assignment->member) {
        return set_data_members(self, assignment, count, err);
    }
    if (assignment->op == OP_SET) {
        return property_set(property, self, assignment->value, err);
    }
    double value = operator_apply(assignment->op, property_get(property, self), assignment->value);
    return property_set_number(property, self, value, err);
}

static bool apply(Self self, const Changes *changes, bool is_strict, Error *err) {
    const Assignment *all = changes->assignments.items;
    for (size_t i = 0, count = changes->assignments.count; i < count;) {
        const Assignment *assignment = &all[i++];
        while (assignment->member && i < count && all[i].member && i % DATA_RUN_MAX) {
            i++;
        }
        Error fault;
        if (selector_applies(&assignment->selector, self) &&
            !assign(self, assignment, (size_t)(all + i - assignment), &fault) &&
            (is_strict || (fault.code != ERROR_VALUE && fault.code != ERROR_REFERENCE))) {
            *err = fault;
            return error_place(err, assignment->pointer);
        }
        if (i % DATA_RUN_MAX == 0 && !halt_check(self.scene->world->halt, err)) {
            return false;
        }
    }
    return rates_binds_replace(self, changes, err);
}

bool object_change(Self self, const Changes *changes, Error *err) {
    dirty_list_note(self);
    return apply(self, changes, false, err);
}

static bool add_part(Array *rows, const Schema *schema, uint32_t object, uint32_t *index) {
    void *row = array_extend(rows, schema->size, 1);
    if (row) {
        schema_initialise(schema, row);
        *(uint32_t *)row = object;
        *index = rows->count - 1;
    }
    return row;
}

// Makes the object itself, as the last of its scene.
static bool make_one(World *world, Scene *scene, uint32_t parent, const ObjectSpec *spec,
                     const char **key, Error *err) {
    uint32_t index = scene->objects.count;
    Self self = scene_add_object(world, scene, spec->type);
    Object *object = self.object;
    if (!object) {
        return error_no_memory(err);
    }
    object->id = spec->id;
    object->parent = parent;
    if (!scene_list_object(scene, index) ||
        (spec->has_body && !add_part(&scene->bodies.any, &BODY_SCHEMA, index, &object->body)) ||
        (spec->has_controller &&
         !add_part(&scene->controllers.any, &CONTROLLER_SCHEMA, index, &object->controller))) {
        return error_no_memory(err);
    }
    return apply(self, &spec->changes, true, err) &&
           (!spec->type->check || spec->type->check(self, key, err));
}

bool object_try(World *world, const ObjectSpec *spec, ObjectTrial *trial, Error *err) {
    bool ok = make_one(world, world->scenes, NO_INDEX, spec, &trial->key, err);
    if (ok) {
        Self self = scene_self(world->scenes, 0);
        trial->placement = object_flipped(self, object_transform(self));
        ok = !trial->tile || spec->type->check_tile(self, trial->tile, &world->atoms, err);
    }
    scene_clear(world->scenes);
    atoms_free(&world->atoms);
    return ok && world_check_memory(world, err);
}

static bool register_names(World *world, Handle handle, const ObjectSpec *spec) {
    Self self = world_self(world, handle);
    if (!self.object->id) {
        char id[24];
        snprintf(id, sizeof id, "_%" PRId64, ++world->numbered);
        self.object->id = atoms_add_string(&world->atoms, id);
    }
    bool ok = self.object->id && directory_add_id(&world->directory, self.object->id, handle);
    ARRAY_EACH(group, &spec->groups) {
        ok = ok && ARRAY_PUSH(&self.scene->memberships, (Membership){handle.object, *group}) &&
             directory_add_member(&world->directory, *group, handle);
    }
    return ok;
}

static int64_t depth_of(const Scene *scene, uint32_t object) {
    return object == NO_INDEX ? 0 : 1 + depth_of(scene, scene->objects.items[object].parent);
}

// Destroyed objects hold memory until the next tick, and rules could make and destroy without end.
static bool check_room(World *world, const Scene *scene, Error *err) {
    enum { TURNOVERS_MAX = 4 };
    const Limits *limits = world_limits(world);
    return LIMIT_CHECK(limits, objects, ++world->live_objects, err) &&
           (scene->dead_count <= TURNOVERS_MAX * limits->objects ||
            LIMIT_FAIL(err, objects,
                       "more than %d times the limit of objects are destroyed in one tick",
                       TURNOVERS_MAX));
}

static bool make_tree(Builder *builder, uint32_t scene_index, uint32_t parent,
                      const ObjectSpec *spec) {
    World *world = builder->world;
    Scene *scene = &world->scenes[scene_index];
    Handle handle = {scene_index, scene->objects.count};
    if (spec->id && world_find_id(world, spec->id).object) {
        return true; // Another scene has spawned this id since it was destroyed here.
    }
    if (!check_room(world, scene, builder->err) ||
        !LIMIT_CHECK(world_limits(world), nesting, depth_of(scene, parent), builder->err) ||
        (handle.object % 256 == 0 && !halt_check(world->halt, builder->err)) ||
        !make_one(world, scene, parent, spec, &builder->blamed, builder->err)) {
        return false;
    }
    bool ok = register_names(world, handle, spec) &&
              (!spec->has_body || ARRAY_PUSH(&builder->bodies, handle));
    ARRAY_EACH(tween, &spec->tweens) {
        ok = ok && ARRAY_PUSH(&builder->waiting, (Waiting){handle, tween});
    }
    ok = ok || error_no_memory(builder->err);
    ARRAY_EACH(child, &spec->children) {
        ok = ok && make_tree(builder, scene_index, handle.object, child);
    }
    ARRAY_EACH(map_object, &spec->map_objects) {
        ok = ok && make_tree(builder, scene_index, parent, map_object);
    }
    return ok;
}

// Starts the new objects' tweens, each as if its own scene were the current one. Bodies then begin
// wherever those tweens have put them.
static bool finish(Builder *builder, bool ok) {
    World *world = builder->world;
    uint32_t current = world->current;
    ARRAY_EACH(each, &builder->waiting) {
        world->current = each->owner.scene;
        TweenOrigin origin = {
            .owner = each->owner, .is_local = true, .is_dormant = each->owner.scene != current};
        ok = ok && tween_start(world, each->tween, &origin, builder->err);
    }
    world->current = current;
    ARRAY_EACH(body, &builder->bodies) {
        body_created(world_self(world, *body));
    }
    ARRAY_FREE(&builder->waiting);
    ARRAY_FREE(&builder->bodies);
    return ok;
}

static bool make_scene(Builder *builder, uint32_t index) {
    World *world = builder->world;
    Scene *scene = &world->scenes[index];
    scene->clock = 0;
    scene->camera = scene->objects.count;
    bool ok =
        make_one(world, scene, NO_INDEX, &scene->spec->camera, &builder->blamed, builder->err) &&
        rules_reset(world, scene, builder->err);
    ARRAY_EACH(object, &scene->spec->objects) {
        ok = ok && make_tree(builder, index, NO_INDEX, object);
    }
    ARRAY_EACH(tween, &scene->spec->tweens) {
        ok = ok && (ARRAY_PUSH(&builder->waiting, (Waiting){{index, scene->camera}, tween}) ||
                    error_no_memory(builder->err));
    }
    return ok;
}

static bool make_scenes(World *world, uint32_t first, uint32_t end, Error *err) {
    Builder builder = {.world = world, .err = err};
    bool ok = true;
    for (uint32_t i = first; ok && i < end; i++) {
        ok = make_scene(&builder, i);
    }
    ok = finish(&builder, ok);
    for (uint32_t i = first; ok && i < end; i++) {
        camera_acquire(world, &world->scenes[i]);
    }
    return ok;
}

bool scenes_build(World *world, Error *err) {
    return make_scenes(world, 0, world->scene_count, err);
}

bool scene_restart(World *world, Error *err) {
    Scene *scene = world_scene(world);
    // All that is older than the camera has been destroyed by the restart that made the camera.
    for (uint32_t i = scene->camera; i < scene->objects.count; i++) {
        object_destroy(scene_self(scene, i));
    }
    world->live_tracks -= scene->tracks.count;
    scene->tracks.count = scene->stops.count = scene->delays.count = 0;
    tweens_tidy(world, scene);
    return make_scenes(world, world->current, world->current + 1, err);
}

bool object_spawn(World *world, uint32_t scene, uint32_t parent, const ObjectSpec *spec,
                  Handle *made, Error *err) {
    Builder builder = {.world = world, .err = err};
    *made = (Handle){scene, world->scenes[scene].objects.count};
    return finish(&builder, make_tree(&builder, scene, parent, spec));
}

Atom object_taken_id(World *world, const ObjectSpec *spec) {
    Atom taken = spec->id && world_find_id(world, spec->id).object ? spec->id : 0;
    ARRAY_EACH(child, &spec->children) {
        taken = taken ? taken : object_taken_id(world, child);
    }
    return taken;
}

void object_destroy(Self self) {
    if (self.object->dead) {
        return;
    }
    self.object->dead = true;
    self.scene->dead_count++;
    dirty_list_note(self);
    self.scene->world->live_objects -= self.object->type != &CAMERA_TYPE;
    self.scene->world->revision++;
    for (uint32_t child = self.object->first_child; child != NO_INDEX;
         child = self.scene->objects.items[child].next_sibling) {
        object_destroy(scene_self(self.scene, child));
    }
}
