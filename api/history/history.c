#include "api/history/history.h"

#include "api/document/commands/live.h"
#include "api/history/groups.h"
#include "api/json/fields.h"
#include "api/run/shared_world.h"
#include "core/base/blob.h"
#include "core/base/hash.h"
#include "core/base/invariants.h"
#include "core/base/memory.h"
#include "core/model/seed.h"
#include "core/sim/step.h"
#include "core/sim/world/snapshot.h"

#include <assert.h>
#include <stdlib.h>

enum {
    SLICE_NS = 1000000,
    CHECKPOINT_TICKS = 32,    // At least this many lie between two checkpoints,
    CHECKPOINT_COMMANDS = 64, // unless this many commands do, and there is no window.
    CHECKPOINTS_IN_WINDOW = 4,
    INPUT_BYTES = 512, // Several times what a client sends for a change of keys and pointer.
};

typedef struct Entry {
    int64_t tick;
    Blob *command;   // Packed, which is a fraction of the size of a tree.
    uint64_t player; // For an input, the hash of its player's name; else 0.
    uint32_t index;  // In the list that it came in.
    bool is_new, is_strict;
    bool is_leave;
    bool is_withdrawn; // Passed over, until history_keep removes it or history_undo restores it.
} Entry;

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
    ARRAY(Entry) entries; // By tick, then as added.
    uint32_t first_new;   // No entry before this one is new.
    uint32_t new_count;
    bool has_withdrawn;
    ARRAY(Checkpoint) checkpoints; // In order, and never empty.
    SharedWorld *spare;            // Of a forgotten checkpoint, for the next to be copied into.
    Entry culprit;                 // Its command is NULL if there is none.
    Groups groups;
    Arena scratch;
};

const char *command_player(const Value *command, const char *verb) {
    if (strcmp(field_text(command, "do"), verb) != 0) {
        return NULL;
    }
    return value_get(command, "player") ? field_text(command, "player") : "default";
}

const char *input_owner(const Value *command) {
    return command_player(command, "input");
}

size_t input_weight(size_t bytes) {
    return 1 + bytes / INPUT_BYTES;
}

static uint64_t hash_player(const char *name) {
    return name ? hash_bytes(name, strlen(name)) | 1 : 0;
}

static Checkpoint *last_checkpoint(const History *history) {
    return &history->checkpoints.items[history->checkpoints.count - 1];
}

static const World *checkpoint_world(const History *history, const Checkpoint *checkpoint) {
    return checkpoint->frozen ? shared_world_get(checkpoint->frozen) : history->world;
}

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

static void drop_last_checkpoint(History *history) {
    shared_world_release(last_checkpoint(history)->frozen);
    history->checkpoints.count--;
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
    const Entry *entries = history->entries.items;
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

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->tick != b->tick ? COMPARE(a->tick, b->tick) : COMPARE(a->index, b->index);
}

static bool make_entries(const History *history, const Value *commands, int64_t strict_tick,
                         Entry *out, Error *err) {
    Buffer packed = {0};
    bool made = true;
    for (uint32_t i = 0; made && i < commands->count; i++) {
        const Value *due = value_get(&commands->items[i], "tick");
        if (!value_is(due, VALUE_NUMBER) || due->number > 0x1p53 ||
            due->number < (double)history_first_tick(history)) {
            made = error_set(err, ERROR_UNAVAILABLE, "the session went back further than is kept");
            break;
        }
        buffer_clear(&packed);
        value_pack(&commands->items[i], &packed);
        out[i] = (Entry){.tick = (int64_t)due->number, .index = i, .is_new = true};
        out[i].player = hash_player(input_owner(&commands->items[i]));
        out[i].is_leave = command_player(&commands->items[i], "leave");
        out[i].is_strict = out[i].tick == strict_tick;
        out[i].command = packed.failed ? NULL : blob_copy(packed.bytes, packed.size);
        made = out[i].command || error_no_memory(err);
    }
    buffer_free(&packed);
    return made;
}

// Merges from the back, into room that is there already. Returns where the first of `added` went.
static uint32_t merge_entries(History *history, const Entry *added, uint32_t count) {
    Entry *entries = history->entries.items;
    uint32_t old = history->entries.count;
    history->entries.count += count;
    while (count) {
        bool keeps_old = old && entries[old - 1].tick > added[count - 1].tick;
        Entry moved = keeps_old ? entries[--old] : added[--count];
        entries[old + count] = moved;
    }
    return old;
}

bool history_add(History *history, const Value *commands, int64_t strict_tick, Error *err) {
    uint32_t count = commands->count;
    if (!count) {
        return true;
    }
    Entry *added = mem_zeroed(count, sizeof(Entry));
    if (!added || !ARRAY_RESERVE(&history->entries, (size_t)history->entries.count + count)) {
        mem_free(added);
        return error_no_memory(err);
    }
    if (!make_entries(history, commands, strict_tick, added, err) ||
        !(groups_note(&history->groups, commands) || error_no_memory(err))) {
        for (uint32_t i = 0; i < count; i++) {
            blob_release(added[i].command);
        }
        mem_free(added);
        return false;
    }
    qsort(added, count, sizeof(Entry), compare_entries);
    Mark first = {added[0].tick, merge_entries(history, added, count)};
    mem_free(added);

    if (!history->new_count || first.next < history->first_new) {
        history->first_new = first.next;
    }
    history->new_count += count;
    if (first.tick < history_told_tick(history)) {
        history->rewound = first;
    }
    history->is_stale |= first.tick < history->at.tick;
    while (last_checkpoint(history)->at.tick > first.tick) {
        drop_last_checkpoint(history);
    }
    return true;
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
    const Entry *entry = &history->entries.items[history->at.next++];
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
    history->culprit = ran || entry->is_new ? (Entry){0} : *entry;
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
    array_splice(&history->entries.any, sizeof(Entry), 0, covered, 0);
    array_splice(&history->checkpoints.any, sizeof(Checkpoint), 0, dropped, 0);
    ARRAY_EACH(checkpoint, &history->checkpoints) {
        checkpoint->at.next -= covered;
    }
    history->at.next -= covered;
    history->rewound.next -= covered;
}

static void remove_withdrawn(History *history) {
    for (uint32_t i = history->has_withdrawn ? history->entries.count : 0; i--;) {
        if (history->entries.items[i].is_withdrawn) {
            history->new_count -= history->entries.items[i].is_new;
            blob_release(history->entries.items[i].command);
            array_splice(&history->entries.any, sizeof(Entry), i, 1, 0);
            history->first_new -= i < history->first_new;
            history->at.next -= i < history->at.next;
            history->rewound.next -= i < history->rewound.next;
            ARRAY_EACH(checkpoint, &history->checkpoints) {
                checkpoint->at.next -= i < checkpoint->at.next;
            }
        }
    }
    history->has_withdrawn = false;
}

void history_keep(History *history) {
    remove_withdrawn(history);
    for (uint32_t i = history->first_new; history->new_count; i++) {
        Entry *entry = &history->entries.items[i];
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

// The index of the first entry of a tick after `tick`.
static uint32_t first_entry_after(const History *history, int64_t tick) {
    uint32_t at = 0;
    LOWER_BOUND(at, history->entries.count, i, history->entries.items[i].tick <= tick)
    return at;
}

static void withdraw_entry(History *history, int64_t tick, const Buffer *packed) {
    uint32_t end = first_entry_after(history, tick);
    for (uint32_t i = first_entry_after(history, tick - 1); i < end; i++) {
        Entry *entry = &history->entries.items[i];
        if (!entry->is_withdrawn && blob_equals(entry->command, packed->bytes, packed->size)) {
            history->has_withdrawn = entry->is_withdrawn = true;
            return;
        }
    }
}

bool history_withdraw(History *history, const Value *commands, Error *err) {
    Buffer packed = {0};
    // The first round only grows the buffer, so that the second cannot fail half way.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < commands->count && !packed.failed; i++) {
            buffer_clear(&packed);
            value_pack(&commands->items[i], &packed);
            if (round) {
                withdraw_entry(history, field_number(&commands->items[i], "tick"), &packed);
            }
        }
    }
    history->culprit.command = NULL;
    bool withdrawn = !packed.failed || error_no_memory(err);
    buffer_free(&packed);
    return withdrawn;
}

bool history_drop(History *history, const Value *commands, Error *err) {
    bool withdrawn = history_withdraw(history, commands, err);
    remove_withdrawn(history);
    return withdrawn;
}

int64_t history_after_leaves(const History *history, int64_t tick, int64_t now) {
    for (uint32_t i = first_entry_after(history, now);
         i-- && history->entries.items[i].tick > tick;) {
        if (history->entries.items[i].is_leave) {
            return history->entries.items[i].tick;
        }
    }
    return tick;
}

const Blob *history_culprit(const History *history, int64_t tick) {
    return history->culprit.tick > tick ? history->culprit.command : NULL;
}

// Those from `first` on; with a `player`, only their inputs.
static bool unpack_entries(const History *history, uint32_t first, uint64_t player, Arena *arena,
                           Value *out, Error *err) {
    *out = (Value){.type = VALUE_LIST,
                   .items = ARENA_NEW(arena, Value, history->entries.count - first)};
    bool unpacked = out->items != NULL;
    for (uint32_t i = first; unpacked && i < history->entries.count; i++) {
        const Entry *entry = &history->entries.items[i];
        unpacked = (player && entry->player != player) ||
                   value_unpack(entry->command->bytes, entry->command->size, arena,
                                &out->items[out->count++]);
    }
    return unpacked || error_no_memory(err);
}

bool history_waiting(const History *history, int64_t tick, const char *player, Arena *arena,
                     Value *out, Error *err) {
    return unpack_entries(history, first_entry_after(history, tick), hash_player(player), arena,
                          out, err);
}

size_t history_waiting_inputs(const History *history, int64_t tick, const char *player) {
    uint64_t wanted = hash_player(player);
    size_t weight = 0;
    for (uint32_t i = first_entry_after(history, tick); i < history->entries.count; i++) {
        const Entry *entry = &history->entries.items[i];
        weight += entry->player == wanted ? input_weight(entry->command->size) : 0;
    }
    return weight;
}

bool history_groups(const History *history, Arena *arena, Value *out, Error *err) {
    return groups_list(&history->groups, arena, out) || error_no_memory(err);
}

static bool is_at_last_checkpoint(const History *history) {
    const Mark *last = &last_checkpoint(history)->at;
    return !history->is_stale && last->tick == history->at.tick && last->next == history->at.next;
}

bool history_checkpoint(History *history, Error *err) {
    if (!is_at_last_checkpoint(history) && !take_checkpoint(history, err)) {
        return false;
    }
    history_keep(history);
    return true;
}

static bool save_from(const History *history, const Checkpoint *checkpoint, Arena *arena,
                      Value *out, Error *err) {
    Value world, commands, groups;
    *out = (Value){.type = VALUE_MAP};
    return world_save(checkpoint_world(history, checkpoint), arena, &world, err) &&
           unpack_entries(history, checkpoint->at.next, 0, arena, &commands, err) &&
           history_groups(history, arena, &groups, err) &&
           ((value_put(out, "tick", value_whole(checkpoint->at.tick), arena) &&
             value_put(out, "world", world, arena) && value_put(out, "groups", groups, arena) &&
             value_put(out, "commands", commands, arena)) ||
            error_no_memory(err));
}

bool history_save(const History *history, Arena *arena, Value *out, Error *err) {
    Value present;
    return save_from(history, history->checkpoints.items, arena, out, err) &&
           (history->checkpoints.count == 1 || !is_at_last_checkpoint(history) ||
            (save_from(history, last_checkpoint(history), arena, &present, err) &&
             (value_put(out, "present", present, arena) || error_no_memory(err))));
}

static bool take_saved(History *history, const Value *saved, Error *err) {
    Value groups = field_list(saved, "groups"), commands = field_list(saved, "commands");
    if (!(groups_note(&history->groups, &groups) || error_no_memory(err)) ||
        !history_add(history, &commands, -1, err)) {
        return false;
    }
    history_keep(history);
    return true;
}

History *history_load(const Document *document, const Value *saved, int64_t window, Error *err) {
    const Value *snapshot = value_get(saved, "world");
    uint64_t seed =
        value_get(saved, "seed") ? seed_parse(field_text(saved, "seed")) : document->seed;
    World *world = snapshot ? world_load(document, snapshot, err)
                            : world_create_seeded(document, seed, NULL, err);
    History *history = world ? history_create(world, window, err) : NULL;
    if (history && !take_saved(history, saved, err)) {
        history_destroy(history);
        return NULL;
    }
    return history;
}
