// A feed's work on the pool. Private to the feed.
//
// A turn borrows the whole Turn, its source and its free slots, makes a few items, and hands all
// back through `on_end`. A picture's slot stays out until it is rendered, and comes back by itself.
#pragma once

#include "server/outputs/feed.h"

typedef struct Slot {
    struct Turn *turn;
    Item item;
    DrawList *list;
    Halt halt;
    Task task;
    bool has_failed;
    Error *error; // Why, unless that was memory.
    // The last turn saves the I/O thread a wake-up: it ends when its picture does.
    bool ends_turn;
    bool is_ready; // The I/O thread's.
} Slot;

typedef struct Turn {
    // These stay as they are once the source is open.
    Outputs *outputs;
    Source *source;
    Range range;
    StateWriter *writer; // NULL if no states are wanted.
    bool pictures;
    int64_t resume_tick;  // Its events were had by an earlier stream; or -1.
    bool is_resumed_back; // That stream also had later ones, which are void.
    Slot *slots;          // A ring.
    int slot_count;
    void (*on_end)(Task *task);     // Of the turn's task, on the I/O thread.
    void (*on_picture)(Task *task); // Of a slot's.
    Halt halt;

    // Set before each turn.
    int64_t item;       // The next of the range. A turn moves it on.
    int64_t last_item;  // No further than this,
    int64_t made_limit; // nor than this many.

    // What a turn leaves.
    int64_t made; // Slots filled so far.
    Progress progress;
    Error error;           // With PROGRESS_FAILED.
    bool has_source_ended; // Before an item of the range.

    Task task;
    int64_t queued_ns; // When it was last submitted.
    Timing timing;     // Of the item under way.
    bool has_started, is_under_way;
} Turn;

void turn_submit(Turn *turn, Lane lane);
