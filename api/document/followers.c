#include "api/document/followers.h"

#include "api/tiled/document.h"

static bool prefab_wants(const void *user, const char *prefab, const char *property) {
    const Document *document = user;
    Member reference = {"prefab", value_string(prefab)};
    Value object = {VALUE_MAP, 1, .members = &reference};
    Layers layers;
    layers_find(document, &object, NULL, NULL, &layers);
    const ObjectType *type = layers_type(&layers, document->engine);
    return type && type_find_property(type, property) && !layers_get(&layers, property, NULL);
}

bool followers_list(Reader *reader, const Layers *layers, Affine placement, Arena *arena,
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
        .prefabs = &document->prefabs,
        .placement = placement,
        .wants = prefab_wants,
        .user = document,
        .limits = &document->engine->limits,
    };
    Error err;
    *out = (Value){.type = VALUE_LIST};
    return !desc.map || tiled_spawns(&desc, arena, out, &err) ||
           errors_push_at(reader->reading.errors, &path, &err);
}
