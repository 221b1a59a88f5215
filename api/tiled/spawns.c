// The objects that a tilemap's `spawn` makes.
#include "api/tiled/document.h"
#include "core/base/maths.h"
#include "core/model/assets/tile_map.h"

#include <math.h>

typedef struct Spawner {
    const SpawnDesc *desc;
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
static bool make_data(Spawner *spawner, const MapObject *object, const char *prefab, Value *out) {
    const Tile *tile = object->tile.set ? tile_details(object->tile) : NULL;
    const Value *sources[] = {&object->properties, &object->template_properties,
                              tile ? &tile->properties : NULL,
                              spawner->desc->data(spawner->desc->user, prefab)};
    if (!object->properties.count && !object->template_properties.count &&
        !(tile && tile->properties.count)) {
        return true;
    }
    if (!merge(spawner, sources, COUNT_OF(sources))) {
        return error_no_memory(spawner->err);
    }
    uint32_t count = spawner->data.count;
    spawner->values += count;
    if (!LIMIT_CHECK(spawner->desc->limits, json_values, spawner->values, spawner->err)) {
        return false;
    }
    *out = (Value){.type = VALUE_MAP, .count = count};
    out->members = arena_copy(spawner->arena, spawner->data.items, count * sizeof(Member));
    return out->members || error_no_memory(spawner->err);
}

// One object, as it would be written in a document.
typedef struct NewObject {
    const SpawnDesc *desc;
    const char *prefab;
    Member members[9];
    uint32_t count;
} NewObject;

static bool has(const NewObject *spawn, const char *property) {
    return spawn->desc->has(spawn->desc->user, spawn->prefab, property);
}

static bool gives(const NewObject *spawn, const char *property) {
    return spawn->desc->gives(spawn->desc->user, spawn->prefab, property);
}

// What the prefab says comes first.
static void offer(NewObject *spawn, const char *property, Value value) {
    if (has(spawn, property) && !gives(spawn, property)) {
        spawn->members[spawn->count++] = (Member){property, value};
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
static void offer_turn(NewObject *spawn, const TilePose *pose) {
    const Affine *m = &spawn->desc->placement;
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
    const SpawnDesc *desc = spawner->desc;
    Affine from_layer = desc->placement;
    affine_shift(&from_layer, layer->offset.x, layer->offset.y);
    TilePose pose = map_object_pose(desc->map, object, map_object_box(desc->map, object));
    Rect box = pose.box;
    Point centre =
        affine_apply(&pose.place, (Point){box.x + box.width / 2, box.y + box.height / 2});
    centre = affine_apply(&from_layer, centre);
    double turn = pose.turn + (pose.flips & CELL_DIAGONAL ? 90 : 0);
    Size size = {scale_side(&desc->placement, object->size.width, turn),
                 scale_side(&desc->placement, object->size.height, turn + 90)};
    if (!isfinite(centre.x + centre.y + size.width + size.height)) {
        return error_set(spawner->err, ERROR_VALUE, "the map's scale puts an object out of reach");
    }

    NewObject spawn = {
        desc,
        prefab->string,
        {{"prefab", *prefab}, {"x", value_number(centre.x)}, {"y", value_number(centre.y)}},
        3};
    offer_size(&spawn, object->point_count ? (Size){0} : size);
    offer_turn(&spawn, &pose);
    Value data = {0};
    if (!make_data(spawner, object, prefab->string, &data)) {
        return false;
    }
    if (data.type == VALUE_MAP) {
        spawn.members[spawn.count++] = (Member){"data", data};
    }
    Value made = {.type = VALUE_MAP, .count = spawn.count};
    made.members = arena_copy(spawner->arena, spawn.members, made.count * sizeof(Member));
    return (made.members && ARRAY_PUSH(&spawner->made, made)) || error_no_memory(spawner->err);
}

bool tiled_spawns(const SpawnDesc *desc, Arena *arena, Value *out, Error *err) {
    Spawner spawner = {.desc = desc, .arena = arena, .err = err};
    bool fine = true;
    for (uint32_t i = 0; i < desc->map->layer_count; i++) {
        const MapLayer *layer = &desc->map->layers[i];
        for (uint32_t at = 0; fine && at < layer->object_count; at++) {
            const Value *prefab = prefab_for(desc->spawn, &layer->objects[at]);
            fine = !prefab || (LIMIT_CHECK(desc->limits, objects, spawner.made.count + 1, err) &&
                               add(&spawner, layer, &layer->objects[at], prefab));
        }
    }
    *out = (Value){.type = VALUE_LIST, .count = spawner.made.count};
    out->items = arena_copy(arena, spawner.made.items, out->count * sizeof(Value));
    ARRAY_FREE(&spawner.made);
    ARRAY_FREE(&spawner.data);
    return fine && (out->items || !out->count || error_no_memory(err));
}
