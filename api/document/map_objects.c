#include "api/document/map_objects.h"

#include "core/base/maths.h"
#include "core/model/assets/tile_map.h"

typedef struct Spawner {
    const Document *document;
    const TileMap *map;
    Affine placement;
    Arena *arena;
    Error *err;
    ARRAY(Value) made;
    ARRAY(Member) data;
    size_t values; // A template's properties are repeated in every object that uses it.
} Spawner;

static const Value *prefab_for(const Value *spawn, const MapObject *object) {
    const char *names[OBJECT_NAMES_MAX];
    size_t count = map_object_names(object, names);
    for (size_t i = 0; i < count; i++) {
        const Value *prefab = value_get(spawn, names[i]);
        if (value_is(prefab, VALUE_STRING)) {
            return prefab;
        }
    }
    return NULL;
}

// Each key comes from the first source that has it.
static bool merge(Spawner *spawner, const Value *const *sources, size_t count) {
    Atoms keys = {0};
    bool has_memory = true;
    spawner->data.count = 0;
    for (size_t s = 0; s < count; s++) {
        for (uint32_t i = 0; has_memory && value_is(sources[s], VALUE_MAP) && i < sources[s]->count;
             i++) {
            const Member *member = &sources[s]->members[i];
            Atom atom = atoms_add(&keys, member->key, strlen(member->key) + 1);
            has_memory =
                atom && (atom <= spawner->data.count || ARRAY_PUSH(&spawner->data, *member));
        }
    }
    atoms_free(&keys);
    return has_memory;
}

// Leaves `out` null for an object without properties, which then keeps the prefab's `data`.
static bool make_data(Spawner *spawner, const MapObject *object, const Layers *prefab, Value *out) {
    const Tile *tile = object->tile.set ? tile_details(object->tile) : NULL;
    const Value *sources[] = {&object->properties, &object->template_properties,
                              tile ? &tile->properties : NULL, layers_get(prefab, "data", NULL)};
    if (!object->properties.count && !object->template_properties.count &&
        !(tile && tile->properties.count)) {
        return true;
    }
    if (!merge(spawner, sources, COUNT_OF(sources))) {
        return error_no_memory(spawner->err);
    }
    uint32_t count = spawner->data.count;
    spawner->values += count;
    if (!LIMIT_CHECK(&spawner->document->engine->limits, json_values, spawner->values,
                     spawner->err)) {
        return false;
    }
    *out = (Value){.type = VALUE_MAP, .count = count};
    out->members = arena_copy(spawner->arena, spawner->data.items, count * sizeof(Member));
    return out->members || error_no_memory(spawner->err);
}

// One object, as it would be written in a document.
typedef struct NewObject {
    Layers prefab;
    const ObjectType *type; // Or NULL.
    Value map;
} NewObject;

static bool has(const NewObject *spawn, const char *property) {
    return spawn->type && type_find_property(spawn->type, property);
}

static bool gives(const NewObject *spawn, const char *property) {
    return layers_get(&spawn->prefab, property, NULL) != NULL;
}

// What the prefab says comes first.
static void offer(NewObject *spawn, const char *property, Value value) {
    if (has(spawn, property) && !gives(spawn, property)) {
        value_add(&spawn->map, property, value);
    }
}

static void offer_size(NewObject *spawn, Size size) {
    static const char *const KEYS[][3] = {{"width", "displayWidth", "scaleX"},
                                          {"height", "displayHeight", "scaleY"}};
    const double sides[] = {size.width, size.height};
    bool has_sides = has(spawn, "width");
    bool stretches = has(spawn, "play") && !gives(spawn, "scale");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i] > 0 && (has_sides || (stretches && !gives(spawn, KEYS[i][2])))) {
            offer(spawn, KEYS[i][!has_sides], value_number(sides[i]));
        }
    }
    if (!has_sides && size.width > 0 && size.height > 0) {
        offer(spawn, "radius", value_number(maths_min(size.width, size.height) / 2));
    }
}

// An object has no diagonal flip, so that becomes a quarter turn. A tilemap that is itself turned
// or mirrored takes its objects along.
static void offer_turn(NewObject *spawn, const TilePose *pose, const Affine *m) {
    bool is_diagonal = pose->flips & CELL_DIAGONAL, is_mirrored = m->a * m->d < m->b * m->c;
    bool flip_x = pose->flips & (is_diagonal ? CELL_FLIP_Y : CELL_FLIP_X);
    bool flip_y = is_diagonal ? !(pose->flips & CELL_FLIP_X) : pose->flips & CELL_FLIP_Y;
    double sign = is_mirrored ? -1 : 1;
    double angle = maths_atan2(sign * m->b + 0.0, sign * m->a) * (180 / MATHS_PI) +
                   sign * (pose->turn + (is_diagonal ? 90 : 0));
    if (angle != 0 && !gives(spawn, "rotation")) {
        offer(spawn, "angle", value_number(angle));
    }
    if (flip_x != is_mirrored) {
        offer(spawn, "flipX", value_bool(true));
    }
    if (flip_y) {
        offer(spawn, "flipY", value_bool(true));
    }
}

// How long a side that is turned by `degrees` becomes, once the tilemap's scale has counted.
static double scale_side(const Affine *m, double side, double degrees) {
    double across = m->a * m->a + m->b * m->b, down = m->c * m->c + m->d * m->d;
    double share = affine_place(0, 0, maths_radians(degrees), 1, 1).b;
    return fabs(side) * sqrt(fabs(share) == 1 ? down : across + (down - across) * share * share);
}

static bool add(Spawner *spawner, const MapLayer *layer, const MapObject *object,
                const Value *prefab) {
    Affine from_layer = spawner->placement;
    affine_shift(&from_layer, layer->offset.x, layer->offset.y);
    TilePose pose = map_object_pose(spawner->map, object, map_object_box(spawner->map, object));
    Rect box = pose.box;
    Point centre =
        affine_apply(&pose.place, (Point){box.x + box.width / 2, box.y + box.height / 2});
    centre = affine_apply(&from_layer, centre);
    double turn = pose.turn + (pose.flips & CELL_DIAGONAL ? 90 : 0);
    Size size = {scale_side(&spawner->placement, object->size.width, turn),
                 scale_side(&spawner->placement, object->size.height, turn + 90)};
    if (!isfinite(centre.x + centre.y + size.width + size.height)) {
        return error_set(spawner->err, ERROR_VALUE, "the map's scale puts an object out of reach");
    }

    Member members[9] = {
        {"prefab", *prefab}, {"x", value_number(centre.x)}, {"y", value_number(centre.y)}};
    NewObject spawn = {.map = {VALUE_MAP, 3, .members = members}};
    const Document *document = spawner->document;
    layers_find(document, named_by(document, prefab)->prefab, NULL, NULL, &spawn.prefab);
    spawn.type = layers_type(&spawn.prefab, document->engine);
    offer_size(&spawn, object->point_count ? (Size){0} : size);
    offer_turn(&spawn, &pose, &spawner->placement);
    Value data = {0};
    if (!make_data(spawner, object, &spawn.prefab, &data)) {
        return false;
    }
    if (data.type == VALUE_MAP) {
        value_add(&spawn.map, "data", data);
    }
    spawn.map.members = arena_copy(spawner->arena, members, spawn.map.count * sizeof(Member));
    return (spawn.map.members && ARRAY_PUSH(&spawner->made, spawn.map)) ||
           error_no_memory(spawner->err);
}

static bool list_objects(Spawner *spawner, const Value *spawn, Value *out) {
    const Limits *limits = &spawner->document->engine->limits;
    bool fine = true;
    for (uint32_t i = 0; i < spawner->map->layer_count; i++) {
        const MapLayer *layer = &spawner->map->layers[i];
        for (uint32_t at = 0; fine && at < layer->object_count; at++) {
            const Value *prefab = prefab_for(spawn, &layer->objects[at]);
            fine =
                !prefab || (LIMIT_CHECK(limits, objects, spawner->made.count + 1, spawner->err) &&
                            add(spawner, layer, &layer->objects[at], prefab));
        }
    }
    out->count = spawner->made.count;
    out->items = arena_copy(spawner->arena, spawner->made.items, out->count * sizeof(Value));
    ARRAY_FREE(&spawner->made);
    ARRAY_FREE(&spawner->data);
    return fine && (out->items || !out->count || error_no_memory(spawner->err));
}

// Checks that each prefab in `spawn` exists, even if no object of this map needs it.
static bool check_prefabs(Reader *reader, const Value *spawn, const Path *path) {
    const Document *document = reader->reading.document;
    bool ok = true;
    VALUE_EACH_MEMBER(member, spawn) {
        const char *name = member->value.string;
        if (reading_is_entry(member) && !named_by(document, &member->value)->prefab) {
            ok = reading_unknown(&reader->reading, ERROR_REFERENCE, PATH_KEY(path, member->key),
                                 "prefab", name, document_nearest(document, NAMES_PREFAB, name));
        }
    }
    return ok;
}

bool map_objects_list(Reader *reader, const Layers *layers, Affine placement, Arena *arena,
                      Value *out) {
    const Document *document = reader->reading.document;
    Path path;
    const Value *spawn = layers_get(layers, "spawn", &path);
    const Asset *asset = named_by(document, layers_get(layers, "map", NULL))->asset;
    Error err;
    Spawner spawner = {document, asset ? asset->map : NULL, placement, arena, .err = &err};
    *out = (Value){.type = VALUE_LIST};
    return check_prefabs(reader, spawn, &path) &&
           (!spawner.map || list_objects(&spawner, spawn, out) ||
            errors_push_at(reader->reading.errors, &path, &err));
}
