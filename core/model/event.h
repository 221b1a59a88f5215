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
    EVENT_OVERLAP_END,
    EVENT_LOG, // A script's `print`. No rule hears it.
    EVENT_JOIN,
    EVENT_LEAVE,
    EVENT_MESSAGE,
    EVENT_TILE_CHANGE, // Its `data` has the `tile` and `collision` that `setTile` gave.
    EVENT_TIMER,       // From here on, only rules' triggers: they are never recorded.
    EVENT_TICK,
    EVENT_TYPE_COUNT,
} EventType;

// Which of an Event's members a type uses.
typedef struct EventInfo {
    const char *name;
    const char *name_key; // What documents call the `name` member: "side", "key"...; or NULL.
    bool has_a, has_b, has_player, has_point, has_data;
    bool has_cell; // `x` and `y` are a tile's `column` and `row`, or NO_VALUE.
} EventInfo;

extern const EventInfo EVENT_INFO[EVENT_TYPE_COUNT];

typedef struct Event {
    uint32_t type;
    uint32_t scene; // Where `a` and `b` are.
    uint32_t a, b;  // Indices of objects, for the types that have them; `a` may be NO_INDEX.
    Atom name, player, data;
    Atom to; // A packed list of the players whose signed links get the event; 0 for all.
    double x, y;
} Event;

extern const Schema EVENT_SCHEMA;

// A collision from a snapshot that is older than `side` has no cell either.
static inline bool event_has_cell(const Event *event) {
    return EVENT_INFO[event->type].has_cell && (event->name || event->type != EVENT_COLLIDE) &&
           !isnan(event->x);
}

// Reduces an event to what a world's hash covers, or returns false if that is nothing. What is left
// out follows from the bodies and tiles, and comes unasked, so it would move hashes that are
// stored.
bool event_reduce_for_hash(Event *event);
