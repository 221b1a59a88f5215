#include "api/state/state.h"

#include "api/json/write.h"
#include "api/state/members.h"
#include "api/state/plan.h"
#include "core/base/memory.h"
#include "core/base/text/suggest.h"
#include "core/model/data.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/event_show.h"
#include "core/sim/world/players.h"
#include "core/sim/world/world_data.h"

#include <inttypes.h>

typedef struct KeptEvent {
    int64_t tick;
    uint32_t index; // Among the events of its tick.
    size_t start;   // In the text.
} KeptEvent;

typedef struct TypePlan {
    const ObjectType *type;
    const char *variant;
    Plan plan;
} TypePlan;

struct StateWriter {
    StateFilter filter;
    bool shows_type;
    Target objects; // The filter's, in the world at hand.
    ARRAY(TypePlan) plans;
    Handles found;
    Arena arena, scratch;

    int64_t had_tick; // It has had the first `had_count` events of this tick.
    uint32_t had_count;
    Buffer events; // As JSON, each after a comma.
    ARRAY(KeptEvent) kept;
};

static const char *const *copy_names(Arena *arena, const char *const *names, size_t count) {
    const char **copy = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; copy && i < count; i++) {
        if (!(copy[i] = arena_string(arena, names[i], strlen(names[i])))) {
            return NULL;
        }
    }
    return copy;
}

static bool check_field(const Engine *engine, const char *field, Error *err) {
    Suggestion suggestion = {.wrong = field};
    // The second pass is for a hint, and only a mistake gets that far.
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < engine->type_count; i++) {
            const Property *tables[TYPE_TABLES_MAX];
            for (size_t k = 0, count = type_tables(engine->types[i], tables); k < count; k++) {
                for (const Property *row = tables[k]; row->name; row++) {
                    if (pass == 0 && plan_field_means(engine->types[i], field, row)) {
                        return true;
                    }
                    if (pass == 1 && plan_field_means(engine->types[i], row->name, row)) {
                        suggestion_offer(&suggestion, row->name);
                    }
                }
            }
        }
    }
    Value name = value_string(field);
    return error_set(err, ERROR_PARAMETER, "fields: state has no %s%s", value_show(&name).text,
                     suggestion_hint(&suggestion, "\"", "\"").text);
}

StateWriter *state_writer_create(const Engine *engine, const StateFilter *filter, Error *err) {
    bool shows_type = filter->field_count == 0;
    for (size_t i = 0; i < filter->field_count; i++) {
        if (strcmp(filter->fields[i], "type") == 0) {
            shows_type = true;
        } else if (!check_field(engine, filter->fields[i], err)) {
            return NULL;
        }
    }
    StateWriter *writer = MEM_NEW(StateWriter);
    if (writer) {
        *writer = (StateWriter){.filter = *filter, .shows_type = shows_type, .had_tick = -1};
        writer->filter.objects = copy_names(&writer->arena, filter->objects, filter->object_count);
        writer->filter.fields = copy_names(&writer->arena, filter->fields, filter->field_count);
        writer->filter.player =
            filter->player ? arena_string(&writer->arena, filter->player, strlen(filter->player))
                           : NULL;
        writer->objects = (Target){ARENA_NEW(&writer->arena, Atom, filter->object_count),
                                   (uint32_t)filter->object_count};
    }
    if (!writer || !writer->filter.objects || !writer->filter.fields || !writer->objects.items ||
        (filter->player && !writer->filter.player)) {
        state_writer_destroy(writer);
        error_no_memory(err);
        return NULL;
    }
    return writer;
}

void state_writer_destroy(StateWriter *writer) {
    if (writer) {
        ARRAY_FREE(&writer->plans);
        ARRAY_FREE(&writer->found);
        ARRAY_FREE(&writer->kept);
        arena_free(&writer->arena);
        arena_free(&writer->scratch);
        buffer_free(&writer->events);
        mem_free(writer);
    }
}

// Atoms are looked up anew each time: a world renumbers them, and a spawn may add one.
static void find_names(StateWriter *writer, const World *world) {
    for (uint32_t i = 0; i < writer->objects.count; i++) {
        writer->objects.items[i] = atoms_find_string(&world->atoms, writer->filter.objects[i]);
    }
}

static void write_atom(Buffer *out, const World *world, const char *key, Atom atom) {
    if (atom) {
        json_member_string(out, key, atoms_string(&world->atoms, atom));
    }
}

static bool shows_player(const StateWriter *writer, const World *world, Atom name) {
    const StateFilter *filter = &writer->filter;
    return !filter->hides_players ||
           (filter->player && strcmp(filter->player, atoms_string(&world->atoms, name)) == 0);
}

static bool is_withheld(StateWriter *writer, const World *world, const Event *event) {
    if (!writer->filter.is_signed || !event->to) {
        return writer->filter.is_signed && event->type == EVENT_LOG;
    }
    Value to = {0};
    arena_reset(&writer->scratch);
    writer->events.failed |= !data_open(&world->atoms, event->to, &writer->scratch, &to);
    for (uint32_t i = 0; !writer->events.failed && writer->filter.player && i < to.count; i++) {
        if (value_is(&to.items[i], VALUE_STRING) &&
            strcmp(to.items[i].string, writer->filter.player) == 0) {
            return false;
        }
    }
    return true;
}

static bool is_of_interest(StateWriter *writer, World *world, const Event *event) {
    if (is_withheld(writer, world, event)) {
        return false;
    }
    bool is_input = EVENT_INFO[event->type].has_player && event->type != EVENT_JOIN &&
                    event->type != EVENT_LEAVE;
    if (is_input && !shows_player(writer, world, event->player)) {
        return false;
    }
    const uint32_t objects[] = {event->a, event->b};
    bool is_about_any = false;
    for (size_t i = 0; writer->objects.count && i < COUNT_OF(objects); i++) {
        is_about_any |= objects[i] != NO_INDEX;
        if (objects[i] != NO_INDEX &&
            target_includes(writer->objects,
                            world_self(world, (Handle){event->scene, objects[i]}))) {
            return true;
        }
    }
    return !is_about_any;
}

static void write_event(StateWriter *writer, World *world, const Event *event) {
    Member members[EVENT_MEMBERS_MAX];
    Value shown;
    arena_reset(&writer->scratch);
    if (event_show(world, event, members, &writer->scratch, &shown)) {
        json_write_comma(&writer->events);
        json_write_value(&writer->events, &shown);
    } else {
        writer->events.failed = true;
    }
}

void state_writer_collect(StateWriter *writer, World *world) {
    uint32_t first = writer->had_tick == world->tick ? writer->had_count : 0;
    if (first < world->events.count) {
        find_names(writer, world);
    }
    for (uint32_t i = first; i < world->events.count; i++) {
        if (is_of_interest(writer, world, &world->events.items[i])) {
            writer->events.failed |=
                !ARRAY_PUSH(&writer->kept, (KeptEvent){world->tick, i, writer->events.size});
            write_event(writer, world, &world->events.items[i]);
        }
    }
    state_writer_skip(writer, world);
}

void state_writer_skip(StateWriter *writer, const World *world) {
    writer->had_tick = world->tick;
    writer->had_count = world->events.count;
}

void state_writer_rewind(StateWriter *writer, int64_t tick, uint32_t event_count) {
    for (; writer->kept.count; writer->kept.count--) {
        const KeptEvent *last = &writer->kept.items[writer->kept.count - 1];
        if (last->tick < tick || (last->tick == tick && last->index < event_count)) {
            break;
        }
        writer->events.size = last->start;
    }
    writer->had_tick = tick;
    writer->had_count = event_count;
}

size_t state_writer_backlog(const StateWriter *writer) {
    return writer->events.size;
}

uint32_t state_event_count(const World *world) {
    return world->events.count;
}

static const Plan *plan_for(StateWriter *writer, Self self) {
    const ObjectType *type = self.object->type;
    const char *variant = controller_variant(self);
    ARRAY_EACH(each, &writer->plans) {
        if (each->type == type && each->variant == variant) {
            return &each->plan;
        }
    }
    TypePlan made = {.type = type, .variant = variant};
    bool ok = plan_make(type, variant, type == &CAMERA_TYPE ? &(StateFilter){0} : &writer->filter,
                        &writer->arena, &made.plan) &&
              ARRAY_PUSH(&writer->plans, made);
    return ok ? &writer->plans.items[writer->plans.count - 1].plan : NULL;
}

static void write_properties(StateWriter *writer, Self self, Buffer *out) {
    const Plan *plan = plan_for(writer, self);
    if (!plan) {
        out->failed = true;
        return;
    }
    arena_reset(&writer->scratch);
    bool applies = true;
    ARRAY_EACH(step, plan) {
        const Property *row = step->property;
        if (step->is_first && (applies = property_applies(row, self))) {
            json_write_comma(out);
        }
        if (!applies) {
            continue;
        }
        buffer_add(out, step->text, step->size);
        Value value;
        if (row && property_show(row, self, &writer->scratch, &value) &&
            (!step->is_partial ||
             members_keep(&value, row->name, &writer->filter, &writer->scratch))) {
            json_write_value(out, &value);
        } else if (row) {
            out->failed = true;
        }
    }
    json_end_object(out);
}

static void write_objects(StateWriter *writer, World *world, Buffer *out) {
    Scene *scene = world_scene(world);
    writer->found.count = 0;
    find_names(writer, world);
    out->failed |= !world_find(world, writer->objects, NULL, &writer->found);
    uint32_t mark = world->mark;
    json_member_object(out, "objects");
    ARRAY_EACH(object, &scene->objects) {
        if (object->id && !object->dead && (writer->objects.count == 0 || object->mark == mark)) {
            json_member_object(out, atoms_string(&world->atoms, object->id));
            if (writer->shows_type) {
                json_member_string(out, "type", object->type->name);
            }
            write_properties(writer, (Self){scene, object}, out);
        }
    }
    json_end_object(out);
}

static void write_axes(const World *world, uint32_t player, Buffer *out) {
    PlayerAxes axes = player_axes(world, player);
    if (axes.count) {
        json_member_object(out, "axes");
        ARRAY_EACH(axis, &axes) {
            json_member_number(out, atoms_string(&world->atoms, axis->name), axis->value);
        }
        json_end_object(out);
    }
}

static void write_players(const StateWriter *writer, const World *world, Buffer *out) {
    const Key *keys = world->keys.items;
    json_member_object(out, "players");
    for (uint32_t i = 0, key = 0; i < world->players.count; i++) {
        const Player *player = &world->players.items[i];
        if (!shows_player(writer, world, player->name)) {
            continue;
        }
        json_member_object(out, atoms_string(&world->atoms, player->name));
        json_member_number(out, "seq", player->seq);
        json_member_list(out, "keys");
        for (; key < world->keys.count && keys[key].player <= i; key++) {
            if (keys[key].player == i && keys[key].down) {
                json_item_string(out, atoms_string(&world->atoms, keys[key].name));
            }
        }
        json_end_list(out);
        write_axes(world, i, out);
        if (player->has_joined) {
            json_member_bool(out, "connected", player->is_connected);
        }
        if (!isnan(player->x)) {
            json_member_object(out, "pointer");
            json_member_number(out, "x", player->x);
            json_member_number(out, "y", player->y);
            json_member_bool(out, "down", player->down);
            if (!isnan(player->world_x)) {
                json_member_number(out, "worldX", player->world_x);
                json_member_number(out, "worldY", player->world_y);
            }
            json_end_object(out);
        }
        json_end_object(out);
    }
    json_end_object(out);
}

// Whether a field is that member of `data`, or may lie within it.
static bool is_named_member(const void *user, const char *key) {
    const StateFilter *filter = user;
    for (size_t i = 0; i < filter->field_count; i++) {
        const char *field = filter->fields[i];
        if (property_is_within(field, "data") &&
            (strcmp(field + strlen("data."), key) == 0 ||
             property_is_within(field + strlen("data."), key))) {
            return true;
        }
    }
    return false;
}

static void write_data(StateWriter *writer, const World *world, Buffer *out) {
    const StateFilter *filter = &writer->filter;
    bool is_whole = filter->field_count == 0, is_partial = false;
    for (size_t i = 0; i < filter->field_count; i++) {
        is_whole |= strcmp(filter->fields[i], "data") == 0;
        is_partial |= property_is_within(filter->fields[i], "data");
    }
    if (!(is_whole || is_partial) || !(world->document->has_data || world->data.count)) {
        return;
    }
    Value data;
    arena_reset(&writer->scratch);
    if (world_data_open(world, is_whole ? NULL : is_named_member, filter, &writer->scratch,
                        &data) &&
        (is_whole || members_keep(&data, "data", filter, &writer->scratch))) {
        json_member_value(out, "data", &data);
    } else {
        out->failed = true;
    }
}

static bool shows_hash(StateWriter *writer, const World *world) {
    const StateFilter *filter = &writer->filter;
    bool is_whole = !filter->object_count && !filter->field_count;
    for (uint32_t i = 0; filter->is_signed && is_whole && i < world->players.count; i++) {
        is_whole = shows_player(writer, world, world->players.items[i].name);
    }
    for (uint32_t i = 0; filter->is_signed && is_whole && i < world->events.count; i++) {
        is_whole = !is_withheld(writer, world, &world->events.items[i]);
    }
    return is_whole || !filter->is_signed;
}

void state_write_members(StateWriter *writer, World *world, Buffer *out) {
    Scene *scene = world_scene(world);
    state_writer_collect(writer, world);
    json_member_number(out, "tick", (double)world->tick);
    json_member_number(out, "time", document_time(world->document, world->tick));
    write_atom(out, world, "scene", scene->spec->name);
    json_member_bool(out, "paused", world->paused);
    if (shows_hash(writer, world)) {
        json_member_format(out, "hash", "%016" PRIx64, world_hash(world));
    }
    json_member_object(out, "camera");
    write_properties(writer, scene_self(scene, scene->camera), out);
    write_data(writer, world, out);
    write_objects(writer, world, out);
    write_players(writer, world, out);

    json_member_list(out, "events");
    json_write_members(out, &writer->events);
    json_end_list(out);
    out->failed |= !world_check_memory(world, &(Error){0});
    buffer_clear(&writer->events);
    writer->kept.count = 0;
}

void state_write(StateWriter *writer, World *world, Buffer *out) {
    json_begin_object(out);
    state_write_members(writer, world, out);
    json_end_object(out);
}
