#include "core/sim/world/world.h"

#include "core/base/memory.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/dirty_list.h"
#include "core/sim/world/tables.h"

World *world_create_empty(const Document *document, uint32_t scene_count, Error *err) {
    World *world = MEM_NEW(World);
    Scene *scenes = mem_zeroed(scene_count, sizeof *scenes);
    if (!world || !scenes) {
        mem_free(world);
        mem_free(scenes);
        error_no_memory(err);
        return NULL;
    }
    schema_initialise(&WORLD_SCHEMA, world);
    world->document = document_retain(document);
    world->seed = document->seed;
    world->atoms.parent = &document->atoms;
    world->scenes = scenes;
    world->scene_count = scene_count;
    for (uint32_t i = 0; i < scene_count; i++) {
        scenes[i].world = world;
        scenes[i].spec = i < document->scenes.count ? &document->scenes.items[i] : NULL;
    }
    return world;
}

static void free_tables(const Table *tables, void *owner) {
    for (const Table *table = tables; table->name; table++) {
        array_free(table_rows(table, owner));
    }
}

static void free_workspace(Workspace *workspace) {
    if (workspace->data) {
        workspace->destroy(workspace->data);
    }
}

void world_destroy(World *world) {
    if (!world) {
        return;
    }
    for (uint32_t i = 0; i < world->scene_count; i++) {
        Scene *scene = &world->scenes[i];
        scene_clear(scene);
        free_tables(SCENE_TABLES, scene);
        ARRAY_FREE(&scene->objects);
        ARRAY_FREE(&scene->pool);
        ARRAY_FREE(&scene->steppers);
        ARRAY_FREE(&scene->tilemaps);
        ARRAY_FREE(&scene->item_owners);
    }
    free_tables(WORLD_TABLES, world);
    world_destroy(world->before_restart);
    mem_free(world->scenes);
    atoms_free(&world->atoms);
    directory_free(&world->directory);
    arena_free(&world->scratch);
    ARRAY_FREE(&world->listeners);
    ARRAY_FREE(&world->dirty.changed);
    free_workspace(&world->physics);
    free_workspace(&world->script);
    free_workspace(&world->queries);
    free_workspace(&world->conditions);
    free_workspace(&world->viewer);
    document_release(world->document);
    mem_free(world);
}

static bool assign_tables(const Table *tables, void *to, const void *from) {
    for (const Table *table = tables; table->name; table++) {
        if (!array_assign(table_rows(table, to), table_rows(table, from), table->schema->size)) {
            return false;
        }
    }
    return true;
}

static bool assign_scene(Scene *to, const Scene *from) {
    scene_clear(to);
    bool ok = ARRAY_ASSIGN(&to->objects, &from->objects);
    ARRAY_EACH(object, &to->objects) {
        if (object->items.items) {
            Array theirs = object->items;
            object->items = (Array){0};
            ok = ok && array_assign(&object->items, &theirs, object->type->item.size);
        }
    }
    to->clock = from->clock;
    to->camera = from->camera;
    to->dead_count = from->dead_count;
    return ok && ARRAY_ASSIGN(&to->pool, &from->pool) &&
           ARRAY_ASSIGN(&to->steppers, &from->steppers) &&
           ARRAY_ASSIGN(&to->tilemaps, &from->tilemaps) &&
           ARRAY_ASSIGN(&to->item_owners, &from->item_owners) &&
           assign_tables(SCENE_TABLES, to, from);
}

void world_drop_held(World *world) {
    world_destroy(world->before_restart);
    world->before_restart = NULL;
}

static bool assign_held(World *to, const World *held, Error *err) {
    if (held && to->before_restart) {
        return world_assign(to->before_restart, held, err);
    }
    world_drop_held(to);
    return !held || (to->before_restart = world_copy(held, err));
}

bool world_assign(World *to, const World *from, Error *err) {
    memcpy(to, from, WORLD_SCHEMA.size);
    to->out_of_memory = false;
    to->quiet_until = 0;
    to->revision++;
    dirty_list_reset(to);
    bool ok = assign_tables(WORLD_TABLES, to, from) && atoms_assign(&to->atoms, &from->atoms) &&
              directory_assign(&to->directory, &from->directory);
    for (uint32_t i = 0; ok && i < to->scene_count; i++) {
        ok = assign_scene(&to->scenes[i], &from->scenes[i]);
    }
    return ok ? assign_held(to, from->before_restart, err) : error_no_memory(err);
}

World *world_copy(const World *world, Error *err) {
    World *copy = world_create_empty(world->document, world->scene_count, err);
    if (copy && !world_assign(copy, world, err)) {
        world_destroy(copy);
        return NULL;
    }
    return copy;
}

// What only steps a world is left out, since within a tick it need not be fit for a snapshot.
bool world_hold_still(World *world, Error *err) {
    world_drop_held(world);
    World *held = world->before_restart = world_copy(world, err);
    if (!held) {
        return false;
    }
    held->events.count = 0;
    for (Scene *scene = held->scenes; scene < held->scenes + held->scene_count; scene++) {
        scene->tweens.count = scene->tracks.count = scene->stops.count = 0;
        scene->delays.count = scene->delay_objects.count = 0;
    }
    return true;
}

const Document *world_document(const World *world) {
    return world->document;
}

int64_t world_tick(const World *world) {
    return world->tick;
}

static size_t weigh_tables(const Table *tables, const void *owner) {
    size_t weight = 0;
    for (const Table *table = tables; table->name; table++) {
        weight += table_rows(table, owner)->capacity * table->schema->size;
    }
    return weight;
}

size_t world_weight(const World *world) {
    size_t weight = sizeof *world + weigh_tables(WORLD_TABLES, world) +
                    atoms_weight(&world->atoms) + directory_weight(&world->directory) +
                    world->scratch.bytes;
    for (uint32_t i = 0; i < world->scene_count; i++) {
        const Scene *scene = &world->scenes[i];
        weight += sizeof *scene + weigh_tables(SCENE_TABLES, scene) +
                  scene->objects.capacity * sizeof(Object) +
                  scene->pool.capacity * sizeof(uint64_t) +
                  (scene->steppers.capacity + scene->tilemaps.capacity) * sizeof(uint32_t);
        ARRAY_EACH(index, &scene->item_owners) {
            const Object *object = &scene->objects.items[*index];
            weight += object->items.capacity * object->type->item.size;
        }
    }
    return weight + (world->before_restart ? world_weight(world->before_restart) : 0);
}

uint32_t world_new_mark(World *world) {
    if (world->mark == UINT32_MAX) {
        world->mark = 0;
        for (uint32_t i = 0; i < world->scene_count; i++) {
            ARRAY_EACH(object, &world->scenes[i].objects) {
                object->mark = 0;
            }
        }
    }
    return ++world->mark;
}

bool world_check_memory(World *world, Error *err) {
    bool out_of_memory = world->out_of_memory;
    world->out_of_memory = false;
    return !out_of_memory || error_no_memory(err);
}

bool world_raise(World *world, Event event, Error *err) {
    event.a = EVENT_INFO[event.type].has_a ? event.a : NO_INDEX;
    event.b = EVENT_INFO[event.type].has_b ? event.b : NO_INDEX;
    return ARRAY_PUSH(&world->events, event) || error_no_memory(err);
}
