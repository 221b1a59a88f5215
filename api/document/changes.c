#include "api/document/changes.h"

#include "core/model/phaser_words.h"

typedef struct WrittenProperty {
    const Subjects *subjects;
    Use use;
    const Value *map; // The map that has this property as a member.
    const char *name; // In full, with dots.
    const Value *value;
    const Path *path;
} WrittenProperty;

const char *changes_rival(const char *name) {
    static const char *const RIVALS[][2] = {
        {"rotation", "angle"}, {"scaleX", "displayWidth"}, {"scaleY", "displayHeight"}};
    for (size_t i = 0; i < COUNT_OF(RIVALS); i++) {
        if (strcmp(name, RIVALS[i][0]) == 0) {
            return RIVALS[i][1];
        }
    }
    return NULL;
}

// Drops a prefab's value for one row or, if the row is NULL, for every row within `group`.
static void forget(Reader *reader, const Property *row, const char *group) {
    uint32_t kept = 0;
    ARRAY_EACH(each, &reader->assignments) {
        const Property *earlier = each->selector.property;
        if (row ? earlier != row : !property_is_within(earlier->name, group)) {
            reader->assignments.items[kept++] = *each;
        }
    }
    reader->assignments.count = kept;
}

static bool add(Reader *reader, Assignment assignment, const Path *path) {
    const Property *row = assignment.selector.property;
    if (row->set && row->part != PART_OBJECT &&
        !(assignment.pointer = reader_pointer(reader, path))) {
        return false;
    }
    return ARRAY_PUSH(&reader->assignments, assignment) || errors_no_memory(reader->reading.errors);
}

static bool read_value(Reader *reader, const Selector *selector, const void *user) {
    const WrittenProperty *given = user;
    const Property *row = selector->property;
    const Value *value = given->value;
    Assignment assignment = {.selector = *selector, .value = property_null_value(row)};
    // "scaleX" refines "scale", whichever is written first.
    if (row->part == PART_OBJECT && strcmp(given->name, row->name) != 0 &&
        value_get(given->map, row->name)) {
        return true;
    }
    if (given->use == USE_MAKE) {
        forget(reader, row, NULL);
        const char *rival = changes_rival(row->name);
        if (rival && selector->type && row->part == PART_OBJECT && !value_get(given->map, rival)) {
            forget(reader, type_find_property(selector->type, rival), NULL);
        }
    }
    if (value->type == VALUE_NULL) {
        return given->use == USE_MAKE ||
               ((row->flags & PROPERTY_REQUIRED) || row->kind == &KIND_TEXTURE
                    ? reading_expected(&reader->reading, given->path,
                                       "a value, since it has no default", value)
                    : add(reader, assignment, given->path));
    }
    bool is_sum = given->use == USE_SET && row->kind->mixing == MIX_NUMBER &&
                  value->type == VALUE_STRING &&
                  operator_parse(value->string, &assignment.op, &assignment.value);
    assignment.op = is_sum ? assignment.op : OP_SET;
    return (is_sum ||
            row->kind->read(row, value, given->path, &reader->reading, &assignment.value)) &&
           add(reader, assignment, given->path);
}

static bool read_data_member(Reader *reader, const Selector *selector, const void *user) {
    const WrittenProperty *given = user;
    Assignment assignment = {.selector = *selector,
                             .member = reader_atom(reader, given->name + strlen("data."))};
    return assignment.member &&
           KIND_DATA.read(selector->property, given->value, given->path, &reader->reading,
                          &assignment.value) &&
           add(reader, assignment, given->path);
}

typedef struct Group {
    Reader *reader;
    const WrittenProperty *given;
    bool is_group, resets;
} Group;

static void offer_to_group(void *user, const ObjectType *type, const Property *row) {
    Group *group = user;
    if (property_is_within(row->name, group->given->name)) {
        group->is_group = true;
        if (group->resets && !(row->flags & (PROPERTY_READ_ONLY | PROPERTY_FIXED))) {
            add(group->reader,
                (Assignment){.selector = {type, row}, .value = property_null_value(row)},
                group->given->path);
        }
    }
}

static bool read_members(Reader *reader, const WrittenProperty *outer);

// A key that stands for several rows, such as "body" or "bounds".
static bool read_group(Reader *reader, const WrittenProperty *given) {
    bool is_part = strcmp(given->name, "body") == 0 || strcmp(given->name, "controller") == 0;
    bool is_null = given->value->type == VALUE_NULL;
    if (given->use == USE_MAKE && (is_null || !is_part)) {
        forget(reader, NULL, given->name);
    }
    if (is_null && given->use == USE_SET) {
        if (is_part) {
            return errors_add(reader->reading.errors, ERROR_VALUE, given->path,
                              "a %s cannot be taken away; \"body.enable\": false stops it",
                              given->name);
        }
        subjects_each_row(reader, given->subjects, offer_to_group,
                          &(Group){reader, given, .resets = true});
    }
    return is_null || read_members(reader, given);
}

// In Phaser an emitter's `scale`, `angle` and the like are its particles', and may vary.
static bool check_emitter_word(Reader *reader, const WrittenProperty *given) {
    const ObjectType *type = given->subjects->type;
    bool varies = given->value->type == VALUE_MAP || given->value->type == VALUE_LIST;
    const char *advice = varies && type && type_find_property(type, "emitAngle") &&
                                 type_find_property(type, given->name)
                             ? phaser_advice(given->name, "emitAngle")
                             : NULL;
    return !advice ||
           errors_add(reader->reading.errors, ERROR_VALUE, given->path,
                      "\"%s\" is one value, for the emitter as a whole; for its particles, %s",
                      given->name, advice);
}

static bool read_given(Reader *reader, const WrittenProperty *given) {
    const Subjects *subjects = given->subjects;
    if (given->use == USE_SET && property_is_within(given->name, "data")) {
        return selection_read(reader, subjects, "data", given->path, USE_SET, read_data_member,
                              given);
    }
    if (given->use == USE_MAKE && strchr(given->path->key, '.')) {
        return errors_add(reader->reading.errors, ERROR_KEY, given->path,
                          "a key with a dot is for `set` and tweens: here, write nested objects");
    }
    if (!check_emitter_word(reader, given)) {
        return false;
    }
    Group group = {reader, given,
                   .is_group = strcmp(given->name, "body") == 0 && subjects->type != &CAMERA_TYPE};
    // A plugin may have a "shadow" of its own, but that is never a map.
    bool is_shadow = given->value->type == VALUE_MAP && strcmp(given->name, "shadow") == 0;
    // "padding" is a group as a map, and a shorthand as a number.
    bool is_padding = given->value->type == VALUE_MAP && strcmp(given->name, "padding") == 0;
    if (!group.is_group &&
        (is_shadow || is_padding || !subjects_have(reader, subjects, given->name))) {
        subjects_each_row(reader, subjects, offer_to_group, &group);
    }
    return group.is_group ? read_group(reader, given)
                          : selection_read(reader, subjects, given->name, given->path, given->use,
                                           read_value, given);
}

// The members of `outer`, whose name is NULL if it is the object itself.
static bool read_members(Reader *reader, const WrittenProperty *outer) {
    const Value *map = outer->value;
    bool ok = reading_map(&reader->reading, map, outer->path);
    for (uint32_t i = 0; map->type == VALUE_MAP && i < map->count && reader_may_go_on(reader);
         i++) {
        const char *key = map->members[i].key;
        if (reading_is_free_key(key) ||
            (!outer->name && reading_is_among(outer->subjects->other_keys, key))) {
            continue;
        }
        Buffer name = {0};
        if (outer->name) {
            buffer_printf(&name, "%s.%s", outer->name, key);
        }
        WrittenProperty given = {outer->subjects,
                                 outer->use,
                                 map,
                                 outer->name ? buffer_string(&name) : key,
                                 &map->members[i].value,
                                 PATH_KEY(outer->path, key)};
        ok &= name.failed ? errors_no_memory(reader->reading.errors) : read_given(reader, &given);
        buffer_free(&name);
    }
    return ok;
}

bool changes_read(Reader *reader, const Subjects *subjects, const Layers *layers, Use use,
                  Changes *out) {
    bool ok = true;
    reader->assignments.count = 0;
    for (size_t i = layers->count; i--;) {
        ok &= read_members(reader, &(WrittenProperty){subjects, use, .value = layers->maps[i],
                                                      .path = layers->paths[i]});
    }
    if (!(out->assignments.items =
              reader_alloc(reader, reader->assignments.count, sizeof(Assignment)))) {
        return false;
    }
    for (Phase phase = PHASE_PLAIN; phase < PHASE_COUNT; phase++) {
        ARRAY_EACH(assignment, &reader->assignments) {
            if (assignment->selector.property->phase == phase) {
                out->assignments.items[out->assignments.count++] = *assignment;
            }
        }
    }
    return ok && reader_may_go_on(reader);
}

bool changes_read_plain(Reader *reader, Subjects subjects, const Value *map, const Path *path,
                        Use use, Changes *out) {
    static const char *const KEYS[] = {"rates", "bind", NULL};
    if (!map) {
        return true;
    }
    Layers layers;
    layers_of_one(map, path, &layers);
    subjects.other_keys = KEYS;
    bool ok = changes_read(reader, &subjects, &layers, use, out);
    return rates_and_binds_read(reader, &subjects, &layers, out) && ok;
}
