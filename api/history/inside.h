// The inside of a History, for the files of this folder.
#pragma once

#include "api/history/groups.h"
#include "api/history/history.h"
#include "api/run/shared_world.h"

typedef struct HistoryEntry {
    int64_t tick;
    Blob *command;   // Packed, which is a fraction of the size of a tree.
    uint64_t player; // For an input, the hash of its player's name; else 0.
    uint32_t index;  // In the list that it came in.
    bool is_new, is_strict;
    bool is_leave;
    bool is_withdrawn; // Passed over, until history_keep removes it or history_undo restores it.
} HistoryEntry;

// A point in the history: at `tick`, after the entries before `next`. An entry is always put behind
// the others of its tick, so adding one never moves a point at or before that tick.
typedef struct Mark {
    int64_t tick;
    uint32_t next;
} Mark;

// The copy is put off until the world is about to change. By then the checkpoint before it has
// often been forgotten, so a history holds one world less, and a small one at rest may hold no
// copy.
typedef struct Checkpoint {
    Mark at;
    // NULL, in the last one alone, while the history's own world is still the same.
    SharedWorld *frozen;
    bool is_new;
} Checkpoint;

struct History {
    World *world;
    Mark at;
    bool is_stale; // The world is not to be trusted, and must be taken from a checkpoint.
    Mark rewound;  // Where events are to be taken up again; its tick is -1 if they never broke off.
    int64_t window, work_ns;
    ARRAY(HistoryEntry) entries; // By tick, then as added.
    uint32_t first_new;          // No entry before this one is new.
    uint32_t new_count;
    bool has_withdrawn;
    ARRAY(Checkpoint) checkpoints; // In order, and never empty.
    SharedWorld *spare;            // Of a forgotten checkpoint, for the next to be copied into.
    HistoryEntry culprit;          // Its command is NULL if there is none.
    Groups groups;
    Arena scratch;
};

static inline Checkpoint *last_checkpoint(const History *history) {
    return &history->checkpoints.items[history->checkpoints.count - 1];
}

static inline const World *checkpoint_world(const History *history, const Checkpoint *checkpoint) {
    return checkpoint->frozen ? shared_world_get(checkpoint->frozen) : history->world;
}

static inline void drop_last_checkpoint(History *history) {
    shared_world_release(last_checkpoint(history)->frozen);
    history->checkpoints.count--;
}

static inline bool is_at_last_checkpoint(const History *history) {
    const Mark *last = &last_checkpoint(history)->at;
    return !history->is_stale && last->tick == history->at.tick && last->next == history->at.next;
}

void entries_remove_withdrawn(History *history);
// Those from `first` on, as a list; with the hash of a `player`, only their inputs.
bool entries_unpack(const History *history, uint32_t first, uint64_t player, Arena *arena,
                    Value *out, Error *err);
