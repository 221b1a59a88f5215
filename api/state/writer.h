// The inside of a StateWriter, for the files of this folder.
#pragma once

#include "api/json/write.h"
#include "api/state/plan.h"
#include "api/state/viewing.h"
#include "api/state/written.h"
#include "core/sim/world/scene.h"

// The members of an object's state that are no properties.
typedef enum Extra { EXTRA_TYPE, EXTRA_GROUPS, EXTRA_PARENT, EXTRA_COUNT } Extra;

extern const char *const EXTRA_NAMES[EXTRA_COUNT];

typedef struct TypePlan {
    const ObjectType *type;
    const char *variant;
    bool is_own;
    bool shows[EXTRA_COUNT];
    Plan plan;
} TypePlan;

struct StateWriter {
    StateFilter filter;
    Viewing viewing;
    Target objects; // The filter's, in the world at hand.
    ARRAY(TypePlan) plans;
    Handles found;
    Arena arena, scratch;
    size_t last_size; // Of a written state.

    StateWriter *next; // See state_writer_chain.
    int64_t had_tick;  // It has had the first `had_count` events of this tick.
    uint32_t had_count;
    KeptEvents events;
};

// state.c
// From `time` to `players`. `hash` is as for written_state_create.
void state_write_body(StateWriter *writer, World *world, uint64_t *hash, Buffer *out);
void state_find_names(StateWriter *writer, const World *world); // Sets `objects`.
bool state_has_field(const StateFilter *filter, const char *name);
bool state_shows_player(const StateWriter *writer, const World *world, Atom name);

// objects.c
// These write `objects` and `camera`, with their keys.
void objects_write(StateWriter *writer, World *world, Buffer *out);
void objects_write_camera(StateWriter *writer, Scene *scene, Buffer *out);

// events.c
void events_collect(StateWriter *writer, World *world); // For this writer alone.
bool event_is_withheld(StateWriter *writer, const World *world, const Event *event);
void kept_events_write(const KeptEvents *events, Buffer *out); // `events`, with its key.
void kept_events_free(KeptEvents *events);
