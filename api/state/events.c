// The `events` of a state: which a reader gets, and keeping them from one state to the next.
#include "api/state/writer.h"
#include "core/model/data.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/event_show.h"

bool event_is_withheld(StateWriter *writer, const World *world, const Event *event) {
    bool is_confined = writer->filter.is_signed || writer->filter.view;
    if (!is_confined || !event->to) {
        return is_confined && event->type == EVENT_LOG;
    }
    Value to = {0};
    arena_reset(&writer->scratch);
    writer->events.text.failed |= !data_open(&world->atoms, event->to, &writer->scratch, &to);
    for (uint32_t i = 0; !writer->events.text.failed && writer->filter.player && i < to.count;
         i++) {
        if (value_is(&to.items[i], VALUE_STRING) &&
            strcmp(to.items[i].string, writer->filter.player) == 0) {
            return false;
        }
    }
    return true;
}

static bool is_of_interest(StateWriter *writer, World *world, const Event *event) {
    if (event_is_withheld(writer, world, event)) {
        return false;
    }
    bool is_input = EVENT_INFO[event->type].has_player && event->type != EVENT_JOIN &&
                    event->type != EVENT_LEAVE;
    if (is_input && !state_shows_player(writer, world, event->player)) {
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
        json_write_comma(&writer->events.text);
        json_write_styled(&writer->events.text, &shown, writer->filter.style);
    } else {
        writer->events.text.failed = true;
    }
}

static void count_as_had(StateWriter *writer, const World *world) {
    writer->had_tick = world->tick;
    writer->had_count = world->events.count;
}

void events_collect(StateWriter *writer, World *world) {
    uint32_t first = writer->had_tick == world->tick ? writer->had_count : 0;
    if (first < world->events.count) {
        state_find_names(writer, world);
        if (writer->filter.view && !viewing_judge_events(&writer->viewing, world, first)) {
            return; // The next state fails.
        }
    }
    for (uint32_t i = first; i < world->events.count; i++) {
        if ((!writer->filter.view || writer->viewing.events.items[i]) &&
            is_of_interest(writer, world, &world->events.items[i])) {
            writer->events.text.failed |= !ARRAY_PUSH(
                &writer->events.list, (KeptEvent){world->tick, i, writer->events.text.size});
            write_event(writer, world, &world->events.items[i]);
        }
    }
    count_as_had(writer, world);
}

void state_writer_chain(StateWriter *writer, StateWriter *next) {
    writer->next = next;
}

void state_writer_collect(StateWriter *writer, World *world) {
    for (; writer; writer = writer->next) {
        events_collect(writer, world);
    }
}

void state_writer_skip(StateWriter *writer, World *world) {
    count_as_had(writer, world);
    if (writer->filter.view) {
        viewing_look(&writer->viewing, world); // This is the state before. A failure is kept.
    }
}

static void rewind_one(StateWriter *writer, int64_t tick, uint32_t event_count) {
    writer->viewing.has_known = false; // The reader's last state may be void.
    for (; writer->events.list.count; writer->events.list.count--) {
        const KeptEvent *last = &writer->events.list.items[writer->events.list.count - 1];
        if (last->tick < tick || (last->tick == tick && last->index < event_count)) {
            break;
        }
        writer->events.text.size = last->start;
    }
    writer->had_tick = tick;
    writer->had_count = event_count;
}

void state_writer_rewind(StateWriter *writer, int64_t tick, uint32_t event_count) {
    for (; writer; writer = writer->next) {
        rewind_one(writer, tick, event_count);
    }
}

size_t state_writer_backlog(const StateWriter *writer) {
    return writer->events.text.size;
}

uint32_t state_event_count(const World *world) {
    return world->events.count;
}

void kept_events_write(const KeptEvents *events, Buffer *out) {
    json_member_list(out, "events");
    json_write_members(out, &events->text);
    json_end_list(out);
}

void kept_events_free(KeptEvents *events) {
    buffer_free(&events->text);
    ARRAY_FREE(&events->list);
}
