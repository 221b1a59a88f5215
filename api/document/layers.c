#include "api/document/layers.h"

static bool refuse_prefab(const Document *document, const Value *name, const Path *path,
                          const Value *prefab, Errors *errors) {
    Reading reading = {.document = document, .errors = errors};
    if (!errors || errors_are_full(errors)) {
        return false;
    }
    if (name->type != VALUE_STRING) {
        return reading_expected(&reading, path, "a prefab's name", name);
    }
    if (!prefab) {
        return reading_unknown(&reading, ERROR_REFERENCE, path, "prefab", name->string,
                               document_nearest(document, NAMES_PREFAB, name->string));
    }
    return errors_add(errors, ERROR_REFERENCE, path,
                      "the prefab %s is part of a cycle, or of a chain of more than %d",
                      value_show(name).text, LAYERS_MAX - 1);
}

const Named *named_by(const Document *document, const Value *name) {
    bool is_text = value_is(name, VALUE_STRING);
    return document_named(document,
                          is_text ? atoms_find_string(&document->atoms, name->string) : 0);
}

void layers_of_one(const Value *map, const Path *path, Layers *out) {
    out->count = 1;
    out->maps[0] = map;
    out->paths[0] = path;
}

bool layers_find(const Document *document, const Value *object, const Path *path, Errors *errors,
                 Layers *out) {
    layers_of_one(object, path, out);
    out->prefabs = (Path){.key = "prefabs"};
    for (const Value *name; (name = value_get(out->maps[out->count - 1], "prefab")); out->count++) {
        const Value *prefab = named_by(document, name)->prefab;
        if (!prefab || out->count == LAYERS_MAX) {
            return refuse_prefab(document, name, PATH_KEY(out->paths[out->count - 1], "prefab"),
                                 prefab, errors);
        }
        out->maps[out->count] = prefab;
        out->named[out->count] = (Path){.parent = &out->prefabs, .key = name->string};
        out->paths[out->count] = &out->named[out->count];
    }
    return true;
}

const Value *layers_get(const Layers *layers, const char *key, Path *place) {
    size_t layer = 0;
    const Value *value = NULL;
    while (layer < layers->count && !(value = value_find(layers->maps[layer], key))) {
        layer++;
    }
    if (place) {
        *place = (Path){.parent = layers->paths[value ? layer : 0], .key = key};
    }
    return value_is(value, VALUE_NULL) ? NULL : value;
}

const ObjectType *layers_type(const Layers *layers, const Engine *engine) {
    const Value *name = layers_get(layers, "type", NULL);
    return value_is(name, VALUE_STRING) ? engine_find_type(engine, name->string) : NULL;
}

typedef struct Visit {
    ObjectVisitor *visit;
    void *user;
    bool is_late;
} Visit;

typedef bool Descend(const Visit *visit, Value *value, const Path *path);

static bool each_item(const Visit *visit, const Value *map, const Path *path, const char *key,
                      Descend *descend) {
    const Value *list = value_get(map, key);
    for (uint32_t i = 0; value_is(list, VALUE_LIST) && i < list->count; i++) {
        if (!descend(visit, &list->items[i], PATH_INDEX(PATH_KEY(path, key), i))) {
            return false;
        }
    }
    return true;
}

static bool each_member(const Visit *visit, const Value *root, const char *key, Descend *descend) {
    VALUE_EACH_MEMBER(member, value_get(root, key)) {
        if (!descend(visit, &member->value, PATH_KEY(PATH_KEY(NULL, key), member->key))) {
            return false;
        }
    }
    return true;
}

static bool visit_object(const Visit *visit, Value *object, const Path *path) {
    return !value_is(object, VALUE_MAP) ||
           (visit->visit(visit->user, (WrittenObject){object, path, visit->is_late}) &&
            each_item(visit, object, path, "children", visit_object));
}

static bool visit_command(const Visit *visit, Value *command, const Path *path) {
    return visit_object(visit, value_find(command, "object"), PATH_KEY(path, "object"));
}

static bool visit_rule(const Visit *visit, Value *rule, const Path *path) {
    return each_item(visit, rule, path, "commands", visit_command);
}

static bool visit_scene(const Visit *visit, Value *scene, const Path *path) {
    return each_item(visit, scene, path, "objects", visit_object) &&
           each_item(visit, scene, path, "rules", visit_rule);
}

bool objects_visit(const Value *document, ObjectVisitor *visit, void *user) {
    Visit early = {visit, user, false}, late = {visit, user, true};
    return visit_scene(&early, (Value *)document, NULL) &&
           each_member(&early, document, "scenes", visit_scene) &&
           each_member(&early, document, "prefabs", visit_object) &&
           each_item(&late, document, NULL, "timeline", visit_command);
}

bool objects_visit_command(const Value *command, ObjectVisitor *visit, void *user) {
    return visit_command(&(Visit){visit, user, true}, (Value *)command, NULL);
}
