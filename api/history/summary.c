#include "api/history/summary.h"

#include "api/json/fields.h"
#include "core/base/memory.h"

enum {
    SERVER_KEYS = 1024,
    PLAYER_KEYS = 256,
    HOLDS_MAX = 321,    // As many keys and axes as a world lets a player hold, and the button.
    SENDERS_KEPT = 256, // Beyond this many, one who has left makes room for one who comes.
};

static void drop_hold(Sender *sender, uint32_t index) {
    mem_free(sender->holds.items[index].key);
    array_splice(&sender->holds.any, sizeof(Hold), index, 1, 0);
}

static void drop_holds(Sender *sender) {
    while (sender->holds.count) {
        drop_hold(sender, sender->holds.count - 1);
    }
}

// Without the memory for a hold, its key is let go only when the player's last socket closes.
static void add_hold(Sender *sender, const char *key, bool is_axis, int64_t socket, int64_t tick) {
    Hold hold = {key ? mem_copy_string(key) : NULL, is_axis, socket, tick};
    if (sender->holds.count == HOLDS_MAX || (key && !hold.key) ||
        !ARRAY_PUSH(&sender->holds, hold)) {
        mem_free(hold.key);
    }
}

// `state` is whether a key is down, or an axis's number.
static void note_hold(Sender *sender, const char *key, const Value *state, int64_t socket,
                      int64_t tick) {
    bool is_axis = value_is(state, VALUE_NUMBER);
    if (!is_axis && !value_is(state, VALUE_BOOL)) {
        return;
    }
    for (uint32_t i = sender->holds.count; i--;) {
        const char *held = sender->holds.items[i].key;
        if (sender->holds.items[i].is_axis == is_axis &&
            (held && key ? strcmp(held, key) == 0 : held == key)) {
            drop_hold(sender, i);
        }
    }
    if (is_axis ? state->number != 0 : state->flag) {
        add_hold(sender, key, is_axis, socket, tick);
    }
}

static void note_input(Sender *sender, const Step *step, const Value *input) {
    const Value *release = value_get(input, "release");
    int64_t tick = field_number(input, "tick");
    if (value_is(release, VALUE_BOOL) && release->flag && tick <= step->from) {
        drop_holds(sender);
    }
    VALUE_EACH_MEMBER(key, value_get(input, "keys")) {
        note_hold(sender, key->key, &key->value, step->socket, tick);
    }
    VALUE_EACH_MEMBER(axis, value_get(input, "axes")) {
        note_hold(sender, axis->key, &axis->value, step->socket, tick);
    }
    note_hold(sender, NULL, value_get(value_get(input, "pointer"), "down"), step->socket, tick);
}

void sender_forget_input(Sender *sender) {
    drop_holds(sender);
    sender->input = INPUT_RELEASED;
}

static void note_presence(Sender *sender, const Value *command) {
    sender->presence = command_player(command, "join")    ? PRESENCE_CONNECTED
                       : command_player(command, "leave") ? PRESENCE_ABSENT
                                                          : PRESENCE_LINGERING;
    sender->alone_ns = 0;
    if (sender->presence == PRESENCE_ABSENT) {
        sender_forget_input(sender);
    }
}

static void sender_free(Sender *sender) {
    drop_holds(sender);
    ARRAY_FREE(&sender->holds);
    keys_free(&sender->keys);
    mem_free(sender->name);
}

void summary_free(LogSummary *summary) {
    ARRAY_EACH(sender, &summary->senders) {
        sender_free(sender);
    }
    ARRAY_FREE(&summary->senders);
    keys_free(&summary->keys);
    *summary = (LogSummary){0};
}

static Sender *find_sender(const LogSummary *summary, const char *player) {
    ARRAY_EACH(sender, &summary->senders) {
        if (strcmp(sender->name, player) == 0) {
            return sender;
        }
    }
    return NULL;
}

static Sender *longest_gone(const LogSummary *summary) {
    Sender *found = NULL;
    ARRAY_EACH(sender, &summary->senders) {
        if (sender->input != INPUT_HELD && sender->presence == PRESENCE_ABSENT &&
            (!found || sender->last_seq < found->last_seq)) {
            found = sender;
        }
    }
    return found;
}

Sender *summary_sender(LogSummary *summary, const char *player) {
    Sender *sender = find_sender(summary, player);
    char *name = sender ? NULL : mem_copy_string(player);
    if (!name) {
        return sender;
    }
    if (summary->senders.count >= SENDERS_KEPT && (sender = longest_gone(summary))) {
        sender_free(sender);
    } else if (!(sender = ARRAY_EXTEND(&summary->senders, 1))) {
        mem_free(name);
        return NULL;
    }
    *sender = (Sender){.name = name, .keys.most = PLAYER_KEYS};
    return sender;
}

int64_t summary_find_key(const LogSummary *summary, const Step *step) {
    const Sender *sender = step->player ? find_sender(summary, step->player) : NULL;
    const Keys *keys = sender ? &sender->keys : &summary->keys;
    return step->key ? keys_find(keys, step->key) : 0;
}

bool summary_reserve(LogSummary *summary, const Step *step) {
    Sender *sender = step->player ? summary_sender(summary, step->player) : NULL;
    summary->keys.most = SERVER_KEYS;
    return (sender || !step->player) &&
           (!step->key || keys_reserve(sender ? &sender->keys : &summary->keys));
}

void summary_note(LogSummary *summary, const Step *step, int64_t seq) {
    Sender *sender = step->player ? find_sender(summary, step->player) : NULL;
    if (step->key) {
        keys_add(sender ? &sender->keys : &summary->keys, step->key, seq);
    }
    if (step_is_barrier(step)) {
        summary->barrier = step->from;
    }
    if (sender && step->commands.count && !input_owner(step->commands.items)) {
        note_presence(sender, step->commands.items);
        return;
    }
    for (uint32_t i = 0; sender && i < step->commands.count; i++) {
        note_input(sender, step, &step->commands.items[i]);
    }
    if (sender && step->commands.count) {
        sender->last_seq = seq;
        sender->input = !step->is_release          ? INPUT_HELD
                        : step->commands.count > 1 ? INPUT_RELEASING
                                                   : INPUT_RELEASED;
    }
}

// A flat list of key or null, socket, tick. An axis has its name in a list.
static bool save_holds(const Sender *sender, Arena *arena, Value *out) {
    *out = (Value){.type = VALUE_LIST, .items = ARENA_NEW(arena, Value, 3 * sender->holds.count)};
    for (uint32_t i = 0; out->items && i < sender->holds.count; i++) {
        const Hold *hold = &sender->holds.items[i];
        Value name = hold->key ? value_string(hold->key) : (Value){0}, axis = {.type = VALUE_LIST};
        if (hold->is_axis && !value_append(&axis, name, arena)) {
            return false;
        }
        out->items[out->count++] = hold->is_axis ? axis : name;
        out->items[out->count++] = value_whole(hold->socket);
        out->items[out->count++] = value_whole(hold->tick);
    }
    return out->items != NULL;
}

static void load_holds(Sender *sender, Value list) {
    for (uint32_t i = 0; i + 2 < list.count; i += 3) {
        const Value *hold = &list.items[i];
        bool is_axis = hold->type == VALUE_LIST && hold->count;
        const Value *name = is_axis ? hold->items : hold;
        add_hold(sender, name->type == VALUE_STRING ? name->string : NULL, is_axis,
                 value_to_whole(hold + 1), value_to_whole(hold + 2));
    }
}

static bool save_sender(const Sender *sender, Arena *arena, Value *out) {
    Value keys, holds;
    *out = (Value){.type = VALUE_MAP};
    return keys_save(&sender->keys, arena, &keys) && value_put(out, "keys", keys, arena) &&
           save_holds(sender, arena, &holds) && value_put(out, "holds", holds, arena) &&
           value_put(out, "name", value_string(sender->name), arena) &&
           value_put(out, "input", value_whole(sender->input), arena) &&
           value_put(out, "presence", value_whole(sender->presence), arena) &&
           value_put(out, "seq", value_whole(sender->last_seq), arena);
}

bool summary_save(const LogSummary *summary, Arena *arena, Value *map) {
    uint32_t count = summary->senders.count;
    Value keys,
        senders = {.type = VALUE_LIST, .count = count, .items = ARENA_NEW(arena, Value, count)};
    bool saved = senders.items && keys_save(&summary->keys, arena, &keys);
    for (uint32_t i = 0; saved && i < count; i++) {
        saved = save_sender(&summary->senders.items[i], arena, &senders.items[i]);
    }
    return saved && value_put(map, "keys", keys, arena) &&
           value_put(map, "barrier", value_whole(summary->barrier), arena) &&
           value_put(map, "senders", senders, arena);
}

bool summary_load(LogSummary *summary, const Value *map) {
    Value keys = field_list(map, "keys"), senders = field_list(map, "senders");
    summary_free(summary);
    summary->keys.most = SERVER_KEYS;
    summary->barrier = field_number(map, "barrier");
    bool loaded = keys_load(&summary->keys, &keys);
    for (uint32_t i = 0; loaded && i < senders.count; i++) {
        const Value *saved = &senders.items[i];
        Sender *sender = summary_sender(summary, field_text(saved, "name"));
        keys = field_list(saved, "keys");
        loaded = sender && keys_load(&sender->keys, &keys);
        if (loaded) {
            sender->input = (InputState)field_number(saved, "input");
            sender->presence = (Presence)field_number(saved, "presence");
            sender->last_seq = field_number(saved, "seq");
            load_holds(sender, field_list(saved, "holds"));
        }
    }
    return loaded;
}
