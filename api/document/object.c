// Reads an object, with its prefabs and children.
#include "api/document/changes.h"

#include "api/document/map_objects.h"
#include "api/document/targets.h"
#include "core/base/text/suggest.h"
#include "core/model/phaser_words.h"
#include "core/sim/world/rows.h"

#include <stdio.h>

static const char *const KEYS[] = {"type",     "id",    "group", "prefab", "tweens",
                                   "children", "rates", "bind",  NULL};

// The lists of objects that are being read, innermost first.
typedef struct Nesting {
    const struct Nesting *outer;
    const Value *source;
    int64_t depth;
    bool is_prefab;    // A prefab is checked alone, and its users may supply what it lacks.
    bool is_in_prefab; // The object is a prefab or lies in one, so its spec is not kept.
} Nesting;

static bool read_nested(Reader *reader, const Value *object, const Path *path,
                        const Nesting *nesting, ObjectSpec *out);

static bool refuse_type(Reader *reader, const Layers *layers) {
    const Engine *engine = reader->reading.document->engine;
    Path path;
    const Value *name = layers_get(layers, "type", &path);
    if (!value_is(name, VALUE_STRING)) {
        return reading_expected(&reader->reading, &path, "an object's \"type\"", name);
    }
    Suggestion suggestion = {.wrong = name->string};
    for (uint32_t i = 0; i < engine->type_count; i++) {
        const char *advice = phaser_advice(name->string, engine->types[i]->name);
        if (advice) {
            return phaser_refuse(&reader->reading, ERROR_VALUE, &path, "type", name->string,
                                 advice);
        }
        suggestion_offer(&suggestion, engine->types[i]->name);
    }
    return reading_unknown(&reader->reading, ERROR_VALUE, &path, "type", name->string,
                           suggestion.best);
}

static bool read_id(Reader *reader, const Layers *layers, ObjectSpec *out) {
    Path path;
    const Value *id = layers_get(layers, "id", &path);
    if (!id || !name_read(reader, id, &path, true, &out->id)) {
        return !id;
    }
    size_t count = reader->id_users.count;
    if (out->id >= count &&
        !array_splice(&reader->id_users.any, sizeof(uint32_t), count, 0, out->id + 1 - count)) {
        return errors_no_memory(reader->reading.errors);
    }
    uint32_t *user = &reader->id_users.items[out->id];
    if (*user == reader->tree + 1) {
        // The prefab's id is right for its first user, and so the second user is to blame.
        const Path *place = path.parent == layers->paths[0] ? &path : layers->paths[0];
        return errors_add(reader->reading.errors, ERROR_REFERENCE, place, "the id %s is used twice",
                          value_show(id).text);
    }
    *user = reader->tree + 1;
    return true;
}

static bool read_groups(Reader *reader, const Layers *layers, ObjectSpec *out) {
    Path path;
    const Value *groups = layers_get(layers, "group", &path);
    bool is_list = value_is(groups, VALUE_LIST);
    Value one = {VALUE_LIST, groups != NULL, .items = (Value *)groups};
    const Value *list = is_list ? groups : &one;
    bool ok = READER_LIST(reader, list, &path, &out->groups);
    for (uint32_t i = 0; i < out->groups.count; i++) {
        ok &= name_read(reader, &list->items[i], is_list ? PATH_INDEX(&path, i) : &path, false,
                        &out->groups.items[i]);
    }
    return ok;
}

static const Assignment *assignment_to(const ObjectSpec *spec, const Property *row) {
    ARRAY_EACH(assignment, &spec->changes.assignments) {
        if (assignment->selector.property == row) {
            return assignment;
        }
    }
    return NULL;
}

// Places an error at a dotted name, in the layer that gives its first key.
static bool blame(Reader *reader, const Layers *layers, const char *name, Error *err) {
    char first[64];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(name, "."), name);
    Path path;
    layers_get(layers, first, &path);
    Pointer pointer = path_pointer(*name ? &path : layers->paths[0]);
    size_t end = strlen(pointer.text);
    snprintf(pointer.text + end, sizeof pointer.text - end, "%s", name + strlen(first));
    for (char *dot = pointer.text + end; (dot = strchr(dot, '.'));) {
        *dot = '/';
    }
    error_place(err, pointer.text);
    return errors_push(reader->reading.errors, err);
}

static bool check_table(Reader *reader, const Layers *layers, const ObjectSpec *spec,
                        const Property *rows) {
    const Property *kind = rows == CONTROLLER_SCHEMA.properties
                               ? type_find_property(spec->type, "controller.type")
                               : NULL;
    const Assignment *chosen = kind ? assignment_to(spec, kind) : NULL;
    const char *variant = chosen ? kind->choices[(int)chosen->value] : NULL;
    bool ok = true;
    for (const Property *row = rows; row && row->name; row++) {
        Error err;
        if ((row->flags & PROPERTY_REQUIRED) && !assignment_to(spec, row)) {
            error_set(&err, ERROR_KEY, "a %s needs \"%s\"", spec->type->name, row->name);
            ok = blame(reader, layers, row->name, &err);
        } else if (variant && row->variant && strcmp(variant, row->variant) != 0 &&
                   assignment_to(spec, row)) {
            error_set(&err, ERROR_KEY, "\"%s\" is for a %s controller, not a %s one", row->name,
                      row->variant, variant);
            ok = blame(reader, layers, row->name, &err);
        }
    }
    return ok;
}

// Makes the object once, so that all that could go wrong when it is spawned goes wrong now.
static bool try_out(Reader *reader, const Layers *layers, const ObjectSpec *spec,
                    ObjectTrial *trial) {
    Error err;
    bool ok = check_table(reader, layers, spec, spec->type->own.properties);
    ok &= !spec->has_controller || check_table(reader, layers, spec, CONTROLLER_SCHEMA.properties);
    return ok && (reader_try(reader, spec, trial, &err) ||
                  blame(reader, layers, trial->key ? trial->key : "", &err));
}

static bool read_tweens(Reader *reader, const Layers *layers, ObjectSpec *out) {
    Path path;
    const Value *tweens = layers_get(layers, "tweens", &path);
    bool ok = READER_LIST(reader, tweens, &path, &out->tweens);
    for (uint32_t i = 0; i < out->tweens.count && reader_may_go_on(reader); i++) {
        ok &=
            tween_read(reader, &tweens->items[i], PATH_INDEX(&path, i), out, &out->tweens.items[i]);
    }
    return ok;
}

static bool may_enter(Reader *reader, const Nesting *nesting, const Path *path) {
    for (const Nesting *outer = nesting->outer; outer; outer = outer->outer) {
        if (outer->source == nesting->source) {
            return errors_add(reader->reading.errors, ERROR_REFERENCE, path,
                              "this is part of a cycle: a prefab ends up making itself");
        }
    }
    Error err;
    return LIMIT_CHECK(&reader->reading.document->engine->limits, nesting, nesting->depth, &err) ||
           errors_push_at(reader->reading.errors, path, &err);
}

static bool read_children(Reader *reader, const Layers *layers, const Nesting *outer,
                          ObjectSpec *out) {
    Path path;
    const Value *children = layers_get(layers, "children", &path);
    Nesting nesting = {outer, children, outer->depth + 1, .is_in_prefab = outer->is_in_prefab};
    if (children && out->type && !out->type->has_children) {
        return errors_add(reader->reading.errors, ERROR_KEY, &path,
                          "only a container has \"children\"");
    }
    bool ok = !children || (may_enter(reader, &nesting, &path) &&
                            READER_LIST(reader, children, &path, &out->children));
    for (uint32_t i = 0; children && i < out->children.count && reader_may_go_on(reader); i++) {
        ok &= read_nested(reader, &children->items[i], PATH_INDEX(&path, i), &nesting,
                          &out->children.items[i]);
    }
    return ok;
}

static bool read_map_objects(Reader *reader, const Layers *layers, const Nesting *outer,
                             Affine placement, ObjectSpec *out) {
    Path path;
    Nesting nesting = {outer, layers_get(layers, "spawn", &path), outer->depth + 1,
                       .is_in_prefab = outer->is_in_prefab};
    if (!nesting.source) {
        return true;
    }
    Arena scratch = {0};
    Value list = {0};
    bool ok = may_enter(reader, &nesting, &path) &&
              map_objects_list(reader, layers, placement, &scratch, &list) &&
              READER_LIST(reader, &list, &path, &out->map_objects);
    for (uint32_t i = 0; ok && i < out->map_objects.count; i++) {
        ok = read_nested(reader, &list.items[i], &path, &nesting, &out->map_objects.items[i]);
    }
    arena_free(&scratch);
    return ok;
}

static bool read_nested(Reader *reader, const Value *object, const Path *path,
                        const Nesting *nesting, ObjectSpec *out) {
    const Document *document = reader->reading.document;
    Error err;
    Layers layers;
    if (!LIMIT_CHECK(&document->engine->limits, objects, ++reader->objects, &err)) {
        reader->has_given_up = true;
        return errors_push_at(reader->reading.errors, path, &err);
    }
    if (!value_is(object, VALUE_MAP)) {
        return reading_expected(&reader->reading, path, "an object", object);
    }
    if (!layers_find(document, object, path, reader->reading.errors, &layers)) {
        return false;
    }
    out->type = layers_type(&layers, document->engine);
    // An object without a type still has its keys checked, against those of every type.
    bool has_type = out->type || (nesting->is_prefab && !layers_get(&layers, "type", NULL)) ||
                    refuse_type(reader, &layers);
    out->has_controller = nesting->is_prefab || layers_get(&layers, "controller", NULL);
    out->has_body = out->has_controller || layers_get(&layers, "body", NULL);
    // A body that the object has set to null may still have values in its prefab.
    Subjects maker = {out->type, {ALL_TYPES, .has_body = true, .has_controller = true}, KEYS};
    Subjects made = subjects_of(out);
    ObjectTrial trial = {0};

    bool ok = read_id(reader, &layers, out);
    ok &= read_groups(reader, &layers, out);
    bool is_sound = changes_read(reader, &maker, &layers, USE_MAKE, &out->changes) && has_type &&
                    (nesting->is_prefab || try_out(reader, &layers, out, &trial));
    if (is_sound && ok) {
        command_check_note_object(reader, out, nesting->is_in_prefab);
    }
    ok &= rates_and_binds_read(reader, &made, &layers, &out->changes);
    ok &= read_tweens(reader, &layers, out);
    ok &= read_children(reader, &layers, nesting, out);
    return is_sound &&
           (nesting->is_prefab ||
            read_map_objects(reader, &layers, nesting, trial.placement, out)) &&
           ok;
}

bool object_read(Reader *reader, const Value *object, const Path *path, ObjectSpec *out) {
    return read_nested(reader, object, path, &(Nesting){0}, out);
}

// A spawn or a prefab has ids of its own, and is held to the limit on objects by itself.
static bool read_apart(Reader *reader, const Value *object, const Path *path,
                       const Nesting *nesting, ObjectSpec *out) {
    int64_t objects = reader->objects;
    uint32_t tree = reader->tree;
    reader->objects = 0;
    reader->tree = ++reader->trees;
    bool ok = read_nested(reader, object, path, nesting, out);
    reader->objects = objects;
    reader->tree = tree;
    return ok;
}

bool spawn_read(Reader *reader, const Value *object, const Path *path, ObjectSpec *out) {
    // An object's own tweens start without an event.
    const Rule *rule = reader->rule;
    reader->rule = NULL;
    bool ok = read_apart(reader, object, path, &(Nesting){0}, out);
    reader->rule = rule;
    return ok;
}

void prefab_check(Reader *reader, const Value *prefab, const Path *path) {
    Arena *arena = reader->arena, scratch = {0};
    reader->arena = &scratch;
    read_apart(reader, prefab, path, &(Nesting){.is_prefab = true, .is_in_prefab = true},
               &(ObjectSpec){0});
    reader->arena = arena;
    arena_free(&scratch);
}
