#include "server/sessions/step.h"

#include "api/document/live.h"
#include "api/json/write.h"
#include "core/base/hash.h"
#include "server/sessions/fields.h"

static const char *const STEP_KEYS[] = {"commands", "ticks", "key", NULL};
static const Path COMMANDS = {.key = "commands"};

// Players choose their keys without knowing of each other, so each has a space of their own.
static bool read_key(Step *step, const Value *body, const char *player, Errors *errors) {
    const Value *key = value_get(body, "key");
    if (!key) {
        return true;
    }
    if (key->type != VALUE_STRING && key->type != VALUE_NUMBER) {
        return fields_refuse(body, "key", "a string or a number", errors);
    }
    Buffer text = {0};
    json_write_value(&text, key);
    if (player) {
        buffer_printf(&text, " %s", player); // Or key 1 of player "11" would be key 11 of "1".
    }
    bool written = !text.failed;
    step->key = written ? (int64_t)(hash_bytes(text.bytes, text.size) >> 11) | 1 : 0;
    buffer_free(&text);
    return written || errors_no_memory(errors);
}

static bool read_ticks(Step *step, const Value *body, const StepTerms *terms, Errors *errors) {
    const Path *path = PATH_KEY(NULL, "ticks");
    int64_t ticks = terms->is_realtime || terms->player ? 0 : 1;
    if (!fields_whole(body, "ticks", 0, &ticks, errors)) {
        return false;
    }
    if (ticks && terms->is_realtime) {
        return errors_add(errors, ERROR_VALUE, path,
                          "a realtime session steps itself, and takes only commands");
    }
    if (ticks && terms->player) {
        return errors_add(errors, ERROR_FORBIDDEN, path, "a player may not step the session");
    }
    Error err;
    const Limits *limits = &terms->document->engine->limits;
    step->to = step->from + ticks;
    return LIMIT_CHECK(limits, seek_seconds, (double)ticks / terms->document->tick_rate, &err) ||
           errors_push_at(errors, path, &err);
}

static bool confine(Value *command, const Path *path, const char *player, Arena *arena,
                    Errors *errors) {
    if (strcmp(field_text(command, "do"), "input") != 0) {
        return errors_add(errors, ERROR_FORBIDDEN, path, "a player may send only \"input\"");
    }
    if (value_get(command, "player") && strcmp(field_text(command, "player"), player) != 0) {
        return errors_add(errors, ERROR_FORBIDDEN, PATH_KEY(path, "player"),
                          "this socket belongs to another player");
    }
    return value_put(command, "player", value_string(player), arena) || errors_no_memory(errors);
}

static bool read_commands(Step *step, const Value *body, const char *player, Arena *arena,
                          Errors *errors) {
    const Value *list = value_get(body, "commands");
    if (!list) {
        return true;
    }
    if (list->type != VALUE_LIST) {
        return fields_refuse(body, "commands", "a list of commands", errors);
    }
    step->commands.items = arena_copy(arena, list->items, list->count * sizeof(Value));
    if (!step->commands.items) {
        return errors_no_memory(errors);
    }
    step->commands.count = list->count;
    bool allowed = true;
    for (uint32_t i = 0; player && allowed && i < list->count; i++) {
        allowed =
            confine(&step->commands.items[i], PATH_INDEX(&COMMANDS, i), player, arena, errors);
    }
    return allowed;
}

bool step_read(Step *step, const Value *body, const StepTerms *terms, Arena *arena,
               Errors *errors) {
    *step = (Step){.from = terms->tick, .commands.type = VALUE_LIST};
    bool good = fields_check(body, STEP_KEYS, errors);
    good &= read_key(step, body, terms->player, errors);
    good &= read_ticks(step, body, terms, errors);
    good &= read_commands(step, body, terms->player, arena, errors);
    return good;
}

static bool check_commands(const Step *step, History *history, Arena *arena, Errors *errors) {
    // There may be many other commands, and they matter only if a target is found nowhere else.
    World *world = history_world(history);
    Errors first_try = {0};
    bool good = live_check(world, &step->commands, &COMMANDS, NULL, &first_try);
    errors_free(&first_try);
    if (good) {
        return true;
    }
    LiveOthers others;
    Error err;
    return history_waiting(history, arena, &others.waiting, &err) &&
                   history_groups(history, arena, &others.past, &err)
               ? live_check(world, &step->commands, &COMMANDS, &others, errors)
               : errors_push(errors, &err);
}

static bool stamp(Value *command, int64_t tick, Arena *arena) {
    Member *members = ARENA_NEW(arena, Member, command->count + 1);
    if (!members) {
        return false;
    }
    uint32_t count = 0;
    members[count++] = (Member){"tick", value_whole(tick)};
    for (uint32_t i = 0; i < command->count; i++) {
        const char *key = command->members[i].key;
        if (strcmp(key, "tick") != 0 && strcmp(key, "at") != 0) {
            members[count++] = command->members[i];
        }
    }
    *command = (Value){.type = VALUE_MAP, .count = count, .members = members};
    return true;
}

static bool is_input_of(const Value *command, const char *player) {
    const char *own = value_get(command, "player") ? field_text(command, "player") : "default";
    return strcmp(field_text(command, "do"), "input") == 0 && strcmp(own, player) == 0;
}

// Just `do`, `player` and `release`, as when a socket closes.
static bool is_bare_release(const Value *commands) {
    const Value *release = commands->count == 1 ? value_get(commands->items, "release") : NULL;
    return value_is(release, VALUE_BOOL) && release->flag && commands->items->count == 3;
}

// A key that a player has sent for a later tick would otherwise stay down after they have left.
static bool repeat_release(Step *step, History *history, const char *player, Arena *arena,
                           Errors *errors) {
    Value waiting;
    Error err;
    if (!history_waiting(history, arena, &waiting, &err)) {
        return errors_push(errors, &err);
    }
    int64_t last = step->from;
    for (uint32_t i = 0; i < waiting.count; i++) {
        const Value *command = &waiting.items[i];
        last = is_input_of(command, player) ? field_number(command, "tick") : last;
    }
    Value again = step->commands.items[0];
    return last <= step->from ||
           (stamp(&again, last, arena) && value_append(&step->commands, again, arena)) ||
           errors_no_memory(errors);
}

bool step_schedule(Step *step, History *history, const StepTerms *terms, Arena *arena,
                   Errors *errors) {
    if (step->commands.count && !check_commands(step, history, arena, errors)) {
        return false;
    }
    bool leaves = terms->player && is_bare_release(&step->commands);
    for (uint32_t i = 0; i < step->commands.count; i++) {
        Value *command = &step->commands.items[i];
        int64_t tick = live_tick(terms->document, command);
        bool is_input = strcmp(field_text(command, "do"), "input") == 0;
        if (tick < step->from - (is_input ? terms->window : 0) || tick < 0) {
            step->was_late |= tick >= 0;
            tick = step->from;
        }
        if (!stamp(command, tick, arena)) {
            return errors_no_memory(errors);
        }
    }
    return !leaves || repeat_release(step, history, terms->player, arena, errors);
}

int64_t step_first_tick(const Step *step) {
    int64_t earliest = INT64_MAX;
    for (uint32_t i = 0; i < step->commands.count; i++) {
        int64_t tick = field_number(&step->commands.items[i], "tick");
        earliest = tick < earliest ? tick : earliest;
    }
    return earliest;
}

void step_write_notes(const Step *step, Buffer *out) {
    int64_t rewound_to = step_first_tick(step);
    if (rewound_to < step->from) {
        json_write_key(out, "rewoundTo");
        json_write_number(out, (double)rewound_to);
    }
    if (step->was_late) {
        json_write_key(out, "appliedAt");
        json_write_number(out, (double)step->from);
    }
}

// The names are stored, a set of them for every step: they are short, and they never change.
Blob *step_pack(const Step *step) {
    return fields_pack(&VALUE_MAP_OF({"f", value_whole(step->from)}, {"t", value_whole(step->to)},
                                     {"k", value_whole(step->key)}, {"c", step->commands},
                                     {"l", value_whole(step->was_late)}));
}

bool step_unpack(Step *step, const Blob *record, Arena *arena, Error *err) {
    Value tree;
    if (!fields_unpack(record, arena, &tree, err)) {
        return false;
    }
    *step = (Step){.from = field_number(&tree, "f"),
                   .to = field_number(&tree, "t"),
                   .key = field_number(&tree, "k"),
                   .commands = field_list(&tree, "c"),
                   .was_late = field_number(&tree, "l")};
    return true;
}
