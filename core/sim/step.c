// The order of a tick, and the leap over ticks in which nothing happens. This is the only file that
// knows every part of the simulation. The steps are numbered as in docs/document.md.
#include "core/sim/step.h"

#include "core/base/invariants.h"
#include "core/sim/bodies/bodies.h"
#include "core/sim/logic/commands.h"
#include "core/sim/logic/input.h"
#include "core/sim/logic/lifecycle.h"
#include "core/sim/logic/rules.h"
#include "core/sim/script/script.h"
#include "core/sim/tween/rates_binds.h"
#include "core/sim/tween/tween.h"
#include "core/sim/view/camera.h"
#include "core/sim/view/camera_effects.h"
#include "core/sim/view/view_camera.h"
#include "core/sim/world/check.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/tables.h"

// What the `tick` rules have destroyed stays in the tables until the next tick, and must not move.
static bool still_the_dead(World *world, Scene *scene, Error *err) {
    for (uint32_t i = 0; scene->dead_count && i < scene->objects.count; i++) {
        Self self = scene_self(scene, i);
        if (self.object->dead && self.object->body != NO_INDEX) {
            self_body(self)->body.enable = false;
        }
        if (self.object->dead && scene->tracks.count && !tweens_stop_object(self)) {
            return error_no_memory(err);
        }
    }
    tweens_drop_stopped(world);
    return true;
}

// Steps 1 to 4: everything that moves.
static bool move_scene(World *world, Scene *scene, Error *err) {
    scene->clock++;
    if (!bodies_begin(world, scene, err) || !binds_step(world, scene, err)) {
        return false;
    }
    controllers_steer(world, scene);
    if (scene->spec->has_tick_rules) {
        uint32_t camera = scene->camera;
        bodies_suspend(world, scene);
        if (!rules_tick(world, err)) {
            return false;
        }
        if (scene != world_scene(world) || camera != scene->camera) {
            return true; // A rule has left the scene, or restarted it.
        }
        if (!still_the_dead(world, scene, err) || !bodies_resume(world, scene, err)) {
            return false;
        }
    }
    dirty_list_reset(world); // From here to the rules, objects change without a note.
    if (!rates_step(world, scene, err) || !tweens_step(world, scene, err) ||
        !bodies_step(world, scene, err)) {
        return false;
    }
    controllers_animate(scene);
    ARRAY_EACH(index, &scene->steppers) {
        Self self = scene_self(scene, *index);
        if (!self.object->dead && !self.object->type->step(self, err)) {
            return false;
        }
    }
    camera_step(world, scene);
    return true;
}

static const Command *next_command(const World *world) {
    const Document *document = world->document;
    return world->next_command < document->timeline.count
               ? &document->timeline.items[world->next_command]
               : NULL;
}

// Follows the rules, in step 5 and after each command.
static bool evaluate_binds(World *world, bool ok, Error *err) {
    if (world->document->program) {
        ok = ok && script_binds_step(world, err);
        script_end(world);
    }
    return ok;
}

// Ends a step or a command, whether or not that has succeeded.
static bool clean_up(World *world, bool ok, Error *err) {
    world->halt = NULL;
    // No cache outlasts a step, so the work that queries count is the same in a restored world.
    dirty_list_reset(world);
    if (ok && world->before_restart && !camera_shows_earlier_run(world_scene(world))) {
        world_drop_held(world);
    }
    if (!ok || !world_check_memory(world, err) || !world_collect_atoms(world, err)) {
        return false;
    }
    CHECK_INVARIANTS(world_check(world));
    return true;
}

bool world_command(World *world, const Command *command, const Halt *halt, Error *err) {
    world->halt = halt;
    // Each command has an allowance of its own, so that a restored world agrees with the original.
    world->work = world->quiet_until = 0;
    dirty_list_reset(world);
    bool ok = command_run(world, command, NULL, err) && rules_hear(world, err);
    return clean_up(world, evaluate_binds(world, ok, err), err);
}

// Steps 5 and 6: the rules, then the timeline. `ok` is whether the tick has succeeded so far.
static bool conclude(World *world, bool ok, bool is_paused, Error *err) {
    const Halt *halt = world->halt;
    ok = evaluate_binds(world, ok && (is_paused || rules_step(world, err)), err);
    for (const Command *due; ok && (due = next_command(world)) && due->tick <= world->tick;) {
        world->next_command++;
        ok = world_command(world, due, halt, err);
    }
    return clean_up(world, ok, err);
}

World *world_create(const Document *document, const Halt *halt, Error *err) {
    return world_create_seeded(document, document->seed, halt, err);
}

World *world_create_seeded(const Document *document, uint64_t seed, const Halt *halt, Error *err) {
    World *world = world_create_empty(document, document->scenes.count, err);
    if (!world) {
        return NULL;
    }
    world->halt = halt;
    world->current = document->start;
    world->seed = seed;
    Event enter = {.type = EVENT_SCENE_ENTER, .name = world_scene(world)->spec->name};
    Array data = {document->data.items, document->data.count, document->data.count};
    bool ok = (array_assign(&world->data.any, &data, sizeof(DataMember)) || error_no_memory(err)) &&
              world_raise(world, enter, err) && scenes_build(world, err);
    world->atoms_kept = atoms_weight(&world->atoms);
    if (!conclude(world, ok, false, err)) {
        world_destroy(world);
        return NULL;
    }
    return world;
}

bool world_step(World *world, const Halt *halt, Error *err) {
    if (world->document->has_view_cameras && !view_cameras_remember(world)) {
        return error_no_memory(err);
    }
    world->halt = halt;
    world->tick++;
    world->work = world->heard = world->events.count = 0;
    tweens_drop_stopped(world);
    bool is_paused = world->paused;
    bool ok = world_sweep(world, err) && (is_paused || move_scene(world, world_scene(world), err));
    input_consume(world);
    return conclude(world, ok, is_paused, err);
}

static int64_t sooner(int64_t a, int64_t b) {
    return a < b ? a : b;
}

// How many of the coming ticks are functions of the scene's clock alone, and raise no event.
static int64_t quiet_ticks(World *world, Scene *scene) {
    if (scene->bodies.count || scene->dead_count || scene->spec->has_tick_rules ||
        !rates_binds_are_steady(scene) || !camera_is_steady(scene)) {
        return 0;
    }
    int64_t next = sooner(rules_next_timer(scene), tweens_next_event(world, scene));
    for (uint32_t i = 0; i < scene->steppers.count && next > scene->clock + 2; i++) {
        Self self = scene_self(scene, scene->steppers.items[i]);
        const ObjectType *type = self.object->type;
        next = sooner(next, type->next_event ? type->next_event(self) : 0);
    }
    return next - scene->clock - 1;
}

bool world_step_toward(World *world, int64_t tick, const Halt *halt, Error *err) {
    const Command *due = next_command(world);
    Scene *scene = world_scene(world);
    int64_t ticks = sooner(tick, due ? due->tick - 1 : tick) - world->tick;
    if (scene->expressions.count) {
        ticks = 1; // An expression may read the tick, and its own property, even in a pause.
    }
    if (world->document->has_view_cameras) {
        ticks = 1; // Such a camera moves on from where it was in the tick before.
    }
    if (ticks > 1 && !world->paused) {
        if (world->quiet_until <= world->tick) {
            world->quiet_until = world->tick + quiet_ticks(world, scene);
        }
        ticks = sooner(ticks, world->quiet_until - world->tick);
    }
    if (ticks > 1) {
        world->tick += ticks - 1;
        scene->clock += world->paused ? 0 : ticks - 1;
    }
    return world_step(world, halt, err);
}

bool world_seek(World *world, int64_t tick, const Halt *halt, Error *err) {
    while (world->tick < tick) {
        if (!halt_check(halt, err) || !world_step_toward(world, tick, halt, err)) {
            return false;
        }
    }
    return true;
}
