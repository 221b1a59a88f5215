// Writes a world's state as JSON. One thread at a time may use a writer.
#pragma once

#include "api/json/write.h"
#include "core/sim/world/world.h"

typedef struct StateWriter StateWriter;

// The parameters `objects`, `fields`, `players`, `player`, `view` and `precision`. Zero is
// everything.
typedef struct StateFilter {
    const char *const *objects;
    size_t object_count;
    const char *const *fields;
    size_t field_count;
    bool hides_players; // Their entries and input events, but for those of `player`.
    const char *player; // Or NULL.
    const char *view;   // Or NULL. The rest of the filter narrows what that allows.
    // For a signed link. A state that leaves anything out then has no hash, against which the rest
    // could be guessed.
    // Like a view, it also lacks `log` events, and the `emit` events that are for other players.
    bool is_signed;
    JsonStyle style;
} StateFilter;

// Whether any type has the field. If not, `err` is an ERROR_PARAMETER.
bool state_check_field(const Engine *engine, const char *field, Error *err);

// Copies the filter. A field that no type has is an ERROR_PARAMETER.
StateWriter *state_writer_create(const Engine *engine, const StateFilter *filter, Error *err);
void state_writer_destroy(StateWriter *writer); // Accepts NULL.

// Forgets its events and frees what it has grown, for use with another world. False for a writer
// with a view, which serves one document alone.
bool state_writer_reset(StateWriter *writer);

// Keeps the events of the world's tick that it has not yet had, for the next state. Call it before
// every step: a step forgets the events of the tick before.
void state_writer_collect(StateWriter *writer, World *world);
// Has state_writer_collect and state_writer_rewind pass on to `next`, which may be NULL. So one
// simulation serves many writers.
void state_writer_chain(StateWriter *writer, StateWriter *next);
// Counts the events that the world has now as had, without keeping them.
void state_writer_skip(StateWriter *writer, World *world);
// Drops the kept events after `tick`, and counts all up to it as had but the world's from
// `event_count` on: for a world that is being simulated again from there.
void state_writer_rewind(StateWriter *writer, int64_t tick, uint32_t event_count);
size_t state_writer_backlog(const StateWriter *writer); // Bytes of events kept.
uint32_t state_event_count(const World *world);         // In the world's tick so far.

// Sets `err` to why a state could not be written, which is the view's `if` or memory. Returns
// false.
bool state_writer_explain(const StateWriter *writer, Error *err);

// Collects, then appends the state with the events kept, and forgets them. Look at `out->failed`.
void state_write(StateWriter *writer, World *world, Buffer *out);
// The same, as members of an object that has more.
void state_write_members(StateWriter *writer, World *world, Buffer *out);
