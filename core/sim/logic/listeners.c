#include "core/sim/logic/listeners.h"

typedef ARRAY(RuleListener) Listeners;

static uint64_t key_of(const RuleListener *listener) {
    return (uint64_t)listener->on << 40 | (uint64_t)listener->filter << 32 | listener->atom;
}

static int compare_rules(const void *left, const void *right) {
    const RuleListener *a = left, *b = right;
    return COMPARE(a->rule, b->rule);
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = key_of(left), b = key_of(right);
    return a != b ? COMPARE(a, b) : compare_rules(left, right);
}

// The first of the sorted `listeners` whose key is at least `key`.
static uint32_t lower_bound(const RuleListener *listeners, uint32_t count, uint64_t key) {
    uint32_t at = 0;
    LOWER_BOUND(at, count, i, key_of(&listeners[i]) < key)
    return at;
}

// Adds a listener for each atom that passes the filter, if the rule has that one.
static bool add_filter(const SceneSpec *scene, uint32_t index, Filter filter, Listeners *out) {
    const Rule *rule = &scene->rules.items[index];
    Atom only = filter == FILTER_NAME ? rule->name : filter == FILTER_PLAYER ? rule->player : 0;
    Target atoms = filter == FILTER_A   ? rule->a
                   : filter == FILTER_B ? rule->b
                                        : (Target){&only, only || filter == FILTER_NONE};
    ARRAY_EACH(atom, &atoms) {
        if (!ARRAY_PUSH(out, (RuleListener){rule->on, filter, *atom, index})) {
            return false;
        }
    }
    return true;
}

// How many of `all` share a key with the listeners of `list` from `first` on.
static uint64_t count_sharing(const Listeners *all, const Listeners *list, uint32_t first) {
    uint64_t sharing = 0;
    for (uint32_t i = first; i < list->count; i++) {
        uint64_t key = key_of(&list->items[i]);
        sharing +=
            lower_bound(all->items, all->count, key + 1) - lower_bound(all->items, all->count, key);
    }
    return sharing;
}

static bool add_rarest_filter(const SceneSpec *scene, uint32_t rule, const Listeners *all,
                              Listeners *out) {
    Filter rarest = FILTER_NONE;
    uint64_t least = UINT64_MAX;
    uint32_t first = out->count;
    for (Filter filter = FILTER_NAME; filter <= FILTER_B; filter++, out->count = first) {
        if (!add_filter(scene, rule, filter, out)) {
            return false;
        }
        uint64_t sharing = count_sharing(all, out, first);
        if (sharing && sharing < least) {
            least = sharing;
            rarest = filter;
        }
    }
    return add_filter(scene, rule, rarest, out);
}

bool listeners_list(SceneSpec *scene, Arena *arena) {
    Listeners all = {0}, chosen = {0};
    bool ok = true;
    for (uint32_t rule = 0; ok && rule < scene->rules.count; rule++) {
        for (Filter filter = FILTER_NAME; ok && filter <= FILTER_B; filter++) {
            ok = add_filter(scene, rule, filter, &all);
        }
    }
    ARRAY_SORT(&all, compare_keys);
    for (uint32_t rule = 0; ok && rule < scene->rules.count; rule++) {
        ok = add_rarest_filter(scene, rule, &all, &chosen);
    }
    ARRAY_SORT(&chosen, compare_keys);
    if (ok && chosen.count) {
        scene->listeners.items =
            arena_copy(arena, chosen.items, chosen.count * sizeof(RuleListener));
        ok = scene->listeners.items != NULL;
        scene->listeners.count = ok ? chosen.count : 0;
    }
    ARRAY_FREE(&all);
    ARRAY_FREE(&chosen);
    return ok;
}

static bool find_atom(World *world, const Event *event, Filter filter, Atom atom) {
    const SceneSpec *scene = world_scene(world)->spec;
    const RuleListener *listeners = scene->listeners.items;
    uint64_t key = key_of(&(RuleListener){.on = event->type, filter, atom});
    bool ok = true;
    for (uint32_t i = lower_bound(listeners, scene->listeners.count, key);
         ok && i < scene->listeners.count && key_of(&listeners[i]) == key; i++) {
        ok = ARRAY_PUSH(&world->listeners, listeners[i]);
    }
    return ok;
}

// By its id, and by each of its groups.
static bool find_object(World *world, const Event *event, Filter filter, uint32_t object) {
    if (object == NO_INDEX) {
        return true;
    }
    const Scene *scene = &world->scenes[event->scene];
    const Membership *rows = scene->memberships.items;
    bool ok = find_atom(world, event, filter, scene->objects.items[object].id);
    for (uint32_t i = rows_lower_bound(&scene->memberships.any, sizeof *rows, object);
         ok && i < scene->memberships.count && rows[i].object == object; i++) {
        ok = find_atom(world, event, filter, rows[i].group);
    }
    return ok;
}

bool listeners_find(World *world, const Event *event) {
    world->listeners.count = 0;
    if (!world_scene(world)->spec->listeners.count) {
        return true;
    }
    if (!find_atom(world, event, FILTER_NONE, 0) ||
        !find_atom(world, event, FILTER_NAME, event->name) ||
        !find_atom(world, event, FILTER_PLAYER, event->player) ||
        !find_object(world, event, FILTER_A, event->a) ||
        !find_object(world, event, FILTER_B, event->b)) {
        return false;
    }
    ARRAY_SORT_UNIQUE(&world->listeners, compare_rules);
    return true;
}
