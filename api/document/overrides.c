#include "api/document/overrides.h"

#include "api/document/changes.h"
#include "api/json/fields.h"
#include "api/json/parse.h"
#include "core/base/text/suggest.h"
#include "core/model/data.h"
#include "core/objects/types.h"

#include <stdlib.h>

typedef struct OverriddenPlace {
    Pointer pointer;
    const Override *override;
} OverriddenPlace;

typedef struct Edit {
    Overridden *places;
    const Document *document;
    const Override *override;
    const char *id, *name;
    Arena *arena;
    bool is_shared; // The id is a prefab's, which also makes objects with other ids.
    bool is_placed; // A map spawns the object.
    bool is_done;
    bool is_lua; // The value would be a bound expression.
} Edit;

static bool is_textual(const Kind *kind) {
    return kind == &KIND_TEXT || kind == &KIND_NAME || kind == &KIND_ID || kind == &KIND_TEXTURE ||
           kind == &KIND_ANIMATION || kind == &KIND_CHOICE || kind == &KIND_CENTRE;
}

// Text that is not what the property takes stays a string, for the reader to refuse in its words.
static bool interpret(const Edit *edit, const Kind *kind, const Value *written, Value *out) {
    const char *text = edit->override->text;
    if (!text) {
        return value_copy(edit->override->value, edit->arena, out);
    }
    char *end;
    double number = strtod(text, &end);
    Error err = {0};
    bool is_text = kind ? is_textual(kind) : value_is(written, VALUE_STRING);
    if (kind == &KIND_BOOL && (strcmp(text, "0") == 0 || strcmp(text, "1") == 0)) {
        *out = value_bool(number != 0);
    } else if (!is_text && kind && end != text && !*end && isfinite(number)) {
        *out = value_number(number);
    } else if (is_text || !json_parse(text, strlen(text), &edit->document->engine->limits,
                                      edit->arena, out, &err)) {
        *out = value_string(text);
    }
    return err.code != ERROR_MEMORY;
}

static const Property *find_row(const Engine *engine, const ObjectType *type, const char *name) {
    const Property *row = type ? type_find_property(type, name) : NULL;
    for (uint32_t i = 0; !type && !row && i < engine->type_count; i++) {
        row = type_find_property(engine->types[i], name);
    }
    return row;
}

// Writes out a shorthand whose parts are nested in it: "padding": 8 is {"x": 8, "y": 8}.
static bool spread(const Edit *edit, const char *key, const Value *number, Value *map) {
    const Property *row = find_row(edit->document->engine, NULL, key);
    for (size_t i = 0; row && i < COUNT_OF(row->parts); i++) {
        if (row->parts[i] && property_is_within(row->parts[i], key) &&
            !value_put(map, row->parts[i] + strlen(key) + 1, *number, edit->arena)) {
            return false;
        }
    }
    return true;
}

// The member `key` of `map`, made a map of the object's own. Only `body` and `controller` merge
// with the prefab's, so any other starts as a copy of what is `inherited`.
static Value *own_map(const Edit *edit, Value *map, const char *key, const Value *inherited) {
    if (!value_is(value_find(map, key), VALUE_MAP)) {
        Value fresh = {.type = VALUE_MAP};
        if (value_is(inherited, VALUE_NUMBER) && !spread(edit, key, inherited, &fresh)) {
            return NULL;
        }
        bool merges = strcmp(key, "body") == 0 || strcmp(key, "controller") == 0;
        if ((value_is(inherited, VALUE_MAP) && !merges &&
             !value_copy(inherited, edit->arena, &fresh)) ||
            !value_put(map, key, fresh, edit->arena)) {
            return NULL;
        }
    }
    return value_find(map, key);
}

static void remove_rival(Value *map, const char *name) {
    const char *rival = changes_rival(name);
    if (rival) {
        value_remove(map, rival);
    }
}

static bool is_expression(const Value *value) {
    return value->type == VALUE_STRING || value->type == VALUE_LIST;
}

static bool binds_expression(const char *name, const Value *value) {
    if (strcmp(name, "bind") != 0) {
        return property_is_within(name, "bind") && is_expression(value);
    }
    bool is_lua = false;
    VALUE_EACH_MEMBER(member, value) {
        is_lua |= reading_is_entry(member) && is_expression(&member->value);
    }
    return is_lua;
}

static bool edit_object(Edit *edit, Value *object, const Path *path, const Layers *layers,
                        const ObjectType *type) {
    const Property *row = find_row(edit->document->engine, type, edit->name);
    const char *name = row ? row->name : edit->name;
    const Value *inherited = NULL;
    Value *map = object;
    // The keys of `rates` and `bind` have dots of their own.
    bool has_dotted_keys = property_is_within(name, "rates") || property_is_within(name, "bind");
    int nesting = 0;
    for (const char *dot; (dot = strchr(name, '.')) && !(has_dotted_keys && map != object);
         name = dot + 1) {
        const char *key = arena_string(edit->arena, name, (size_t)(dot - name));
        if (++nesting > edit->document->engine->limits.nesting) {
            break;
        }
        inherited = !key            ? NULL
                    : map == object ? layers_get(layers, key, NULL)
                                    : value_get(inherited, key);
        path = arena_copy(edit->arena, PATH_KEY(path, key), sizeof *path);
        if (!key || !path || !(map = own_map(edit, map, key, inherited))) {
            return false;
        }
    }
    Value value;
    if (!interpret(edit, row ? row->kind : NULL, value_get(map, name), &value)) {
        return false;
    }
    edit->is_lua |= binds_expression(edit->name, &value);
    // The new value goes last, and the keys that would refine it are removed, so that it wins.
    value_remove(map, name);
    if (row) {
        remove_rival(map, name);
    }
    for (size_t i = 0; row && row->parts[0] && i < COUNT_OF(row->parts); i++) {
        value_remove(map, row->parts[i]);
        remove_rival(map, row->parts[i]);
    }
    edit->is_done = true;
    OverriddenPlace place = {path_pointer(PATH_KEY(path, name)), edit->override};
    return value_put(map, name, value, edit->arena) && ARRAY_PUSH(edit->places, place);
}

static bool is_its_id(const Edit *edit, const Value *id) {
    return value_is(id, VALUE_STRING) && strcmp(id->string, edit->id) == 0;
}

static bool survey(void *user, WrittenObject object) {
    Edit *edit = user;
    Layers layers, made;
    layers_find(edit->document, object.map, NULL, NULL, &layers);
    for (size_t i = 1; i < layers.count; i++) {
        edit->is_shared |= is_its_id(edit, value_get(layers.maps[i], "id")) &&
                           !is_its_id(edit, layers_get(&layers, "id", NULL));
    }
    const Value *spawn = layers_get(&layers, "spawn", NULL);
    VALUE_EACH_MEMBER(entry, spawn) {
        Value instance = VALUE_MAP_OF({"prefab", entry->value});
        layers_find(edit->document, &instance, NULL, NULL, &made);
        edit->is_placed |= is_its_id(edit, layers_get(&made, "id", NULL));
    }
    return true;
}

static bool is_prefab(const Document *document, const Value *object) {
    const Value *prefabs = &document->prefabs;
    return (uintptr_t)object - (uintptr_t)prefabs->members < prefabs->count * sizeof(Member);
}

// A prefab with the id is edited too, for what a map or a session makes of it.
static bool visit(void *user, WrittenObject object) {
    Edit *edit = user;
    Layers layers;
    layers_find(edit->document, object.map, NULL, NULL, &layers);
    return !is_its_id(edit, layers_get(&layers, "id", NULL)) ||
           (edit->is_shared && is_prefab(edit->document, object.map)) ||
           edit_object(edit, object.map, object.path, &layers,
                       layers_type(&layers, edit->document->engine));
}

// Edits the camera of the scene that starts.
static bool edit_camera(Edit *edit, Value *tree) {
    Value *scenes = value_find(tree, "scenes"), *scene = tree;
    const Value *start = value_get(tree, "start");
    if (value_is(scenes, VALUE_MAP)) {
        scene = value_is(start, VALUE_STRING) ? value_find(scenes, start->string) : NULL;
        for (uint32_t i = 0; !scene && i < scenes->count; i++) {
            scene = reading_is_entry(&scenes->members[i]) ? &scenes->members[i].value : NULL;
        }
    }
    if (!value_is(scene, VALUE_MAP)) {
        return true;
    }
    Path named = {.parent = PATH_KEY(NULL, "scenes")};
    for (uint32_t i = 0; scene != tree && i < scenes->count; i++) {
        named.key = scene == &scenes->members[i].value ? scenes->members[i].key : named.key;
    }
    Layers layers;
    Value *camera = own_map(edit, scene, "camera", NULL);
    layers_of_one(camera, NULL, &layers);
    return camera && edit_object(edit, camera, PATH_KEY(scene == tree ? NULL : &named, "camera"),
                                 &layers, &CAMERA_TYPE);
}

static bool is_structure(const char *name) {
    static const char *const KEYS[] = {"id", "type", "group", "prefab", "children", "tweens"};
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (strlen(KEYS[i]) == length && strncmp(KEYS[i], name, length) == 0) {
            return true;
        }
    }
    return length == 0;
}

static bool offer_id(void *suggestion, WrittenObject object) {
    const char *id = value_get_text(object.map, "id");
    if (id) {
        suggestion_offer(suggestion, id);
    }
    return true;
}

static SuggestionHint nearest_id(Value *tree, const char *wrong) {
    Suggestion suggestion = {.wrong = wrong};
    objects_visit(tree, offer_id, &suggestion);
    return suggestion_hint(&suggestion, "\"", "\"");
}

static SuggestionHint nearest_key(const Value *map, const char *wrong) {
    Suggestion suggestion = {.wrong = wrong};
    VALUE_EACH_MEMBER(member, map) {
        suggestion_offer(&suggestion, member->key);
    }
    return suggestion_hint(&suggestion, "\"", "\"");
}

static bool edit_data(const Override *override, const Limits *limits, Value *tree, Arena *arena,
                      Error *err) {
    const Value *data = value_get(tree, "data");
    Value *member = data ? (Value *)data_member(data, override->key) : NULL;
    if (!member) {
        return error_set(err, override->text ? ERROR_PARAMETER : ERROR_REFERENCE,
                         "the document's data has no member %s%s",
                         value_show_text(override->key).text,
                         nearest_key(data, override->key).text);
    }
    if (!override->text) {
        return value_copy(override->value, arena, member) || error_no_memory(err);
    }
    if (member->type == VALUE_STRING) {
        *member = value_string(override->text);
        return true;
    }
    Error fault;
    if (json_parse(override->text, strlen(override->text), limits, arena, member, &fault)) {
        return true;
    }
    *err = fault;
    return fault.code == ERROR_SYNTAX &&
           error_set(err, ERROR_PARAMETER,
                     "data.%s is not a string in the document, so it takes JSON: %s", override->key,
                     fault.message);
}

// A seed means the same in a request as in a document, where a negative one is a number.
static bool edit_seed(const char *text, Value *tree, Arena *arena, Error *err) {
    bool is_negative = text[0] == '-' && text[1] && !text[1 + strspn(text + 1, "0123456789")];
    Value seed = is_negative ? value_number(fmax(strtod(text, NULL), -0x1p63)) : value_string(text);
    return value_put(tree, "seed", seed, arena) || error_no_memory(err);
}

static bool edit_property(Reader *reader, const Override *override, Value *tree, Error *err) {
    size_t length = strcspn(override->key, ".");
    Edit edit = {.places = reader->overridden,
                 .document = reader->reading.document,
                 .override = override,
                 .arena = &reader->scratch,
                 .id = arena_string(&reader->scratch, override->key, length),
                 .name = override->key + length + (override->key[length] == '.')};
    ErrorCode code = override->text ? ERROR_PARAMETER : ERROR_REFERENCE;
    if (is_structure(edit.name)) {
        error_set(err, code, "expected an id and a property, such as \"hero.x\"");
    } else if (!edit.id ||
               !(strcmp(edit.id, CAMERA_TYPE.name) == 0
                     ? edit_camera(&edit, tree)
                     : objects_visit(tree, survey, &edit) && objects_visit(tree, visit, &edit))) {
        return error_no_memory(err);
    } else if (edit.is_lua) {
        error_set(err, code, "only the document itself may hold Lua");
    } else if (edit.is_placed && (strcmp(edit.name, "x") == 0 || strcmp(edit.name, "y") == 0)) {
        error_set(err, code, "the map that spawns it says where it is");
    } else if (edit.is_shared && (edit.is_placed || !edit.is_done)) {
        error_set(err, code, "that would change the others that are made from its prefab");
    } else if (!edit.is_done) {
        error_set(err, code, "no object has the id %s%s", value_show_text(edit.id).text,
                  nearest_id(tree, edit.id).text);
    } else {
        return halt_check(reader->halt, err);
    }
    return error_prefix(err, "cannot set %s: ", value_show_text(override->key).text);
}

void override_apply(Reader *reader, const Override *override, Value *tree) {
    const Limits *limits = &reader->reading.document->engine->limits;
    Error err = {0};
    if (override->kind == OVERRIDE_PROPERTY) {
        edit_property(reader, override, tree, &err);
    } else if (override->kind == OVERRIDE_SEED) {
        edit_seed(override->text, tree, &reader->scratch, &err);
    } else if (override->kind == OVERRIDE_DATA &&
               !edit_data(override, limits, tree, &reader->scratch, &err) && !override->text) {
        err.override = (size_t)(override - reader->overrides) + 1;
    }
    if (err.code) {
        errors_push(reader->reading.errors, &err);
        reader->has_given_up = true;
    }
}

static bool replace_file(const Override *override, Value *assets, Arena *arena, Error *err) {
    Value *asset = value_find(assets, override->key);
    if (value_is(asset, VALUE_MAP)) {
        return value_put(asset, "src", value_string(override->text), arena) || error_no_memory(err);
    }
    if (asset) {
        *asset = value_string(override->text);
        return true;
    }
    return error_set(err, ERROR_PARAMETER, "the document has no asset %s to replace%s",
                     value_show_text(override->key).text, nearest_key(assets, override->key).text);
}

bool overrides_replace_files(Reader *reader, const DocumentDesc *desc, Value *tree) {
    for (size_t i = 0; i < desc->override_count; i++) {
        const Override *override = &desc->overrides[i];
        Error err;
        if (override->kind == OVERRIDE_ASSET &&
            !replace_file(override, value_find(tree, "assets"), &reader->scratch, &err)) {
            return errors_push(reader->reading.errors, &err);
        }
    }
    return true;
}

void overrides_blame(const Overridden *places, const Override *overrides, Errors *errors) {
    for (size_t i = 0; i < errors->count; i++) {
        Error *err = errors_edit(errors, i);
        ARRAY_EACH(place, places) {
            size_t length = strlen(place->pointer.text);
            if (strncmp(err->pointer, place->pointer.text, length) == 0 &&
                (!err->pointer[length] || err->pointer[length] == '/')) {
                err->override = (size_t)(place->override - overrides) + 1;
            }
        }
    }
}
