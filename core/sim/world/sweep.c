// Gives back what a world no longer uses, so that it can run for ever.
#include "core/sim/world/tables.h"

#include "core/base/memory.h"
#include "core/sim/world/directory.h"

// Keeps the rows whose objects live, under their new numbers.
static void sweep_rows(Array *rows, const Schema *schema, const uint32_t *numbers) {
    enum { REFERENCES_MAX = 4 };
    uint32_t offsets[REFERENCES_MAX], count = 0, kept = 0;
    for (const Property *field = schema->properties; field->name; field++) {
        if (field->kind->storage == STORE_OBJECT && count < REFERENCES_MAX) {
            offsets[count++] = field->offset;
        }
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        char *row = row_at(rows, schema, i);
        bool lives = true;
        for (uint32_t k = 0; k < count; k++) {
            uint32_t *object = (uint32_t *)(row + offsets[k]);
            if (*object != NO_INDEX) {
                *object = numbers[*object];
                lives &= *object != NO_INDEX;
            }
        }
        if (lives && kept++ != i) {
            memcpy(row_at(rows, schema, kept - 1), row, schema->size);
        }
    }
    rows->count = kept;
}

static void sweep_objects(Scene *scene, uint32_t *numbers) {
    uint32_t kept = 0, words = 0;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        Object object = scene->objects.items[i];
        numbers[i] = object.dead ? NO_INDEX : kept;
        if (object.dead) {
            array_free(&object.items);
            continue;
        }
        memmove(scene->pool.items + words, scene->pool.items + object.own,
                type_words(object.type) * sizeof(uint64_t));
        object.own = words;
        words += type_words(object.type);
        object.parent = object.parent == NO_INDEX ? NO_INDEX : numbers[object.parent];
        scene->objects.items[kept++] = object;
    }
    scene->objects.count = kept;
    scene->pool.count = words;
    scene->camera = numbers[scene->camera];
}

static bool sweep_scene(World *world, Scene *scene) {
    uint32_t *numbers = mem_zeroed(scene->objects.count, sizeof *numbers);
    if (!numbers) {
        return false;
    }
    sweep_objects(scene, numbers);
    world->live_tracks -= scene->tracks.count;
    for (const Table *table = SCENE_TABLES; table->name; table++) {
        sweep_rows(table_rows(table, scene), table->schema, numbers);
    }
    world->live_tracks += scene->tracks.count;
    mem_free(numbers);
    return scene_relist(world, scene);
}

bool world_sweep(World *world, Error *err) {
    bool ok = true, any = false;
    for (uint32_t i = 0; ok && i < world->scene_count; i++) {
        if (world->scenes[i].dead_count) {
            any = true;
            ok = sweep_scene(world, &world->scenes[i]);
        }
    }
    return !any || (ok && directory_rebuild(world)) || error_no_memory(err);
}

typedef struct Move {
    const Atoms *from;
    Atoms to;
    Atom first;  // Of the world's own; the document's stay as they are.
    Atom *moved; // From `first` on, or 0 until it has moved.
    bool failed;
} Move;

static Atom move_atom(Move *move, Atom atom) {
    if (atom < move->first) {
        return atom;
    }
    Atom *moved = &move->moved[atom - move->first];
    if (!*moved) {
        size_t size;
        const void *bytes = atoms_bytes(move->from, atom, &size);
        move->failed |= !(*moved = atoms_add(&move->to, bytes, size));
    }
    return *moved;
}

static void move_atoms(void *user, const Schema *schema, void *rows, size_t count) {
    for (const Property *field = schema->properties; field->name; field++) {
        Storage storage = field->kind->storage;
        bool has_atoms =
            (storage == STORE_ATOM || storage == STORE_INK) && property_is_stored(field);
        for (size_t i = 0; has_atoms && i < count; i++) {
            void *member = (char *)rows + i * schema->size + field->offset;
            if (storage == STORE_ATOM) {
                *(Atom *)member = move_atom(user, *(Atom *)member);
            } else if (*(double *)member < 0) {
                *(double *)member = -(double)move_atom(user, (Atom) - *(double *)member);
            }
        }
    }
}

bool world_collect_atoms(World *world, Error *err) {
    // A collection visits every object, so a larger world waits for more garbage.
    size_t slack = 8192 + 16 * (size_t)world->live_objects;
    if (atoms_weight(&world->atoms) <= 2 * world->atoms_kept + slack) {
        return true;
    }
    Move move = {.from = &world->atoms,
                 .to = {.parent = world->atoms.parent},
                 .first = atoms_end(world->atoms.parent),
                 .moved = mem_zeroed(world->atoms.entries.count, sizeof(Atom))};
    if (!move.moved) {
        return error_no_memory(err);
    }
    world_visit(world, move_atoms, &move);
    mem_free(move.moved);
    atoms_free(&world->atoms);
    world->atoms = move.to;
    world->atoms_kept = atoms_weight(&world->atoms);
    world->revision++;
    return (!move.failed && directory_rebuild(world)) || error_no_memory(err);
}
