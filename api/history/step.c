#include "api/history/step.h"

#include "api/document/commands/live.h"
#include "api/document/targets.h"
#include "api/history/pointing.h"
#include "api/json/fields.h"
#include "api/json/write.h"
#include "core/base/hash.h"

#include <math.h>

static const char *const STEP_KEYS[] = {"commands", "ticks", "key", "drop", NULL};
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
    if (!fields_whole(body, NULL, "ticks", 0, &ticks, errors)) {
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

static bool read_drop(Step *step, const Value *body, Errors *errors) {
    const Value *drop = value_get(body, "drop");
    if (drop && drop->type != VALUE_BOOL) {
        return fields_refuse(body, "drop", "true or false", errors);
    }
    step->may_drop = drop && drop->flag;
    return !step->may_drop || !step->player ||
           errors_add(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "drop"),
                      "a player may not drop commands");
}

bool step_read(Step *step, const Value *body, const StepTerms *terms, Arena *arena,
               Errors *errors) {
    *step = step_at(terms->tick);
    step->player = terms->player;
    step->socket = terms->socket;
    bool good = fields_check(body, NULL, STEP_KEYS, errors);
    good &= read_drop(step, body, errors);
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
    return history_waiting(history, step->from, NULL, arena, &others.waiting, &err) &&
                   history_groups(history, arena, &others.past, &err)
               ? live_check(world, &step->commands, &COMMANDS, &others, errors)
               : errors_push(errors, &err);
}

static bool stamp(Value *command, int64_t tick, Arena *arena) {
    Value stamped = {VALUE_MAP, .members = ARENA_NEW(arena, Member, command->count + 1)};
    if (!stamped.members) {
        return false;
    }
    value_add(&stamped, "tick", value_whole(tick));
    VALUE_EACH_MEMBER(member, command) {
        if (strcmp(member->key, "tick") != 0 && strcmp(member->key, "at") != 0) {
            value_add(&stamped, member->key, member->value);
        }
    }
    *command = stamped;
    return true;
}

static bool check_names(const Value *keys, const Path *path, const Limits *limits, Errors *errors) {
    Error err;
    VALUE_EACH_MEMBER(member, keys) {
        if (!LIMIT_CHECK(limits, key_name_bytes, strlen(member->key), &err)) {
            return errors_push_at(errors, path, &err);
        }
    }
    return true;
}

// Holds a player's inputs, which have their ticks, to the limits of a player.
static bool check_player(const Step *step, const History *history, const Document *document,
                         Errors *errors) {
    const Limits *limits = &document->engine->limits;
    Buffer packed = {0};
    size_t waiting = 0;
    Error err;
    bool good = true;
    for (uint32_t i = 0; good && i < step->commands.count; i++) {
        const Value *input = &step->commands.items[i];
        const Path *path = PATH_INDEX(&COMMANDS, i);
        int64_t ahead = field_number(input, "tick") - step->from;
        double ahead_ms = floor((double)ahead * 1000 / document->tick_rate);
        good = check_names(value_get(input, "keys"), PATH_KEY(path, "keys"), limits, errors) &&
               check_names(value_get(input, "axes"), PATH_KEY(path, "axes"), limits, errors) &&
               (LIMIT_CHECK(limits, input_ahead_ms, ahead_ms, &err) ||
                errors_push_at(errors, path, &err));
        if (ahead > 0) {
            buffer_clear(&packed);
            value_pack(input, &packed);
            waiting += input_weight(packed.size);
        }
    }
    buffer_free(&packed);
    waiting += waiting ? history_waiting_inputs(history, step->from, step->player) : 0;
    return good && (LIMIT_CHECK(limits, waiting_inputs, waiting, &err) ||
                    errors_push_at(errors, &COMMANDS, &err));
}

// The tick at which a checked command runs.
static int64_t place(const Step *step, const Value *command, int64_t named, int64_t window,
                     int64_t barrier) {
    // With a back-dated message, a player could act on what they have seen since.
    bool may_be_late = input_owner(command) && !value_get(command, "message");
    if (named < 0 || named < step->from - (may_be_late ? window : 0)) {
        return step->from;
    }
    return named > barrier ? named : barrier;
}

bool step_schedule(Step *step, History *history, const StepTerms *terms, Arena *arena,
                   Errors *errors) {
    if (step->commands.count && !check_commands(step, history, arena, errors)) {
        return false;
    }
    Error err;
    if (terms->view &&
        !pointing_fill(step, history_world(history), terms->view, terms->player, arena, &err)) {
        return errors_push(errors, &err);
    }
    int64_t barrier = step_is_barrier(step) ? step->from : terms->barrier;
    barrier = barrier > history_first_tick(history) ? barrier : history_first_tick(history);
    int64_t searched = step->from; // The history has no `leave` between this tick and now.
    for (uint32_t i = 0; i < step->commands.count; i++) {
        Value *command = &step->commands.items[i];
        int64_t named = live_tick(terms->document, command),
                tick = place(step, command, named, terms->window, barrier);
        if (tick < searched) { // No command goes back past a `leave`.
            searched = history_after_leaves(history, tick, searched);
            barrier = searched > tick ? searched : barrier;
            tick = searched;
        }
        if (named >= 0 && tick != named && tick > step->applied_at) {
            step->applied_at = tick;
        }
        if (!stamp(command, tick, arena)) {
            return errors_no_memory(errors);
        }
        if (tick == step->from && command_player(command, "leave")) {
            barrier = tick;
        }
    }
    return (step_drop_for_leaves(step, history, arena, &err) || errors_push(errors, &err)) &&
           (!step->player || check_player(step, history, terms->document, errors));
}

static bool has_numbered_name(const Value *value) {
    bool has = value->type == VALUE_STRING && name_is_numbered(value->string);
    for (uint32_t i = 0; !has && value->type == VALUE_LIST && i < value->count; i++) {
        has = has_numbered_name(&value->items[i]);
    }
    for (uint32_t i = 0; !has && value->type == VALUE_MAP && i < value->count; i++) {
        has = has_numbered_name(&value->members[i].value);
    }
    return has;
}

bool step_is_barrier(const Step *step) {
    VALUE_EACH_ITEM(command, &step->commands) {
        if (!input_owner(command) && has_numbered_name(command)) {
            return true;
        }
    }
    return false;
}

bool step_add(Step *step, const char *verb, const char *player, Arena *arena) {
    Value command = VALUE_MAP_OF({"tick", value_whole(step->from)}, {"do", value_string(verb)},
                                 {"player", value_string(player)}),
          kept;
    return value_copy(&command, arena, &kept) && value_append(&step->commands, kept, arena);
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
        json_member_number(out, "rewoundTo", (double)rewound_to);
    }
    if (step->applied_at >= 0) {
        json_member_number(out, "appliedAt", (double)step->applied_at);
    }
}

// The names are stored, a set of them for every step: they are short, and they never change. Those
// after "c" are left out where they say nothing.
Blob *step_pack(const Step *step) {
    Member members[9] = {{"f", value_whole(step->from)},
                         {"t", value_whole(step->to)},
                         {"k", value_whole(step->key)},
                         {"c", step->commands}};
    Value tree = {.type = VALUE_MAP, .count = 4, .members = members};
    if (step->applied_at >= 0) {
        members[tree.count++] = (Member){"l", value_whole(1 + step->from - step->applied_at)};
    }
    if (step->player) {
        members[tree.count++] = (Member){"p", value_string(step->player)};
        members[tree.count++] = (Member){"s", value_whole(step->socket)};
    }
    if (step->is_release) {
        members[tree.count++] = (Member){"r", value_whole(1)};
    }
    if (step->dropped.count) {
        members[tree.count++] = (Member){"d", step->dropped};
    }
    return fields_pack(&tree);
}

bool step_unpack(Step *step, const Blob *record, Arena *arena, Error *err) {
    Value tree;
    if (!fields_unpack(record, arena, &tree, err)) {
        return false;
    }
    int64_t from = field_number(&tree, "f"), late = field_number(&tree, "l");
    *step = (Step){.from = from,
                   .to = field_number(&tree, "t"),
                   .key = field_number(&tree, "k"),
                   .commands = field_list(&tree, "c"),
                   .dropped = field_list(&tree, "d"),
                   .applied_at = late ? 1 + from - late : -1,
                   .player = value_get(&tree, "p") ? field_text(&tree, "p") : NULL,
                   .socket = field_number(&tree, "s"),
                   .is_release = field_number(&tree, "r")};
    return true;
}
