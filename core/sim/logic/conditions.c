// A rule's `if`.
#include "core/sim/logic/rules.h"

#include "core/model/data.h"
#include "core/sim/world/directory.h"

static bool compare(const Value *left, Comparison comparison, const Value *right) {
    if (comparison == IS_EQ || comparison == IS_NE) {
        return value_equal(left, right) == (comparison == IS_EQ);
    }
    if (left->type != VALUE_NUMBER || right->type != VALUE_NUMBER) {
        return false;
    }
    return left->number == right->number  ? comparison == IS_LTE || comparison == IS_GTE
           : left->number < right->number ? comparison == IS_LT || comparison == IS_LTE
                                          : comparison == IS_GT || comparison == IS_GTE;
}

// Reads the property as state shows it; what the object lacks is null.
static bool holds_for(Self self, const Condition *condition, bool *holds) {
    World *world = self.scene->world;
    Value value = {.type = VALUE_NULL}, operand;
    arena_reset(&world->scratch);
    bool ok = data_open(&world->atoms, condition->operand, &world->scratch, &operand);
    ARRAY_EACH(selector, &condition->selectors) {
        const Property *property = selector->property;
        if (ok && selector_applies(selector, self)) {
            ok = property_show(property, self, &world->scratch, &value);
        }
    }
    if (ok && condition->member) {
        const Value *member = data_member(&value, atoms_string(&world->atoms, condition->member));
        value = member ? *member : (Value){.type = VALUE_NULL};
    }
    *holds = ok && compare(&value, condition->comparison, &operand);
    return ok;
}

static bool holds_for_any(World *world, const Condition *condition, const Event *event,
                          bool *holds) {
    Atom name = condition->subject.items[0];
    *holds = false;
    // Taken straight from the event, because what has been destroyed can still be asked about.
    if (event && (name == ATOM_A || name == ATOM_B)) {
        Handle handle = {event->scene, name == ATOM_A ? event->a : event->b};
        return handle.object == NO_INDEX || holds_for(world_self(world, handle), condition, holds);
    }
    Handles members = {0};
    bool ok = world_find(world, condition->subject, event, &members);
    for (uint32_t i = 0; ok && !*holds && i < members.count; i++) {
        ok = holds_for(world_self(world, members.items[i]), condition, holds);
    }
    ARRAY_FREE(&members);
    return ok;
}

bool conditions_hold(World *world, const Rule *rule, const Event *event, bool *hold) {
    bool ok = *hold = true;
    for (uint32_t i = 0; ok && *hold && i < rule->conditions.count; i++) {
        ok = holds_for_any(world, &rule->conditions.items[i], event, hold);
    }
    return ok;
}
