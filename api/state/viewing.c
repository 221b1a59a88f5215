#include "api/state/viewing.h"

#include "core/sim/world/directory.h"

void viewing_free(Viewing *viewing) {
    sight_close(&viewing->sight);
    ARRAY_FREE(&viewing->known);
    ARRAY_FREE(&viewing->events);
}

static bool is_ready(Viewing *viewing, const World *world) {
    return !viewing->failure.code &&
           (viewing->sight.view || sight_open(&viewing->sight, world->document, viewing->name,
                                              viewing->player, &viewing->failure));
}

// Atoms are renumbered from time to time, and their hashes are not.
static uint64_t id_hash(Self self) {
    return atoms_hash(&self.scene->world->atoms, self.object->id);
}

static bool note(Viewing *viewing, Self self) {
    return ARRAY_PUSH(&viewing->known, id_hash(self)) || error_no_memory(&viewing->failure);
}

static int compare_hashes(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// Sorts what has been noted, and drops what is there twice.
static void tidy(Viewing *viewing) {
    if (viewing->sorted != viewing->known.count) {
        ARRAY_SORT_UNIQUE(&viewing->known, compare_hashes);
        viewing->sorted = viewing->known.count;
    }
}

static bool is_known(const Viewing *viewing, Self self) {
    uint64_t hash = id_hash(self);
    uint32_t at = 0;
    LOWER_BOUND(at, viewing->sorted, i, viewing->known.items[i] < hash)
    return at < viewing->sorted && viewing->known.items[at] == hash;
}

bool viewing_look(Viewing *viewing, World *world) {
    Scene *scene = world_scene(world);
    if (!is_ready(viewing, world) || !sight_look(&viewing->sight, scene, &viewing->failure)) {
        return false;
    }
    viewing->known.count = viewing->sorted = 0;
    viewing->has_known = true;
    const uint8_t *verdicts = viewing->sight.verdicts.items;
    for (uint32_t i = 0; viewing->sight.view->test && i < scene->objects.count; i++) {
        if (verdicts[i] == VERDICT_SHOWN && !note(viewing, scene_self(scene, i))) {
            return false;
        }
    }
    return true;
}

// One that has been destroyed goes by the state before. Without such a state it has been judged.
static bool is_remembered(const Viewing *viewing, uint32_t object) {
    return viewing->has_known && viewing->sight.scene->objects.items[object].dead;
}

static bool shows_object(const Viewing *viewing, uint32_t object) {
    const Sight *sight = &viewing->sight;
    if (object == NO_INDEX) {
        return true;
    }
    Self self = scene_self(sight->scene, object);
    return is_remembered(viewing, object) ? sight_is_own(sight, self) || is_known(viewing, self)
                                          : sight_shows(sight, self);
}

static bool has_objects_in(const Event *event, uint32_t scene) {
    return event->scene == scene && (event->a != NO_INDEX || event->b != NO_INDEX);
}

// For the events from `first` on that are of the same scene as that one.
static bool judge_scene(Viewing *viewing, World *world, uint32_t first) {
    Sight *sight = &viewing->sight;
    const Event *events = world->events.items;
    uint32_t scene = events[first].scene;
    if (!sight_begin(sight, &world->scenes[scene], &viewing->failure)) {
        return false;
    }
    for (uint32_t i = first; i < world->events.count; i++) {
        const uint32_t objects[] = {events[i].a, events[i].b};
        for (size_t k = 0; events[i].scene == scene && k < COUNT_OF(objects); k++) {
            if (objects[k] != NO_INDEX && !is_remembered(viewing, objects[k])) {
                sight_ask(sight, objects[k]);
            }
        }
    }
    if (sight->scene->dead_count) {
        tidy(viewing);
    }
    bool ok = sight_judge(sight, &viewing->failure);
    for (uint32_t i = first; ok && i < world->events.count; i++) {
        if (has_objects_in(&events[i], scene)) {
            viewing->events.items[i] =
                shows_object(viewing, events[i].a) && shows_object(viewing, events[i].b);
            ok = events[i].type != EVENT_SPAWN || !viewing->events.items[i] ||
                 note(viewing, scene_self(sight->scene, events[i].a));
        }
    }
    return ok;
}

bool viewing_judge_events(Viewing *viewing, World *world, uint32_t first) {
    uint32_t count = world->events.count;
    if (!is_ready(viewing, world) ||
        !(ARRAY_RESERVE(&viewing->events, count) || error_no_memory(&viewing->failure))) {
        return false;
    }
    for (uint32_t i = first; i < count; i++) {
        viewing->events.items[i] = true;
    }
    for (uint32_t scene = 0; viewing->sight.view->test && scene < world->scene_count; scene++) {
        uint32_t at = first;
        while (at < count && !has_objects_in(&world->events.items[at], scene)) {
            at++;
        }
        if (at < count && !judge_scene(viewing, world, at)) {
            return false;
        }
    }
    return true;
}

bool viewing_hides_value(const Viewing *viewing, const Property *row, double value) {
    const Sight *sight = viewing_sight(viewing);
    if (!sight || !sight->view->test || (row->kind != &KIND_ID && row->kind != &KIND_TEXTURE)) {
        return false;
    }
    World *world = sight->scene->world;
    Self named = world_find_id(world, (Atom)value);
    return !(row->kind == &KIND_TEXTURE && document_named(world->document, (Atom)value)->asset) &&
           !(named.object && sight_shows(sight, named));
}
