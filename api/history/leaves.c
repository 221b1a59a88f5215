// What a `leave` drops: its player's inputs for later ticks.
#include "api/history/step.h"
#include "api/json/fields.h"

// The players who leave in a step. Zero is empty.
typedef struct Leavers {
    Atoms names;
    ARRAY(int64_t) ticks; // Of each one's earliest `leave`, by atom less 1.
    int64_t first_tick;   // Of them all.
} Leavers;

static bool add_leaver(Leavers *leavers, const char *player, int64_t tick) {
    Atom name = atoms_add_string(&leavers->names, player);
    if (!name || (name > leavers->ticks.count && !ARRAY_PUSH(&leavers->ticks, tick))) {
        return false;
    }
    int64_t *earliest = &leavers->ticks.items[name - 1];
    *earliest = tick < *earliest ? tick : *earliest;
    leavers->first_tick = tick < leavers->first_tick ? tick : leavers->first_tick;
    return true;
}

// The tick of the `leave` that drops this command; or -1.
static int64_t dropped_at(const Leavers *leavers, const Value *command) {
    const char *owner = leavers->ticks.count ? input_owner(command) : NULL;
    Atom name = owner ? atoms_find_string(&leavers->names, owner) : 0;
    return name && field_number(command, "tick") > leavers->ticks.items[name - 1]
               ? leavers->ticks.items[name - 1]
               : -1;
}

// A dropped input of the step itself keeps its place in the list, which errors' pointers count.
static bool empty_input(Value *input, int64_t tick, Arena *arena) {
    Value empty = VALUE_MAP_OF({"tick", value_whole(tick)}, {"do", value_string("input")},
                               {"player", value_string(input_owner(input))});
    return value_copy(&empty, arena, input);
}

// Goes through the step from its end, since a `leave` drops only the inputs that stand before it.
static bool find_leavers(Step *step, Leavers *out, Arena *arena) {
    out->first_tick = INT64_MAX;
    for (uint32_t i = step->commands.count; i--;) {
        Value *command = &step->commands.items[i];
        const char *player = command_player(command, "leave");
        if (player && !add_leaver(out, player, field_number(command, "tick"))) {
            return false;
        }
        int64_t tick = dropped_at(out, command);
        if (tick >= 0 && !empty_input(command, tick, arena)) {
            return false;
        }
    }
    return true;
}

static bool list_dropped(const Leavers *leavers, const History *history, Arena *arena, Value *out,
                         Error *err) {
    // Mostly one player leaves, and then no other command need be unpacked.
    const char *only = leavers->ticks.count == 1 ? atoms_string(&leavers->names, 1) : NULL;
    Value waiting;
    if (!history_waiting(history, leavers->first_tick, only, arena, &waiting, err)) {
        return false;
    }
    *out = (Value){VALUE_LIST, .items = waiting.items};
    VALUE_EACH_ITEM(command, &waiting) {
        if (dropped_at(leavers, command) >= 0) {
            out->items[out->count++] = *command;
        }
    }
    return true;
}

bool step_drop_for_leaves(Step *step, const History *history, Arena *arena, Error *err) {
    Leavers leavers = {0};
    bool ok = (find_leavers(step, &leavers, arena) || error_no_memory(err)) &&
              (!leavers.ticks.count || list_dropped(&leavers, history, arena, &step->dropped, err));
    atoms_free(&leavers.names);
    ARRAY_FREE(&leavers.ticks);
    return ok;
}
