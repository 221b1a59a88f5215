#include "core/sim/logic/rules.h"

#include "core/model/data.h"
#include "core/sim/logic/commands.h"
#include "core/sim/logic/listeners.h"
#include "core/sim/script/script.h"
#include "core/sim/world/directory.h"

bool rules_reset(World *world, Scene *scene, Error *err) {
    uint32_t count = scene->spec->rules.count;
    if (!array_splice(&scene->rules.any, sizeof(RuleState), 0, scene->rules.count, count)) {
        return error_no_memory(err);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Rule *rule = &scene->spec->rules.items[i];
        if (rule->on == EVENT_TIMER) {
            double first = isnan(rule->after) ? rule->every : rule->after;
            scene->rules.items[i].next_tick = document_tick_at_or_after(world->document, first);
        }
    }
    return true;
}

static void note_firing(Scene *scene, uint32_t index) {
    const Rule *rule = &scene->spec->rules.items[index];
    scene->rules.items[index].spent |= rule->once;
    scene->world->last_rule = rule;
}

// What the rule's `run` writes to `data` is left for script_settle.
static bool fire(World *world, Scene *scene, uint32_t index, const Event *event, Error *err) {
    const Rule *rule = &scene->spec->rules.items[index];
    bool hold;
    if (!conditions_hold(world, rule, event, &hold)) {
        return error_no_memory(err);
    }
    if (rule->test && !script_test(world, rule->test, event, &hold, err)) {
        return false;
    }
    if (!hold) {
        return rule->conditions.count == 0 || halt_check(world->halt, err);
    }
    note_firing(scene, index);
    ARRAY_EACH(command, &rule->commands) {
        if (!LIMIT_CHECK(world_limits(world), rule_commands, ++world->work, err) ||
            !command_run(world, command, event, err)) {
            return error_place(err, rule->pointer);
        }
    }
    return !rule->run || script_run(world, rule->run, event, err);
}

// Fires a rule for each member that is still alive at its turn.
static bool fire_each(World *world, Scene *scene, uint32_t index, Event event, Handles members,
                      Error *err) {
    const Rule *rule = &scene->spec->rules.items[index];
    // Commands and conditions look at the world's copy of `data`.
    bool settles_often = rule->commands.count || rule->conditions.count;
    if (members.count && rule->run && !rule->test && !settles_often) {
        note_firing(scene, index);
        return script_run_each(world, rule->run, &event, members, err);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < members.count && scene == world_scene(world); i++) {
        event.a = members.items[i].object;
        ok = scene->objects.items[event.a].dead || (fire(world, scene, index, &event, err) &&
                                                    (!settles_often || script_settle(world, err)));
    }
    return ok;
}

static bool fire_by_clock(World *world, Scene *scene, uint32_t index, Error *err) {
    const Rule *rule = &scene->spec->rules.items[index];
    Event event = {rule->on, world->current, .a = NO_INDEX, .b = NO_INDEX};
    if (!rule->has_each) {
        return fire(world, scene, index, &event, err) && script_settle(world, err);
    }
    Handles members = {0};
    bool ok = (world_find_here(world, rule->a, &members) || error_no_memory(err)) &&
              fire_each(world, scene, index, event, members, err);
    ARRAY_FREE(&members);
    return ok && script_settle(world, err);
}

bool rules_tick(World *world, Error *err) {
    Scene *scene = world_scene(world);
    uint32_t camera = scene->camera; // A restart makes another.
    for (uint32_t i = 0;
         i < scene->rules.count && scene == world_scene(world) && camera == scene->camera; i++) {
        if (scene->spec->rules.items[i].on == EVENT_TICK && !scene->rules.items[i].spent &&
            !fire_by_clock(world, scene, i, err)) {
            return false;
        }
    }
    return true;
}

static bool passes_object(World *world, const Event *event, Target filter, uint32_t object) {
    if (object == NO_INDEX) {
        return filter.count == 0;
    }
    Self self = world_self(world, (Handle){event->scene, object});
    return (!self.object->dead || event->type == EVENT_DESTROY) &&
           (filter.count == 0 || target_includes(filter, self));
}

// A list of targets may be long, so the one that is `known` to pass is not searched again.
static bool passes_filters(World *world, const Rule *rule, const Event *event, Filter known) {
    return (!rule->name || rule->name == event->name) &&
           (!rule->player || rule->player == event->player) &&
           (isnan(rule->x) || rule->x == event->x) && (isnan(rule->y) || rule->y == event->y) &&
           passes_object(world, event, known == FILTER_A ? (Target){0} : rule->a, event->a) &&
           passes_object(world, event, known == FILTER_B ? (Target){0} : rule->b, event->b);
}

// Two objects with the same members in another order are equal, though their atoms differ.
static bool passes_data(World *world, const Rule *rule, const Event *event, bool *passes) {
    Value wanted, given;
    *passes = !rule->data || rule->data == event->data;
    if (*passes) {
        return true;
    }
    arena_reset(&world->scratch);
    if (!data_open(&world->atoms, rule->data, &world->scratch, &wanted) ||
        !data_open(&world->atoms, event->data, &world->scratch, &given)) {
        return false;
    }
    *passes = value_equal(&wanted, &given);
    return true;
}

static bool hear_one(World *world, Event event, Error *err) {
    Scene *scene = world_scene(world);
    if (!listeners_find(world, &event)) {
        return error_no_memory(err);
    }
    // A rule that leaves the scene is the last of it to hear anything.
    for (uint32_t i = 0; i < world->listeners.count && scene == world_scene(world); i++) {
        const RuleListener *listener = &world->listeners.items[i];
        const Rule *rule = &scene->spec->rules.items[listener->rule];
        bool passes = false;
        if (!scene->rules.items[listener->rule].spent &&
            passes_filters(world, rule, &event, listener->filter) &&
            !passes_data(world, rule, &event, &passes)) {
            return error_no_memory(err);
        }
        if (passes &&
            !(fire(world, scene, listener->rule, &event, err) && script_settle(world, err))) {
            return false;
        }
    }
    return true;
}

static bool hear_generation(World *world, Error *err) {
    for (uint32_t end = world->events.count; world->heard < end; world->heard++) {
        if (!hear_one(world, world->events.items[world->heard], err) ||
            (world->heard % 64 == 63 && !halt_check(world->halt, err))) {
            return false;
        }
    }
    return true;
}

bool rules_hear(World *world, Error *err) {
    for (int64_t generation = 1; world->heard < world->events.count; generation++) {
        int64_t work = world->work;
        if (!hear_generation(world, err)) {
            return false;
        }
        if (world->work > work &&
            !LIMIT_CHECK(world_limits(world), rule_generations, generation, err)) {
            error_prefix(err, "rules keep setting each other off: ");
            return error_place(err, world->last_rule->pointer);
        }
    }
    return true;
}

// The first tick after `clock` that is at or after a multiple of `every`.
static int64_t next_due(const Document *document, double every, int64_t clock) {
    double beats = floor(document_time(document, clock) / every);
    for (int ahead = 0; ahead < 3; ahead++) {
        int64_t tick = document_tick_at_or_after(document, (beats + ahead) * every);
        if (tick > clock && every * document->tick_rate > 1000) {
            return tick;
        }
    }
    return clock + 1;
}

static bool fire_timers(World *world, Scene *scene, Error *err) {
    for (uint32_t i = 0; i < scene->rules.count && scene == world_scene(world); i++) {
        const Rule *rule = &scene->spec->rules.items[i];
        RuleState *state = &scene->rules.items[i];
        if (rule->on != EVENT_TIMER || state->spent || state->next_tick > scene->clock) {
            continue;
        }
        if (isnan(rule->every)) {
            state->spent = true;
        } else {
            state->next_tick = next_due(world->document, rule->every, scene->clock);
        }
        if (!fire_by_clock(world, scene, i, err)) {
            return false;
        }
    }
    return true;
}

bool rules_step(World *world, Error *err) {
    Scene *scene = world_scene(world);
    return hear_generation(world, err) && fire_timers(world, scene, err) &&
           (!scene->delays.count || script_delays_step(world, scene, err)) &&
           rules_hear(world, err);
}

int64_t rules_next_timer(const Scene *scene) {
    int64_t next = script_next_delay(scene);
    for (uint32_t i = 0; i < scene->rules.count; i++) {
        const RuleState *state = &scene->rules.items[i];
        if (scene->spec->rules.items[i].on == EVENT_TIMER && !state->spent &&
            state->next_tick < next) {
            next = state->next_tick;
        }
    }
    return next;
}
