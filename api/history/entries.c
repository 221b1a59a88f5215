// The commands of a history: adding them, taking them away, and listing those that wait.
#include "api/history/inside.h"
#include "api/json/fields.h"
#include "core/base/hash.h"
#include "core/base/memory.h"

#include <stdlib.h>

// Several times what a client sends for a change of keys and pointer.
enum { INPUT_BYTES = 512 };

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

static int compare_entries(const void *left, const void *right) {
    const HistoryEntry *a = left, *b = right;
    return a->tick != b->tick ? COMPARE(a->tick, b->tick) : COMPARE(a->index, b->index);
}

static bool make_entries(const History *history, const Value *commands, int64_t strict_tick,
                         HistoryEntry *out, Error *err) {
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
        out[i] = (HistoryEntry){.tick = (int64_t)due->number, .index = i, .is_new = true};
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
static uint32_t merge_entries(History *history, const HistoryEntry *added, uint32_t count) {
    HistoryEntry *entries = history->entries.items;
    uint32_t old = history->entries.count;
    history->entries.count += count;
    while (count) {
        bool keeps_old = old && entries[old - 1].tick > added[count - 1].tick;
        HistoryEntry moved = keeps_old ? entries[--old] : added[--count];
        entries[old + count] = moved;
    }
    return old;
}

bool history_add(History *history, const Value *commands, int64_t strict_tick, Error *err) {
    uint32_t count = commands->count;
    if (!count) {
        return true;
    }
    HistoryEntry *added = mem_zeroed(count, sizeof(HistoryEntry));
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
    qsort(added, count, sizeof(HistoryEntry), compare_entries);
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

void entries_remove_withdrawn(History *history) {
    if (!history->has_withdrawn) {
        return;
    }
    for (uint32_t i = history->entries.count; i--;) {
        if (history->entries.items[i].is_withdrawn) {
            history->new_count -= history->entries.items[i].is_new;
            blob_release(history->entries.items[i].command);
            history->first_new -= i < history->first_new;
            history->at.next -= i < history->at.next;
            history->rewound.next -= i < history->rewound.next;
            ARRAY_EACH(checkpoint, &history->checkpoints) {
                checkpoint->at.next -= i < checkpoint->at.next;
            }
        }
    }
    uint32_t kept = 0;
    ARRAY_EACH(entry, &history->entries) {
        if (!entry->is_withdrawn) {
            history->entries.items[kept++] = *entry;
        }
    }
    history->entries.count = kept;
    history->has_withdrawn = false;
}

// The index of the first entry of a tick after `tick`.
static uint32_t first_entry_after(const History *history, int64_t tick) {
    uint32_t at = 0;
    LOWER_BOUND(at, history->entries.count, i, history->entries.items[i].tick <= tick)
    return at;
}

// Commands are mostly withdrawn in their own order. So the search goes round the entries of the
// tick from `*next`, which it leaves behind the one that it finds.
static void withdraw_entry(History *history, int64_t tick, const Buffer *packed, uint32_t *next) {
    uint32_t first = first_entry_after(history, tick - 1);
    uint32_t count = first_entry_after(history, tick) - first;
    uint32_t passed = *next > first && *next < first + count ? *next - first : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = first + (passed + i) % count;
        HistoryEntry *entry = &history->entries.items[at];
        if (!entry->is_withdrawn && blob_equals(entry->command, packed->bytes, packed->size)) {
            history->has_withdrawn = entry->is_withdrawn = true;
            *next = at + 1;
            return;
        }
    }
}

bool history_withdraw(History *history, const Value *commands, Error *err) {
    Buffer packed = {0};
    uint32_t next = 0;
    // The first round only grows the buffer, so that the second cannot fail half way.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < commands->count && !packed.failed; i++) {
            buffer_clear(&packed);
            value_pack(&commands->items[i], &packed);
            if (round) {
                withdraw_entry(history, field_number(&commands->items[i], "tick"), &packed, &next);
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
    entries_remove_withdrawn(history);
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

bool entries_unpack(const History *history, uint32_t first, uint64_t player, Arena *arena,
                    Value *out, Error *err) {
    *out = (Value){.type = VALUE_LIST,
                   .items = ARENA_NEW(arena, Value, history->entries.count - first)};
    bool unpacked = out->items != NULL;
    for (uint32_t i = first; unpacked && i < history->entries.count; i++) {
        const HistoryEntry *entry = &history->entries.items[i];
        unpacked = (player && entry->player != player) ||
                   value_unpack(entry->command->bytes, entry->command->size, arena,
                                &out->items[out->count++]);
    }
    return unpacked || error_no_memory(err);
}

bool history_waiting(const History *history, int64_t tick, const char *player, Arena *arena,
                     Value *out, Error *err) {
    return entries_unpack(history, first_entry_after(history, tick), hash_player(player), arena,
                          out, err);
}

size_t history_waiting_inputs(const History *history, int64_t tick, const char *player) {
    uint64_t wanted = hash_player(player);
    size_t weight = 0;
    for (uint32_t i = first_entry_after(history, tick); i < history->entries.count; i++) {
        const HistoryEntry *entry = &history->entries.items[i];
        weight += entry->player == wanted ? input_weight(entry->command->size) : 0;
    }
    return weight;
}

bool history_groups(const History *history, Arena *arena, Value *out, Error *err) {
    return groups_list(&history->groups, arena, out) || error_no_memory(err);
}
