// What happened in a tick.
#pragma once

#include "core/model/property.h"

typedef enum EventType {
    EVENT_COLLIDE,
    EVENT_OVERLAP,
    EVENT_WORLD_BOUNDS,
    EVENT_TWEEN_COMPLETE,
    EVENT_ANIMATION_COMPLETE,
    EVENT_KEY_DOWN,
    EVENT_KEY_UP,
    EVENT_POINTER_DOWN,
    EVENT_POINTER_UP,
    EVENT_SPAWN,
    EVENT_DESTROY,
    EVENT_SCENE_ENTER,
    EVENT_EMIT,
    EVENT_TIMER, // Only a rule's trigger: it is never recorded.
    EVENT_TYPE_COUNT,
} EventType;

// Which of an Event's members a type uses.
typedef struct EventInfo {
    const char *name;
    const char *name_key; // What documents call the `name` member: "side", "key"...; or NULL.
    bool has_a, has_b, has_player, has_point, has_data;
} EventInfo;

extern const EventInfo EVENT_INFO[EVENT_TYPE_COUNT];

typedef struct Event {
    uint32_t type;
    uint32_t scene; // Where `a` and `b` are.
    uint32_t a, b;  // Indices of objects, for the types that have them; `a` may be NO_INDEX.
    Atom name, player, data;
    double x, y;
} Event;

extern const Schema EVENT_SCHEMA;
