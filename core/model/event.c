#include "core/model/event.h"

const EventInfo EVENT_INFO[EVENT_TYPE_COUNT] = {
    [EVENT_COLLIDE] = {"collide", "side", .has_a = true, .has_b = true, .has_cell = true},
    [EVENT_OVERLAP] = {"overlap", .has_a = true, .has_b = true},
    [EVENT_WORLD_BOUNDS] = {"worldbounds", "side", .has_a = true},
    [EVENT_TWEEN_COMPLETE] = {"tweencomplete", .name_key = "id"},
    [EVENT_ANIMATION_COMPLETE] = {"animationcomplete", "animation", .has_a = true},
    [EVENT_KEY_DOWN] = {"keydown", "key", .has_player = true},
    [EVENT_KEY_UP] = {"keyup", "key", .has_player = true},
    [EVENT_POINTER_DOWN] = {"pointerdown", .has_a = true, .has_player = true, .has_point = true},
    [EVENT_POINTER_UP] = {"pointerup", .has_a = true, .has_player = true, .has_point = true},
    [EVENT_SPAWN] = {"spawn", .has_a = true},
    [EVENT_DESTROY] = {"destroy", .has_a = true},
    [EVENT_SCENE_ENTER] = {"sceneenter", .name_key = "scene"},
    [EVENT_EMIT] = {"emit", "name", .has_data = true},
    [EVENT_OVERLAP_END] = {"overlapend", .has_a = true, .has_b = true},
    [EVENT_LOG] = {"log", .name_key = "text"},
    [EVENT_JOIN] = {"join", .has_player = true},
    [EVENT_LEAVE] = {"leave", .has_player = true},
    [EVENT_MESSAGE] = {"message", .has_player = true, .has_data = true},
    [EVENT_TILE_CHANGE] = {"tilechange", "layer", .has_a = true, .has_cell = true},
    [EVENT_TIMER] = {.name = "timer"},
    [EVENT_TICK] = {.name = "tick"},
};

static const Property EVENT_FIELDS[] = {
    {FIELD(Event, type, "type", KIND_UINT32), .max = EVENT_TIMER - 1},
    {FIELD(Event, scene, "scene", KIND_UINT32)},
    {FIELD(Event, a, "a", KIND_UINT32), .initial = NO_INDEX},
    {FIELD(Event, b, "b", KIND_UINT32), .initial = NO_INDEX},
    {FIELD(Event, name, "name", KIND_ATOM)},
    {FIELD(Event, player, "player", KIND_ATOM)},
    {FIELD(Event, data, "data", KIND_DATA)},
    {FIELD(Event, x, "x", KIND_NUMBER)},
    {FIELD(Event, y, "y", KIND_NUMBER)},
    {FIELD(Event, to, "to", KIND_DATA)},
    {0},
};

const Schema EVENT_SCHEMA = {sizeof(Event), EVENT_FIELDS};

bool event_reduce_for_hash(Event *event) {
    if (event->type == EVENT_COLLIDE) {
        event->name = 0;
        event->x = event->y = 0;
    }
    return event->type != EVENT_OVERLAP_END && event->type != EVENT_TILE_CHANGE;
}
