// The objects that a tilemap's `spawn` makes.
#include "api/tiled/document.h"
#include "core/sim/tile_map.h"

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

static bool add(Spawner *spawner, const MapLayer *layer, const MapObject *object,
                const Value *prefab) {
    const SpawnDesc *desc = spawner->desc;
    Affine from_layer = desc->placement;
    affine_shift(&from_layer, layer->offset.x, layer->offset.y);
    Affine place = map_object_transform(desc->map, object);
    Rect box = map_object_box(desc->map, object);
    Point centre = affine_apply(&place, (Point){box.x + box.width / 2, box.y + box.height / 2});
    centre = affine_apply(&from_layer, centre);
    const Affine *m = &desc->placement;
    const Member sides[] = {
        {"width", value_number(fabs(box.width) * sqrt(m->a * m->a + m->b * m->b))},
        {"height", value_number(fabs(box.height) * sqrt(m->c * m->c + m->d * m->d))},
    };
    if (!isfinite(centre.x + centre.y + sides[0].value.number + sides[1].value.number)) {
        return error_set(spawner->err, ERROR_VALUE, "the map's scale puts an object out of reach");
    }

    Member members[6] = {
        {"prefab", *prefab}, {"x", value_number(centre.x)}, {"y", value_number(centre.y)}};
    Value made = {.type = VALUE_MAP, .count = 3}, data = {0};
    for (size_t i = 0; object->shape == SHAPE_RECTANGLE && i < COUNT_OF(sides); i++) {
        if (sides[i].value.number > 0 && desc->wants(desc->user, prefab->string, sides[i].key)) {
            members[made.count++] = sides[i];
        }
    }
    if (!make_data(spawner, object, prefab->string, &data)) {
        return false;
    }
    if (data.type == VALUE_MAP) {
        members[made.count++] = (Member){"data", data};
    }
    made.members = arena_copy(spawner->arena, members, made.count * sizeof *members);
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
