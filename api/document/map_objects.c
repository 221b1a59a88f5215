#include "api/document/map_objects.h"

#include "api/tiled/document.h"

static void find_layers(const Document *document, const char *prefab, Layers *layers) {
    Atom atom = atoms_find_string(&document->atoms, prefab);
    layers_find(document, document_named(document, atom)->prefab, NULL, NULL, layers);
}

static bool prefab_has(const void *user, const char *prefab, const char *property) {
    const Document *document = user;
    Layers layers;
    find_layers(document, prefab, &layers);
    const ObjectType *type = layers_type(&layers, document->engine);
    return type && type_find_property(type, property);
}

static bool prefab_gives(const void *user, const char *prefab, const char *property) {
    Layers layers;
    find_layers(user, prefab, &layers);
    return layers_get(&layers, property, NULL) != NULL;
}

static const Value *prefab_data(const void *user, const char *prefab) {
    Layers layers;
    find_layers(user, prefab, &layers);
    return layers_get(&layers, "data", NULL);
}

// Checks that each prefab in `spawn` exists, even if no object of this map needs it.
static bool check_prefabs(Reader *reader, const Value *spawn, const Path *path) {
    const Document *document = reader->reading.document;
    bool ok = true;
    for (uint32_t i = 0; i < spawn->count; i++) {
        const Member *member = &spawn->members[i];
        const char *name = member->value.string;
        if (reading_is_entry(member) &&
            !document_named(document, atoms_find_string(&document->atoms, name))->prefab) {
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
    const Value *name = layers_get(layers, "map", NULL);
    Atom atom =
        value_is(name, VALUE_STRING) ? atoms_find_string(&document->atoms, name->string) : 0;
    const Asset *asset = document_named(document, atom)->asset;
    SpawnDesc desc = {
        .map = asset ? asset->map : NULL,
        .spawn = layers_get(layers, "spawn", &path),
        .placement = placement,
        .has = prefab_has,
        .gives = prefab_gives,
        .data = prefab_data,
        .user = document,
        .limits = &document->engine->limits,
    };
    Error err;
    *out = (Value){.type = VALUE_LIST};
    return check_prefabs(reader, desc.spawn, &path) &&
           (!desc.map || tiled_spawns(&desc, arena, out, &err) ||
            errors_push_at(reader->reading.errors, &path, &err));
}
