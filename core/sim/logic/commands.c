#include "core/sim/logic/commands.h"

#include "core/model/data.h"
#include "core/sim/logic/input.h"
#include "core/sim/logic/lifecycle.h"
#include "core/sim/script/script.h"
#include "core/sim/tween/tween.h"
#include "core/sim/view/camera.h"
#include "core/sim/view/camera_effects.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/world_data.h"

enum { TARGETS_PER_COMMAND = 64 }; // So many count as one more against the limit on rules.

typedef struct Call {
    World *world;
    const Command *command;
    const Event *event;
    Handles targets;
    Error *err;
} Call;

static bool run_input(Call *call) {
    return input_apply(call->world, &call->command->input, call->err);
}

static bool run_presence(Call *call) {
    Verb verb = call->command->verb;
    return (verb == DO_JOIN    ? input_join
            : verb == DO_LEAVE ? input_leave
                               : input_disconnect)(call->world, call->command->name, call->err);
}

static bool set_one(Call *call, Self self) {
    if (!object_change(self, &call->command->changes, call->err)) {
        return false;
    }
    camera_acquire(call->world, self.scene);
    return true;
}

static bool set_world_data(Call *call) {
    enum { WRITES_PER_POLL = 8 }; // Few, since each costs the size of its member.
    const Changes *changes = &call->command->changes;
    for (uint32_t i = 0; i < changes->assignments.count; i++) {
        const Assignment *assignment = &changes->assignments.items[i];
        if (!world_data_set(call->world, assignment->member, (Atom)assignment->value)) {
            return error_no_memory(call->err);
        }
        if ((i + 1) % WRITES_PER_POLL == 0 && !halt_check(call->world->halt, call->err)) {
            return false;
        }
    }
    return true;
}

static bool run_spawn(Call *call) {
    World *world = call->world;
    Handle parent = {world->current, NO_INDEX}, made;
    if (call->command->target.count) {
        if (call->targets.count == 0 ||
            !world_self(world, call->targets.items[0]).object->type->has_children) {
            return true;
        }
        parent = call->targets.items[0];
    }
    if (object_taken_id(world, call->command->object)) {
        return true;
    }
    if (!object_spawn(world, parent.scene, parent.object, call->command->object, &made,
                      call->err)) {
        return false;
    }
    camera_acquire(world, &world->scenes[made.scene]);
    return world_raise(world, (Event){EVENT_SPAWN, made.scene, .a = made.object}, call->err);
}

static bool destroy_one(Call *call, Self self) {
    if (self.object->dead || self.object->type == &CAMERA_TYPE) {
        return true;
    }
    Handle handle = self_handle(self);
    object_destroy(self);
    return world_raise(call->world, (Event){EVENT_DESTROY, handle.scene, .a = handle.object},
                       call->err);
}

static bool play_one(Call *call, Self self) {
    if (self.object->type->play) {
        dirty_list_note(self);
        self.object->type->play(self, call->command->name);
    }
    return true;
}

static bool run_tween(Call *call) {
    return tween_start(call->world, &call->command->tween, &(TweenOrigin){.event = call->event},
                       call->err);
}

static bool run_stop_tween(Call *call) {
    bool ok = !call->command->name || tweens_stop_id(call->world, call->command->name);
    ARRAY_EACH(target, &call->targets) {
        ok = ok && tweens_stop_object(world_self(call->world, *target));
    }
    return ok || error_no_memory(call->err);
}

static bool raise_tile_change(Call *call, Self self) {
    const TileChange *change = &call->command->tile;
    Member members[2];
    Value given = {VALUE_MAP, .members = members};
    if (!isnan(change->tile)) {
        value_add(&given, "tile", value_number(change->tile));
    }
    if (!isnan(change->collision)) {
        value_add(&given, "collision", value_number(change->collision));
    }
    Handle map = self_handle(self);
    Event event = {EVENT_TILE_CHANGE,
                   map.scene,
                   map.object,
                   .name = change->layer,
                   .data = data_intern(&call->world->atoms, &given),
                   .x = change->column,
                   .y = change->row};
    return event.data ? world_raise(call->world, event, call->err) : error_no_memory(call->err);
}

static bool set_tile_of_one(Call *call, Self self) {
    const ObjectType *type = self.object->type;
    const TileChange *change = &call->command->tile;
    Error unfit;
    return !type->set_tile || !type->check_tile(self, change, &call->world->atoms, &unfit) ||
           (type->set_tile(self, change, call->err) && raise_tile_change(call, self));
}

static bool explode_one(Call *call, Self self) {
    const ObjectType *type = self.object->type;
    return !type->explode || type->explode(self, call->command->count, call->err);
}

static bool run_go_to_scene(Call *call) {
    World *world = call->world;
    const Document *document = world->document;
    const SceneSpec *spec = document_named(document, call->command->name)->scene;
    const Scene *from = world_scene(world);
    bool shows_itself =
        call->command->restart && spec == from->spec && call->command->transition.duration > 0;
    if (shows_itself && !world_hold_still(world, call->err)) {
        return false;
    }
    world->current = (uint32_t)(spec - document->scenes.items);
    world->paused = false;
    if (call->command->restart && !scene_restart(world, call->err)) {
        return false;
    }
    if (call->command->restart || from != world_scene(world)) {
        camera_begin_transition(world_scene(world), from, &call->command->transition);
    }
    return world_raise(world, (Event){.type = EVENT_SCENE_ENTER, .name = spec->name}, call->err);
}

static bool run_camera_effect(Call *call) {
    Verb verb = call->command->verb;
    (verb == DO_SHAKE   ? camera_shake
     : verb == DO_FLASH ? camera_flash
                        : camera_fade)(world_scene(call->world), &call->command->effect);
    return true;
}

static bool run_pause(Call *call) {
    Verb verb = call->command->verb;
    call->world->paused = verb == DO_TOGGLE_PAUSE ? !call->world->paused : verb == DO_PAUSE;
    return true;
}

static bool run_emit(Call *call) {
    Event event = {.type = EVENT_EMIT,
                   .name = call->command->name,
                   .data = call->command->data,
                   .to = call->command->to};
    return world_raise(call->world, event, call->err);
}

static bool run_call(Call *call) {
    return script_call(call->world, call->command->name, call->command->data, call->err);
}

// A verb acts once, or on each of its targets. One that can do both acts once if it names none.
static const struct {
    bool (*once)(Call *call);
    bool (*each)(Call *call, Self self);
} ACTIONS[VERB_COUNT] = {
    [DO_INPUT] = {.once = run_input},
    [DO_SET] = {.once = set_world_data, .each = set_one},
    [DO_SPAWN] = {.once = run_spawn},
    [DO_DESTROY] = {.each = destroy_one},
    [DO_PLAY] = {.each = play_one},
    [DO_TWEEN] = {.once = run_tween},
    [DO_STOP_TWEEN] = {.once = run_stop_tween},
    [DO_SET_TILE] = {.each = set_tile_of_one},
    [DO_EXPLODE] = {.each = explode_one},
    [DO_GO_TO_SCENE] = {.once = run_go_to_scene},
    [DO_PAUSE] = {.once = run_pause},
    [DO_RESUME] = {.once = run_pause},
    [DO_TOGGLE_PAUSE] = {.once = run_pause},
    [DO_EMIT] = {.once = run_emit},
    [DO_SHAKE] = {.once = run_camera_effect},
    [DO_FLASH] = {.once = run_camera_effect},
    [DO_FADE] = {.once = run_camera_effect},
    [DO_CALL] = {.once = run_call},
    [DO_JOIN] = {.once = run_presence},
    [DO_DISCONNECT] = {.once = run_presence},
    [DO_LEAVE] = {.once = run_presence},
};

bool command_run(World *world, const Command *command, const Event *event, Error *err) {
    Call call = {.world = world, .command = command, .event = event, .err = err};
    bool ok = world_find(world, command->target, event, &call.targets) || error_no_memory(err);
    world->work += call.targets.count / TARGETS_PER_COMMAND;
    if (ACTIONS[command->verb].once && !(ACTIONS[command->verb].each && command->target.count)) {
        ok = ok && ACTIONS[command->verb].once(&call);
    } else {
        for (uint32_t i = 0; ok && i < call.targets.count; i++) {
            ok = ACTIONS[command->verb].each(&call, world_self(world, call.targets.items[i])) &&
                 (i % 64 != 63 || halt_check(world->halt, err));
        }
    }
    ARRAY_FREE(&call.targets);
    return (ok || error_place(err, command->pointer)) && halt_check(world->halt, err);
}
