#include "core/sim/world/event_show.h"

#include "core/model/data.h"

static void add_name(Value *map, const World *world, const char *key, Atom name) {
    if (key && name) {
        value_add(map, key, value_string(atoms_string(&world->atoms, name)));
    }
}

static bool add_packed(Value *map, const World *world, const char *key, Atom packed,
                       Arena *scratch) {
    if (!packed) {
        return true;
    }
    value_add(map, key, (Value){0});
    return data_open(&world->atoms, packed, scratch, &map->members[map->count - 1].value);
}

static bool add_members(Value *map, const World *world, Atom packed, Arena *scratch) {
    Value more;
    if (!data_open(&world->atoms, packed, scratch, &more)) {
        return false;
    }
    for (uint32_t i = 0; more.type == VALUE_MAP && i < more.count && map->count < EVENT_MEMBERS_MAX;
         i++) {
        value_add(map, more.members[i].key, more.members[i].value);
    }
    return true;
}

bool event_show(const World *world, const Event *event, Member members[EVENT_MEMBERS_MAX],
                Arena *scratch, Value *out) {
    const EventInfo *info = &EVENT_INFO[event->type];
    const Object *objects = world->scenes[event->scene].objects.items;
    *out = (Value){VALUE_MAP, .members = members};
    value_add(out, "type", value_string(info->name));
    value_add(out, "tick", value_number((double)world->tick));
    add_name(out, world, "a", event->a == NO_INDEX ? 0 : objects[event->a].id);
    add_name(out, world, "b", event->b == NO_INDEX ? 0 : objects[event->b].id);
    add_name(out, world, info->name_key, event->name);
    if (event_has_cell(event) || info->has_point) {
        value_add(out, info->has_point ? "x" : "column", value_number(event->x));
        value_add(out, info->has_point ? "y" : "row", value_number(event->y));
    }
    add_name(out, world, "player", event->player);
    if (event->type == EVENT_TILE_CHANGE) {
        return add_members(out, world, event->data, scratch);
    }
    return add_packed(out, world, "data", event->data, scratch) &&
           add_packed(out, world, "to", event->to, scratch);
}
