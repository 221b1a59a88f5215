// Turns the ticks of a range into items, in order: a state, a picture or both for each.
//
// One thread at a time makes items, into a ring of slots. Their pictures are encoded side by side
// and finish in any order, so the owner delivers slot after slot, each once it is ready.
#pragma once

#include "api/params/range.h"
#include "api/run/encoder.h"
#include "api/state/written.h"
#include "core/base/progress.h"

typedef struct Slot {
    Item item;
    struct Producer *producer;
    Halt halt;    // For encoder_start. It has what the seek has left of the item's time.
    bool is_last; // Of the range.
    // The owner's, to pass the slot from the pool to the thread that delivers it.
    Task task;
    atomic_bool is_ready;
} Slot;

// The owner fills in the first group, and leaves the rest zero.
typedef struct Producer {
    const Params *params;
    Range range;
    int64_t work_ms;     // Allowed for each item.
    StateWriter *writer; // Owned. NULL if no states are wanted.
    Encoder *encoder;    // NULL if no pictures are.
    // Moves toward `tick` within `halt`, as playhead_advance does, and sets the second group.
    Progress (*advance)(struct Producer *producer, int64_t tick, StateWriter *events);
    // Optional: compresses the item's state, which is `last`. False when memory runs out.
    bool (*compress)(struct Producer *producer, Item *item);
    bool is_resumed;      // An earlier stream has had the events up to `resume_tick`,
    bool is_resumed_back; // and also later ones, which a rollback has made void.
    int64_t resume_tick;
    int64_t next; // The item of the range to make next. The owner may skip ahead.

    World *world;
    // Owned. If it is set, the tick's state is written already, and there is no world.
    WrittenState *state;
    int64_t rewound_to; // Where a rollback went back to, for the next state to report; or -1.
    int64_t end_tick;   // With PROGRESS_ENDED: the last that there is.

    Halt halt;
    Slot *slots;
    int slot_count;
    int64_t made;       // Slots filled so far.
    Progress progress;  // Of the last producer_make.
    Error error;        // With PROGRESS_FAILED.
    Timing timing;      // Of the item under way.
    WrittenState *last; // The latest state, on which the next delta builds.
    bool has_started, is_seeking;
    bool has_source_ended; // Before an item of the range.
} Producer;

bool producer_open(Producer *producer, int slot_count, Error *err);
void producer_cancel(Producer *producer); // From any thread: the seek and all pictures fail soon.
void producer_close(Producer *producer);  // Once no picture is under way. It need not be open.

// Fills the next slot, which must be clear. Its picture is drawn, for the caller to encoder_start.
// NULL if `progress` is not PROGRESS_DONE. The item's time is counted from `now_ns`.
Slot *producer_make(Producer *producer, int64_t now_ns);

// The slot of the item that was made after `index` others.
static inline Slot *producer_slot(const Producer *producer, int64_t index) {
    return &producer->slots[index % producer->slot_count];
}
