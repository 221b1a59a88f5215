// A writer, and the members of a state other than `objects` and `events`.
#include "api/state/members.h"
#include "api/state/writer.h"
#include "core/base/memory.h"
#include "core/base/text/suggest.h"
#include "core/sim/world/players.h"
#include "core/sim/world/world_data.h"

static const char *const *copy_names(Arena *arena, const char *const *names, size_t count) {
    const char **copy = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; copy && i < count; i++) {
        if (!(copy[i] = arena_text(arena, names[i]))) {
            return NULL;
        }
    }
    return copy;
}

bool state_check_field(const Engine *engine, const char *field, Error *err) {
    Suggestion suggestion = {.wrong = field};
    for (int i = 0; i < EXTRA_COUNT; i++) {
        if (strcmp(field, EXTRA_NAMES[i]) == 0) {
            return true;
        }
    }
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
    return error_set(err, ERROR_PARAMETER, "state has no %s%s", value_show_text(field).text,
                     suggestion_hint(&suggestion, "\"", "\"").text);
}

bool state_has_field(const StateFilter *filter, const char *name) {
    for (size_t i = 0; i < filter->field_count; i++) {
        if (strcmp(filter->fields[i], name) == 0) {
            return true;
        }
    }
    return false;
}

StateWriter *state_writer_create(const Engine *engine, const StateFilter *filter, Error *err) {
    for (size_t i = 0; i < filter->field_count; i++) {
        if (!state_check_field(engine, filter->fields[i], err)) {
            error_prefix(err, "fields: ");
            return NULL;
        }
    }
    StateWriter *writer = MEM_NEW(StateWriter);
    if (writer) {
        *writer = (StateWriter){.filter = *filter, .had_tick = -1};
        writer->filter.objects = copy_names(&writer->arena, filter->objects, filter->object_count);
        writer->filter.fields = copy_names(&writer->arena, filter->fields, filter->field_count);
        writer->filter.player = filter->player ? arena_text(&writer->arena, filter->player) : NULL;
        writer->filter.view = filter->view ? arena_text(&writer->arena, filter->view) : NULL;
        writer->viewing = (Viewing){.name = writer->filter.view, .player = writer->filter.player};
        writer->objects = (Target){ARENA_NEW(&writer->arena, Atom, filter->object_count),
                                   (uint32_t)filter->object_count};
    }
    if (!writer || !writer->filter.objects || !writer->filter.fields || !writer->objects.items ||
        (filter->player && !writer->filter.player) || (filter->view && !writer->filter.view)) {
        state_writer_destroy(writer);
        error_no_memory(err);
        return NULL;
    }
    return writer;
}

bool state_writer_reset(StateWriter *writer) {
    ARRAY_FREE(&writer->found);
    arena_free(&writer->scratch);
    kept_events_free(&writer->events);
    writer->had_tick = -1;
    return !writer->filter.view;
}

void state_writer_destroy(StateWriter *writer) {
    if (writer) {
        state_writer_reset(writer);
        ARRAY_FREE(&writer->plans);
        viewing_free(&writer->viewing);
        arena_free(&writer->arena);
        mem_free(writer);
    }
}

bool state_writer_explain(const StateWriter *writer, Error *err) {
    *err = writer->viewing.failure;
    return !err->code && error_no_memory(err);
}

// Atoms are looked up anew each time: a world renumbers them, and a spawn may add one.
void state_find_names(StateWriter *writer, const World *world) {
    for (uint32_t i = 0; i < writer->objects.count; i++) {
        writer->objects.items[i] = atoms_find_string(&world->atoms, writer->filter.objects[i]);
    }
}

bool state_shows_player(const StateWriter *writer, const World *world, Atom name) {
    const StateFilter *filter = &writer->filter;
    return !filter->hides_players ||
           (filter->player && strcmp(filter->player, atoms_string(&world->atoms, name)) == 0);
}

static void write_value(const StateWriter *writer, const char *key, Value value, Buffer *out) {
    if (value.type != VALUE_NULL || !writer->filter.style.omits_nulls) {
        json_write_key(out, key);
        json_write_styled(out, &value, writer->filter.style);
    }
}

// NO_VALUE is null.
static void write_number(const StateWriter *writer, const char *key, double number, Buffer *out) {
    write_value(writer, key, isfinite(number) ? value_number(number) : (Value){0}, out);
}

static void write_axes(const StateWriter *writer, const World *world, uint32_t player,
                       Buffer *out) {
    PlayerAxes axes = player_axes(world, player);
    if (axes.count) {
        json_member_object(out, "axes");
        ARRAY_EACH(axis, &axes) {
            write_number(writer, atoms_string(&world->atoms, axis->name), axis->value, out);
        }
        json_end_object(out);
    }
}

static void write_players(const StateWriter *writer, const World *world, Buffer *out) {
    const Key *keys = world->keys.items;
    json_member_object(out, "players");
    for (uint32_t i = 0, key = 0; i < world->players.count; i++) {
        const Player *player = &world->players.items[i];
        if (!state_shows_player(writer, world, player->name)) {
            continue;
        }
        json_member_object(out, atoms_string(&world->atoms, player->name));
        write_number(writer, "seq", player->seq, out);
        json_member_list(out, "keys");
        for (; key < world->keys.count && keys[key].player <= i; key++) {
            if (keys[key].player == i && keys[key].down) {
                json_item_string(out, atoms_string(&world->atoms, keys[key].name));
            }
        }
        json_end_list(out);
        write_axes(writer, world, i, out);
        if (player->has_joined) {
            json_member_bool(out, "connected", player->is_connected);
        }
        if (!isnan(player->x)) {
            json_member_object(out, "pointer");
            write_number(writer, "x", player->x, out);
            write_number(writer, "y", player->y, out);
            json_member_bool(out, "down", player->down);
            if (!isnan(player->world_x)) {
                write_number(writer, "worldX", player->world_x, out);
                write_number(writer, "worldY", player->world_y, out);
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
    const FieldList *list = filter->view ? &writer->viewing.sight.view->data : NULL;
    if (list && !list->count) {
        return;
    }
    const StateFilter *first =
        list ? &(StateFilter){.fields = list->items, .field_count = list->count} : filter;
    Value data;
    arena_reset(&writer->scratch);
    if (world_data_open(world, is_whole && !list ? NULL : is_named_member, first, &writer->scratch,
                        &data) &&
        (!list || members_keep(&data, "data", first, &writer->scratch)) &&
        (is_whole || members_keep(&data, "data", filter, &writer->scratch))) {
        write_value(writer, "data", data, out);
    } else {
        out->failed = true;
    }
}

static bool shows_hash(StateWriter *writer, const World *world) {
    const StateFilter *filter = &writer->filter;
    bool is_whole = !filter->object_count && !filter->field_count;
    for (uint32_t i = 0; filter->is_signed && is_whole && i < world->players.count; i++) {
        is_whole = state_shows_player(writer, world, world->players.items[i].name);
    }
    for (uint32_t i = 0; filter->is_signed && is_whole && i < world->events.count; i++) {
        is_whole = !event_is_withheld(writer, world, &world->events.items[i]);
    }
    return !filter->view && (is_whole || !filter->is_signed);
}

static void write_hash(uint64_t hash, Buffer *out) {
    char text[17] = "";
    for (int i = 16; i--; hash >>= 4) {
        text[i] = "0123456789abcdef"[hash & 15];
    }
    json_member_string(out, "hash", text);
}

void state_write_body(StateWriter *writer, World *world, uint64_t *hash, Buffer *out) {
    Scene *scene = world_scene(world);
    if (writer->filter.view && !viewing_look(&writer->viewing, world)) {
        out->failed = true;
        return;
    }
    write_number(writer, "time", document_time(world->document, world->tick), out);
    json_member_string(out, "scene", atoms_string(&world->atoms, scene->spec->name));
    json_member_bool(out, "paused", world->paused);
    if (shows_hash(writer, world)) {
        *hash = *hash ? *hash : world_hash(world);
        write_hash(*hash, out);
    }
    objects_write_camera(writer, scene, out);
    write_data(writer, world, out);
    objects_write(writer, world, out);
    write_players(writer, world, out);
    out->failed |= !world_check_memory(world, &(Error){0});
}

void state_write_members(StateWriter *writer, World *world, Buffer *out) {
    events_collect(writer, world);
    json_member_number(out, "tick", (double)world->tick);
    state_write_body(writer, world, &(uint64_t){0}, out);
    kept_events_write(&writer->events, out);
    buffer_clear(&writer->events.text);
    writer->events.list.count = 0;
}

void state_write(StateWriter *writer, World *world, Buffer *out) {
    json_begin_object(out);
    state_write_members(writer, world, out);
    json_end_object(out);
}
