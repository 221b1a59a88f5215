// A snapshot is {"version", "scene", "scenes", "atoms"}, with the world's scalars and
// tables, and perhaps "beforeRestart", which is a snapshot itself. A row is an object of the fields
// that are not at their default.
//
// A field that holds an atom gives its place in "atoms", from 1. Each of those is a string; or
// {"hex"} for other bytes; or {"hash"} for a large one that the document has anyway.
// A number that is not finite is null, "inf" or "-inf".
#include "core/sim/world/snapshot.h"

#include "core/base/memory.h"
#include "core/base/text/utf8.h"
#include "core/model/seed.h"
#include "core/sim/world/tables.h"

#include <inttypes.h>
#include <stdio.h>

enum { SPELLED_OUT_MAX = 256 };

// Running out of memory is sticky.
typedef struct Saver {
    const World *world;
    Arena *arena;
    ARRAY(Member) members; // Of the maps that are open, outermost first.
    ARRAY(Value) atoms;
    uint32_t *places; // By atom; 0 until it is saved.
    bool failed;
} Saver;

static void put(Saver *saver, const char *key, Value value) {
    saver->failed |= !ARRAY_PUSH(&saver->members, (Member){key, value});
}

// Makes a map of the members that were put since there were `first`.
static Value close_map(Saver *saver, uint32_t first) {
    Value map = {VALUE_MAP, saver->members.count - first, .members = NULL};
    if (map.count) {
        map.members =
            arena_copy(saver->arena, saver->members.items + first, map.count * sizeof(Member));
        saver->failed |= !map.members;
    }
    saver->members.count = first;
    return map;
}

static Value open_list(Saver *saver, uint32_t count) {
    Value *items = ARENA_NEW(saver->arena, Value, count);
    saver->failed |= !items;
    return (Value){VALUE_LIST, items ? count : 0, .items = items};
}

static Value spell_atom(Saver *saver, Atom atom) {
    const Atoms *atoms = &saver->world->atoms;
    size_t size;
    const char *bytes = atoms_bytes(atoms, atom, &size);
    bool by_hash = size > SPELLED_OUT_MAX && atom < atoms_end(atoms->parent);
    if (!by_hash && strlen(bytes) == size && utf8_valid_size(bytes, size) == size) {
        return value_string(bytes);
    }
    char *hex = arena_alloc(saver->arena, by_hash ? 17 : 2 * size + 1, 1);
    saver->failed |= !hex;
    if (hex && by_hash) {
        snprintf(hex, 17, "%016" PRIx64, atoms_hash(atoms, atom));
    }
    for (size_t i = 0; hex && !by_hash && i < 2 * size; i++) {
        hex[i] = "0123456789abcdef"[(uint8_t)bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
    uint32_t first = saver->members.count;
    put(saver, by_hash ? "hash" : "hex", value_string(hex ? hex : ""));
    return close_map(saver, first);
}

static Value save_atom(Saver *saver, Atom atom) {
    if (atom && !saver->places[atom]) {
        Value spelled = spell_atom(saver, atom);
        saver->failed |= !ARRAY_PUSH(&saver->atoms, spelled);
        saver->places[atom] = saver->atoms.count;
    }
    return value_number(saver->places[atom]);
}

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void put_fields(Saver *saver, const Schema *schema, const void *row) {
    for (const Property *field = schema->properties; field && field->name; field++) {
        Storage storage = field->kind->storage;
        if (storage == STORE_PROPERTY) {
            const Property *property =
                *(const Property *const *)((const char *)row + field->offset);
            if (property) {
                put(saver, field->name, value_string(property->name));
            }
            continue;
        }
        double number = property_is_stored(field) ? property_load(field, row) : field->initial;
        if (storage == STORE_INK && number < 0) {
            put(saver, field->name, value_number(-save_atom(saver, (Atom)-number).number));
        } else if (!is_same(number, field->initial) || (field->flags & PROPERTY_HEADER)) {
            put(saver, field->name,
                storage == STORE_ATOM   ? save_atom(saver, (Atom)number)
                : storage == STORE_BOOL ? value_bool(number != 0)
                : isnan(number)         ? (Value){.type = VALUE_NULL}
                : isinf(number)         ? value_string(number > 0 ? "inf" : "-inf")
                                        : value_number(number));
        }
    }
}

static void put_rows(Saver *saver, const char *key, const Array *rows, const Schema *schema) {
    if (rows->count == 0) {
        return;
    }
    Value list = open_list(saver, rows->count);
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t first = saver->members.count;
        put_fields(saver, schema, row_at(rows, schema, i));
        list.items[i] = close_map(saver, first);
    }
    put(saver, key, list);
}

static void put_tables(Saver *saver, const Table *tables, const void *owner) {
    for (const Table *table = tables; table->name; table++) {
        put_rows(saver, table->name, table_rows(table, owner), table->schema);
    }
}

static Value save_object(Saver *saver, const Scene *scene, const Object *object) {
    uint32_t first = saver->members.count;
    put_fields(saver, &object->type->own, scene->pool.items + object->own);
    Value own = close_map(saver, first);
    put(saver, "type", value_string(object->type->name));
    put(saver, "own", own);
    put_fields(saver, &OBJECT_SCHEMA, object);
    put_rows(saver, "items", &object->items, &object->type->item);
    return close_map(saver, first);
}

static Value save_scene(Saver *saver, const Scene *scene) {
    uint32_t first = saver->members.count;
    Value objects = open_list(saver, scene->objects.count);
    for (uint32_t i = 0; i < objects.count; i++) {
        objects.items[i] = save_object(saver, scene, &scene->objects.items[i]);
    }
    put(saver, "clock", value_number((double)scene->clock));
    put(saver, "camera", value_number(scene->camera));
    put(saver, "objects", objects);
    put_tables(saver, SCENE_TABLES, scene);
    return close_map(saver, first);
}

bool world_save(const World *world, Arena *arena, Value *out, Error *err) {
    Saver saver = {world, arena, .places = mem_zeroed(atoms_end(&world->atoms), sizeof(uint32_t))};
    if (!saver.places) {
        return error_no_memory(err);
    }
    const Atoms *names = &world->document->atoms;
    for (uint32_t i = 0; i < world->scene_count; i++) {
        const Scene *scene = &world->scenes[i];
        put(&saver, atoms_string(names, scene->spec->name), save_scene(&saver, scene));
    }
    Value scenes = close_map(&saver, 0);
    put(&saver, "version", value_number(SNAPSHOT_VERSION));
    put(&saver, "scene", value_string(atoms_string(names, world_scene(world)->spec->name)));
    put_fields(&saver, &WORLD_SCHEMA, world);
    if (world->seed != world->document->seed) {
        SeedText seed = seed_format(world->seed);
        const char *kept = arena_string(arena, seed.text, strlen(seed.text));
        saver.failed |= !kept;
        put(&saver, "seed", value_string(kept ? kept : ""));
    }
    put(&saver, "scenes", scenes);
    put_tables(&saver, WORLD_TABLES, world);
    Value atoms = open_list(&saver, saver.atoms.count);
    for (uint32_t i = 0; i < atoms.count; i++) {
        atoms.items[i] = saver.atoms.items[i];
    }
    put(&saver, "atoms", atoms);
    if (world->before_restart) {
        Value held = {0};
        saver.failed |= !world_save(world->before_restart, arena, &held, err);
        put(&saver, "beforeRestart", held);
    }
    *out = close_map(&saver, 0);
    ARRAY_FREE(&saver.members);
    ARRAY_FREE(&saver.atoms);
    mem_free(saver.places);
    return !saver.failed || error_no_memory(err);
}
