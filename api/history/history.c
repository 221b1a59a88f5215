// Moves a history's world along its commands, and back to its checkpoints.
#include "api/document/commands/live.h"
#include "api/history/inside.h"
#include "core/base/invariants.h"
#include "core/base/memory.h"
#include "core/sim/step.h"

#include <assert.h>

enum {
    SLICE_NS = 1000000,
    CHECKPOINT_TICKS = 32,    // At least this many lie between two checkpoints,
    CHECKPOINT_COMMANDS = 64, // unless this many commands do, and there is no window.
    CHECKPOINTS_IN_WINDOW = 4,
};

static bool take_checkpoint(History *history, Error *err) {
    Checkpoint checkpoint = {.at = history->at, .is_new = history->checkpoints.count > 0};
    return ARRAY_PUSH(&history->checkpoints, checkpoint) || error_no_memory(err);
}

// Comes before every change to the world.
static bool freeze(History *history, Error *err) {
    Checkpoint *last = last_checkpoint(history);
    if (!last->frozen) {
        last->frozen = shared_world_create(history->world, &history->spare, err);
    }
    return last->frozen != NULL;
}

History *history_create(World *world, int64_t window, Error *err) {
    History *history = MEM_NEW(History);
    if (!history) {
        world_destroy(world);
        error_no_memory(err);
        return NULL;
    }
    *history = (History){
        .world = world, .at.tick = world_tick(world), .rewound.tick = -1, .window = window};
    if (!take_checkpoint(history, err)) {
        history_destroy(history);
        return NULL;
    }
    return history;
}

History *history_copy(const History *history, Error *err) {
    const World *world =
        history->is_stale ? checkpoint_world(history, last_checkpoint(history)) : history->world;
    History *copy = MEM_NEW(History);
    if (!copy || !ARRAY_RESERVE(&copy->entries, history->entries.count) ||
        !ARRAY_RESERVE(&copy->checkpoints, history->checkpoints.count) ||
        !groups_copy(&copy->groups, &history->groups) || !(copy->world = world_copy(world, err))) {
        history_destroy(copy);
        error_no_memory(err);
        return NULL;
    }
    copy->at = history->at;
    copy->is_stale = history->is_stale;
    copy->rewound.tick = -1;
    copy->window = history->window;
    copy->has_withdrawn = history->has_withdrawn;
    ARRAY_EACH(entry, &history->entries) {
        blob_retain(entry->command);
        copy->entries.items[copy->entries.count++] = *entry;
    }
    ARRAY_EACH(checkpoint, &history->checkpoints) {
        shared_world_retain(checkpoint->frozen);
        copy->checkpoints.items[copy->checkpoints.count++] = *checkpoint;
    }
    return copy;
}

History *history_branch(const History *history, int64_t window, Error *err) {
    World *world = world_copy(history->world, err);
    History *branch = world ? history_create(world, window, err) : NULL;
    if (branch && !groups_copy(&branch->groups, &history->groups)) {
        history_destroy(branch);
        error_no_memory(err);
        return NULL;
    }
    return branch;
}

void history_destroy(History *history) {
    if (!history) {
        return;
    }
    ARRAY_EACH(entry, &history->entries) {
        blob_release(entry->command);
    }
    while (history->checkpoints.count) {
        drop_last_checkpoint(history);
    }
    ARRAY_FREE(&history->entries);
    ARRAY_FREE(&history->checkpoints);
    shared_world_release(history->spare);
    groups_free(&history->groups);
    arena_free(&history->scratch);
    world_destroy(history->world);
    mem_free(history);
}

void history_check(const History *history) {
    const HistoryEntry *entries = history->entries.items;
    uint32_t new_count = 0;
    for (uint32_t i = 0; i < history->entries.count; i++) {
        assert(i == 0 || entries[i - 1].tick <= entries[i].tick);
        assert(!entries[i].is_new || i >= history->first_new);
        new_count += entries[i].is_new;
    }
    assert(new_count == history->new_count);
    ARRAY_EACH(each, &history->checkpoints) {
        assert(each == last_checkpoint(history) ||
               (each->frozen && each->at.tick <= each[1].at.tick));
        assert(each->at.next == 0 || entries[each->at.next - 1].tick <= each->at.tick);
    }
    assert(history->is_stale || history->at.tick == world_tick(history->world));
    (void)entries, (void)new_count;
}

World *history_world(const History *history) {
    return history->world;
}

int64_t history_first_tick(const History *history) {
    return history->checkpoints.items[0].at.tick;
}

int64_t history_told_tick(const History *history) {
    return history->rewound.tick < 0 ? history->at.tick : history->rewound.tick;
}

int64_t history_work_ns(const History *history) {
    return history->work_ns;
}

static bool restore(History *history, int64_t tick, Error *err) {
    while (last_checkpoint(history)->at.tick > tick && history->checkpoints.count > 1) {
        drop_last_checkpoint(history);
    }
    const Checkpoint *checkpoint = last_checkpoint(history);
    if (checkpoint->at.tick > tick) {
        return error_set(err, ERROR_GONE, "tick %lld is no longer kept", (long long)tick);
    }
    history->at = checkpoint->at;
    history->is_stale = checkpoint->frozen &&
                        !world_assign(history->world, shared_world_get(checkpoint->frozen), err);
    return !history->is_stale;
}

static bool run_entry(History *history, StateWriter *events, const Halt *halt, Errors *errors) {
    Error err;
    if (!freeze(history, &err)) {
        return errors_push(errors, &err);
    }
    if (history->rewound.tick >= 0 && history->rewound.next == history->at.next) {
        if (events) {
            state_writer_rewind(events, history->at.tick, state_event_count(history->world));
        }
        history->rewound.tick = -1;
    }
    const HistoryEntry *entry = &history->entries.items[history->at.next++];
    if (entry->is_withdrawn) {
        return true;
    }
    Value command;
    arena_reset(&history->scratch);
    if (!value_unpack(entry->command->bytes, entry->command->size, &history->scratch, &command)) {
        return errors_no_memory(errors);
    }
    const Path *path = PATH_INDEX(PATH_KEY(NULL, "commands"), entry->index);
    bool ran = live_run(history->world, &command, entry->is_new ? path : NULL, !entry->is_strict,
                        halt, errors);
    history->culprit = ran || entry->is_new ? (HistoryEntry){0} : *entry;
    return ran;
}

// None is needed on the way to `goal` before the window that it will have there.
static int64_t next_checkpoint_tick(const History *history, int64_t goal) {
    const Mark *last = &last_checkpoint(history)->at;
    int64_t gap = history->window / CHECKPOINTS_IN_WINDOW;
    gap = gap > CHECKPOINT_TICKS ? gap : CHECKPOINT_TICKS;
    if (!history->window && history->at.next - last->next >= CHECKPOINT_COMMANDS) {
        gap = 0;
    }
    return last->tick + gap > goal - history->window ? last->tick + gap : goal - history->window;
}

static bool step_toward(History *history, int64_t goal, StateWriter *events, const Halt *halt,
                        Error *err) {
    int64_t stop = next_checkpoint_tick(history, goal);
    stop = stop < goal ? stop : goal;
    if (history->at.next < history->entries.count &&
        history->entries.items[history->at.next].tick < stop) {
        stop = history->entries.items[history->at.next].tick;
    }
    if (events && history->rewound.tick < 0) {
        state_writer_collect(events, history->world);
    }
    if (!world_step_toward(history->world, stop, halt, err)) {
        return false;
    }
    history->at.tick = world_tick(history->world);
    return true;
}

// Does the one next thing.
static Progress proceed(History *history, int64_t goal, StateWriter *events, const Halt *halt,
                        Errors *errors) {
    Error err;
    bool done;
    if (history->is_stale || history->at.tick > goal) {
        done = restore(history, goal, &err);
    } else if (history->at.next < history->entries.count &&
               history->entries.items[history->at.next].tick <= history->at.tick) {
        return run_entry(history, events, halt, errors) ? PROGRESS_MORE : PROGRESS_FAILED;
    } else if (history->at.tick >= next_checkpoint_tick(history, goal)) {
        done = take_checkpoint(history, &err);
    } else if (history->at.tick < goal) {
        done = freeze(history, &err) && step_toward(history, goal, events, halt, &err);
    } else {
        history->rewound.tick = -1;
        return PROGRESS_DONE;
    }
    return done || errors_push(errors, &err) ? PROGRESS_MORE : PROGRESS_FAILED;
}

Progress history_advance(History *history, int64_t tick, StateWriter *events, const Halt *halt,
                         Errors *errors) {
    int64_t start = clock_ns(), spent;
    Progress advance;
    history->culprit.command = NULL;
    do {
        advance = proceed(history, tick, events, halt, errors);
        spent = clock_ns() - start;
    } while (advance == PROGRESS_MORE && spent < SLICE_NS);
    Error err;
    if (advance == PROGRESS_MORE && !halt_check(halt, &err)) {
        errors_push(errors, &err);
        advance = PROGRESS_FAILED;
    }
    history->work_ns += spent;
    history->is_stale |= advance == PROGRESS_FAILED;
    return advance;
}

bool history_seek(History *history, int64_t tick, const Halt *halt, Error *err) {
    Errors errors = {0};
    Progress advance;
    do {
        advance = history_advance(history, tick, NULL, halt, &errors);
    } while (advance == PROGRESS_MORE);
    *err = errors.first;
    errors_free(&errors);
    (advance == PROGRESS_DONE ? history_keep : history_undo)(history);
    return advance == PROGRESS_DONE;
}

// Drops what lies before the last checkpoint that the window does not reach behind.
static void forget(History *history) {
    uint32_t dropped = 0;
    Checkpoint *checkpoints = history->checkpoints.items;
    while (dropped + 1 < history->checkpoints.count &&
           checkpoints[dropped + 1].at.tick <= history->at.tick - history->window) {
        shared_world_retire(checkpoints[dropped++].frozen, &history->spare);
    }
    if (!dropped) {
        return;
    }
    uint32_t covered = checkpoints[dropped].at.next;
    for (uint32_t i = 0; i < covered; i++) {
        blob_release(history->entries.items[i].command);
    }
    // Removing needs no memory, so it cannot fail.
    array_splice(&history->entries.any, sizeof(HistoryEntry), 0, covered, 0);
    array_splice(&history->checkpoints.any, sizeof(Checkpoint), 0, dropped, 0);
    ARRAY_EACH(checkpoint, &history->checkpoints) {
        checkpoint->at.next -= covered;
    }
    history->at.next -= covered;
    history->rewound.next -= covered;
}

void history_keep(History *history) {
    entries_remove_withdrawn(history);
    for (uint32_t i = history->first_new; history->new_count; i++) {
        HistoryEntry *entry = &history->entries.items[i];
        history->new_count -= entry->is_new;
        entry->is_new = entry->is_strict = false;
    }
    ARRAY_EACH(checkpoint, &history->checkpoints) {
        checkpoint->is_new = false;
    }
    groups_keep(&history->groups);
    if (!history->is_stale) {
        forget(history);
    }
    CHECK_INVARIANTS(history_check(history));
}

void history_undo(History *history) {
    uint32_t kept = 0;
    history->has_withdrawn = false;
    ARRAY_EACH(entry, &history->entries) {
        entry->is_withdrawn = false;
        if (entry->is_new) {
            blob_release(entry->command);
        } else {
            history->entries.items[kept++] = *entry;
        }
    }
    history->entries.count = kept;
    history->new_count = 0;
    groups_undo(&history->groups);
    while (last_checkpoint(history)->is_new) {
        drop_last_checkpoint(history);
    }
    history->is_stale = true;
    history->rewound.tick = -1;
}

bool history_checkpoint(History *history, Error *err) {
    if (!is_at_last_checkpoint(history) && !take_checkpoint(history, err)) {
        return false;
    }
    history_keep(history);
    return true;
}
