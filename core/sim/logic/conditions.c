// A rule's `if`.
#include "core/sim/logic/rules.h"

#include "core/base/memory.h"
#include "core/model/data.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"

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

// The search of a large group for a member that meets a condition. It stops at one that does, and
// goes on from there when it is next asked, so it passes each member and each change only once.
typedef struct GroupSearch {
    const Condition *condition;
    uint32_t place, passed; // In the walk over the group, and how many members that has passed.
    DirtyMark mark;         // Those that it has passed fail, unless they have changed since this.
} GroupSearch;

typedef struct GroupSearches {
    ARRAY(GroupSearch) all; // Sorted by the address of the condition.
} GroupSearches;

enum { FEW_MEMBERS = 8 }; // So many are tested anew each time.

static void searches_destroy(void *data) {
    ARRAY_FREE(&((GroupSearches *)data)->all);
    mem_free(data);
}

// NULL when memory runs out.
static GroupSearch *search_for(World *world, const Condition *condition) {
    if (!world->conditions.data) {
        world->conditions = (Workspace){MEM_NEW(GroupSearches), searches_destroy};
    }
    GroupSearches *searches = world->conditions.data;
    if (!searches) {
        return NULL;
    }
    uint32_t at = 0, count = searches->all.count;
    LOWER_BOUND(at, count, i, (uintptr_t)searches->all.items[i].condition < (uintptr_t)condition)
    if ((at == count || searches->all.items[at].condition != condition) &&
        !array_splice(&searches->all.any, sizeof(GroupSearch), at, 0, 1)) {
        return NULL;
    }
    GroupSearch *search = &searches->all.items[at];
    if (!dirty_list_reaches(world, search->mark) ||
        world->dirty.changed.count - search->mark.next > search->passed) {
        *search = (GroupSearch){condition, .mark = dirty_list_mark(world)};
    }
    return search;
}

static bool search_on(World *world, GroupSearch *search, bool *holds) {
    const Condition *condition = search->condition;
    Handle handle;
    bool ok = true;
    for (DirtyMark mark = search->mark; dirty_list_read(world, &mark, &handle);
         search->mark = mark) {
        Self self = world_self(world, handle);
        ok = self.object->dead || !target_includes(condition->subject, self) ||
             holds_for(self, condition, holds);
        if (!ok || *holds) {
            return ok;
        }
    }
    for (uint32_t place = search->place;
         world_next_member(world, condition->subject.items[0], &place, &handle);
         search->place = place, search->passed++) {
        ok = holds_for(world_self(world, handle), condition, holds);
        if (!ok || *holds) {
            break;
        }
    }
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
    Self named = name == ATOM_CAMERA ? scene_self(world_scene(world), world_scene(world)->camera)
                                     : world_find_id(world, name);
    bool ok = !named.object || holds_for(named, condition, holds);
    Handle handle;
    for (uint32_t place = 0, tested = 0;
         ok && !*holds && world_next_member(world, name, &place, &handle); tested++) {
        if (tested == FEW_MEMBERS) {
            GroupSearch *search = search_for(world, condition);
            return search && search_on(world, search, holds);
        }
        ok = holds_for(world_self(world, handle), condition, holds);
    }
    return ok;
}

bool conditions_hold(World *world, const Rule *rule, const Event *event, bool *hold) {
    bool ok = *hold = true;
    for (uint32_t i = 0; ok && *hold && i < rule->conditions.count; i++) {
        ok = holds_for_any(world, &rule->conditions.items[i], event, hold);
    }
    return ok;
}
