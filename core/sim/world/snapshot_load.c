// Reads what snapshot_save.c writes, and checks each field by itself.
#include "core/sim/world/snapshot.h"

#include "core/model/seed.h"
#include "core/sim/world/check.h"
#include "core/sim/world/tables.h"

#include <stdlib.h>

typedef struct Loader {
    World *world;
    ARRAY(Atom) atoms;  // By place in the snapshot's list; item 0 is no atom.
    const Scene *scene; // Whose objects the rows name.
    Error *err;
} Loader;

static bool load_whole(Loader *loader, const Value *map, const char *key, double max,
                       int64_t *out) {
    const Value *value = value_get(map, key);
    if (!value_is(value, VALUE_NUMBER) || value->number < 0 || value->number > max) {
        return snapshot_damaged(loader->err, key);
    }
    *out = (int64_t)value->number;
    return true;
}

static bool load_hex(Loader *loader, const Value *hex, Atom *out) {
    Buffer bytes = {0};
    for (uint32_t i = 0; i + 1 < hex->count; i += 2) {
        char pair[] = {hex->string[i], hex->string[i + 1], '\0'};
        buffer_add_char(&bytes, (char)strtoul(pair, NULL, 16));
    }
    *out = bytes.failed ? 0 : atoms_add(&loader->world->atoms, bytes.bytes, bytes.size);
    buffer_free(&bytes);
    return *out || error_no_memory(loader->err);
}

static bool load_atom(Loader *loader, const Value *spelled, Atom *out) {
    const Value *hex = value_get(spelled, "hex"), *hash = value_get(spelled, "hash");
    if (spelled->type == VALUE_STRING) {
        return (*out = atoms_add_string(&loader->world->atoms, spelled->string)) ||
               error_no_memory(loader->err);
    }
    if (value_is(hex, VALUE_STRING)) {
        return load_hex(loader, hex, out);
    }
    *out = value_is(hash, VALUE_STRING)
               ? atoms_find_hash(&loader->world->document->atoms, strtoull(hash->string, NULL, 16))
               : 0;
    return *out || snapshot_damaged(loader->err, "atoms");
}

static bool load_atoms(Loader *loader, const Value *list) {
    if (!value_is(list, VALUE_LIST)) {
        return snapshot_damaged(loader->err, "atoms");
    }
    bool ok = array_splice(&loader->atoms.any, sizeof(Atom), 0, 0, (size_t)list->count + 1) ||
              error_no_memory(loader->err);
    for (uint32_t i = 0; ok && i < list->count; i++) {
        ok = load_atom(loader, &list->items[i], &loader->atoms.items[i + 1]);
    }
    return ok;
}

static bool is_index(double number, double count) {
    return number >= 0 && number < count && number == floor(number);
}

static bool is_possible(const Loader *loader, const Property *field, double number) {
    double choices = 0;
    while (field->choices && field->choices[(size_t)choices]) {
        choices++;
    }
    switch (field->kind->storage) {
    case STORE_ATOM:
        return is_index(number, loader->atoms.count);
    case STORE_OBJECT:
        return number == NO_INDEX || is_index(number, loader->scene->objects.count);
    case STORE_INT64:
        return field->max ? number >= 0 && number <= field->max : fabs(number) <= 0x1p53;
    case STORE_UINT32:
        return is_index(number, choices ? choices : field->max ? field->max + 1 : 0x1p32);
    default:
        break;
    }
    if (field->kind->storage == STORE_INK && number < 0) {
        return is_index(-number, loader->atoms.count);
    }
    if (field->kind->mixing == MIX_COLOR) {
        return isnan(number) || is_index(number, 0x1p32);
    }
    if (field->part == PART_OBJECT && !isfinite(number)) {
        return false;
    }
    // A limit may have been lowered since, and must not lose anyone their session.
    bool has_range = field->min != 0 || field->max != 0 || field->limit;
    double max = field->limit ? (double)limit_info(limit_find(field->limit))->highest : field->max;
    return !has_range || (number >= field->min && number <= max);
}

static bool load_property(Loader *loader, const Property *field, const Value *name, void *row) {
    uint32_t object = *(const uint32_t *)row;
    const Property *property =
        name->type == VALUE_STRING && object != NO_INDEX
            ? type_find_property(loader->scene->objects.items[object].type, name->string)
            : NULL;
    *(const Property **)((char *)row + field->offset) = property;
    return property || snapshot_damaged(loader->err, field->name);
}

static bool load_field(Loader *loader, const Property *field, const Value *value, void *row) {
    if (field->kind->storage == STORE_PROPERTY) {
        return load_property(loader, field, value, row);
    }
    double number = value->type == VALUE_NUMBER   ? value->number
                    : value->type == VALUE_BOOL   ? value->flag
                    : value->type == VALUE_STRING ? (value->string[0] == '-' ? -INFINITY : INFINITY)
                                                  : NO_VALUE;
    if (value->type >= VALUE_LIST || !is_possible(loader, field, number)) {
        return snapshot_damaged(loader->err, field->name);
    }
    if (field->kind->storage == STORE_INK && number < 0) {
        number = -(double)loader->atoms.items[(size_t)-number];
    }
    property_store(field, row,
                   field->kind->storage == STORE_ATOM ? loader->atoms.items[(size_t)number]
                                                      : number);
    return true;
}

// `row` holds its defaults when this is called.
static bool load_fields(Loader *loader, const Schema *schema, const Value *map, void *row) {
    for (const Property *field = schema->properties; field && field->name; field++) {
        const Value *value = property_is_stored(field) ? value_find(map, field->name) : NULL;
        if (!value && (field->flags & PROPERTY_HEADER)) {
            return snapshot_damaged(loader->err, field->name);
        }
        if (value && !load_field(loader, field, value, row)) {
            return false;
        }
    }
    return value_is(map, VALUE_MAP) || snapshot_damaged(loader->err, "a row");
}

static bool load_rows(Loader *loader, const Value *map, const char *key, const Schema *schema,
                      Array *rows) {
    const Value *list = value_get(map, key);
    if (list && (list->type != VALUE_LIST || !schema->size)) {
        return snapshot_damaged(loader->err, key);
    }
    bool ok = !list || array_splice(rows, schema->size, 0, 0, list->count) ||
              error_no_memory(loader->err);
    for (uint32_t i = 0; ok && list && i < list->count; i++) {
        schema_initialise(schema, row_at(rows, schema, i));
        ok = load_fields(loader, schema, &list->items[i], row_at(rows, schema, i));
    }
    return ok;
}

static bool load_tables(Loader *loader, const Value *map, const Table *tables, void *owner) {
    for (const Table *table = tables; table->name; table++) {
        if (!load_rows(loader, map, table->name, table->schema, table_rows(table, owner))) {
            return false;
        }
    }
    return true;
}

static bool load_object(Loader *loader, Scene *scene, const Value *map) {
    const Value *name = value_get(map, "type");
    if (!value_is(name, VALUE_STRING)) {
        return snapshot_damaged(loader->err, "type");
    }
    const ObjectType *type = strcmp(name->string, CAMERA_TYPE.name) == 0
                                 ? &CAMERA_TYPE
                                 : engine_find_type(loader->world->document->engine, name->string);
    if (!type) {
        return error_set(loader->err, ERROR_REFERENCE,
                         "the snapshot has an object of type %s, which needs a plugin",
                         value_show(name).text);
    }
    Self self = scene_add_object(loader->world, scene, type);
    if (!self.object) {
        return error_no_memory(loader->err);
    }
    return load_fields(loader, &OBJECT_SCHEMA, map, self.object) &&
           load_fields(loader, &type->own, value_get(map, "own"), self_own(self)) &&
           load_rows(loader, map, "items", &type->item, &self.object->items);
}

static bool load_scene(Loader *loader, Scene *scene, const Value *map) {
    const Value *objects = value_get(map, "objects");
    int64_t camera = 0;
    loader->scene = scene;
    bool ok = value_is(objects, VALUE_LIST) || snapshot_damaged(loader->err, "objects");
    for (uint32_t i = 0; ok && i < objects->count; i++) {
        ok = load_object(loader, scene, &objects->items[i]);
    }
    ok = ok && load_whole(loader, map, "clock", TICK_NEVER, &scene->clock) &&
         load_whole(loader, map, "camera", scene->objects.count - 1.0, &camera) &&
         load_tables(loader, map, SCENE_TABLES, scene);
    scene->camera = (uint32_t)camera;
    return ok;
}

static bool load_held(Loader *loader, const Value *held) {
    if (held && value_get(held, "beforeRestart")) {
        return snapshot_damaged(loader->err, "beforeRestart");
    }
    World *world = loader->world;
    return !held || (world->before_restart = world_load(world->document, held, loader->err));
}

static bool load_world(Loader *loader, const Value *snapshot) {
    World *world = loader->world;
    const Document *document = world->document;
    const Value *scenes = value_get(snapshot, "scenes"), *name = value_get(snapshot, "scene");
    const SceneSpec *current =
        value_is(name, VALUE_STRING)
            ? document_named(document, atoms_find_string(&document->atoms, name->string))->scene
            : NULL;
    if (!current || !value_is(scenes, VALUE_MAP) || scenes->count != world->scene_count) {
        return snapshot_damaged(loader->err, "scenes");
    }
    world->current = (uint32_t)(current - document->scenes.items);
    loader->scene = world_scene(world);
    const Value *seed = value_get(snapshot, "seed");
    world->seed = value_is(seed, VALUE_STRING) ? seed_parse(seed->string) : world->seed;
    bool ok = load_atoms(loader, value_get(snapshot, "atoms")) &&
              load_fields(loader, &WORLD_SCHEMA, snapshot, world);
    for (uint32_t i = 0; ok && i < world->scene_count; i++) {
        ok = load_scene(loader, &world->scenes[i], &scenes->members[i].value);
    }
    return ok && load_tables(loader, snapshot, WORLD_TABLES, world) &&
           load_held(loader, value_get(snapshot, "beforeRestart")) &&
           snapshot_settle(world, loader->err);
}

World *world_load(const Document *document, const Value *snapshot, Error *err) {
    Loader loader = {.err = err};
    int64_t version = 0;
    if (!load_whole(&loader, snapshot, "version", INT32_MAX, &version)) {
        return NULL;
    }
    if (version != SNAPSHOT_VERSION) {
        error_set(err, ERROR_VALUE,
                  "the snapshot has version %d, and this release reads version %d", (int)version,
                  SNAPSHOT_VERSION);
        return NULL;
    }
    loader.world = world_create_empty(document, document->scenes.count, err);
    if (loader.world && !load_world(&loader, snapshot)) {
        world_destroy(loader.world);
        loader.world = NULL;
    }
    ARRAY_FREE(&loader.atoms);
    return loader.world;
}
