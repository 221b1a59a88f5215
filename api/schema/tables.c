#include "api/schema/tables.h"

#include "api/json/write.h"
#include "core/model/ink.h"
#include "core/model/specs.h"
#include "core/sim/world/object.h"

#include <stdio.h>

static const ObjectType BARE; // Has only what all objects have.

static bool is_writable(const Property *row) {
    return !(row->flags & (PROPERTY_INTERNAL | PROPERTY_READ_ONLY));
}

static void write_bound(Buffer *out, const char *key, double bound) {
    if (isfinite(bound)) {
        json_member_number(out, key, bound);
    }
}

static void write_reference(Buffer *out, const char *name) {
    json_member_format(out, "$ref", "#/$defs/%s", name);
}

// Choices are read in any case, so they are offered, and the rest is left to the reader.
static void write_row(Buffer *out, const Engine *engine, const char *key, const Property *row) {
    json_member_object(out, key);
    write_reference(out, row->kind->name);
    if (row->kind == &KIND_NUMBER || row->kind == &KIND_WHOLE) {
        double min, max;
        property_range(row, &engine->limits, &min, &max);
        write_bound(out, "minimum", min);
        write_bound(out, "maximum", max);
        write_bound(out, "default", row->flags & PROPERTY_DERIVED ? NO_VALUE : row->initial);
    } else if (row->kind == &KIND_BOOL) {
        json_member_bool(out, "default", row->initial != 0);
    } else if (row->kind == &KIND_COLOR || (row->kind == &KIND_INK && !isnan(row->initial))) {
        json_member_string(out, "default", color_format((Color)row->initial).text);
    } else if (row->choices) {
        json_member_strings(out, "examples", row->choices);
    }
    json_end_object(out);
}

// The shorthand's own definition then covers the group.
static bool follows_shorthand(const Property *row) {
    return row[-1].parts[0] && strcmp(row[-1].parts[0], row->name) == 0;
}

// Adds the rows whose names go on from the first `depth` bytes of `group`, nested at their dots.
static void write_rows(Buffer *out, const Engine *engine, const Property *rows, const char *group,
                       size_t depth) {
    for (const Property *row = rows; row && row->name; row++) {
        if (!is_writable(row) || strncmp(row->name, group, depth) != 0) {
            continue;
        }
        size_t end = depth + strcspn(row->name + depth, ".");
        const Property *first = rows;
        while (!is_writable(first) || strncmp(first->name, row->name, end + 1) != 0) {
            first++;
        }
        if (!row->name[end]) {
            write_row(out, engine, row->name + depth, row);
            if (row->alias) {
                write_row(out, engine, row->alias + depth, row);
            }
        } else if (first == row && !(row > rows && follows_shorthand(row))) {
            char key[64];
            snprintf(key, sizeof key, "%.*s", (int)(end - depth), row->name + depth);
            json_member_object(out, key);
            json_member_string(out, "type", "object");
            json_member_bool(out, "additionalProperties", false);
            json_member_object(out, "properties");
            write_rows(out, engine, rows, row->name, end + 1);
            json_end_objects(out, 2);
        }
    }
}

// Begins a schema and its `properties`, for a type's own rows. `shared` names what else it may
// have.
static void begin_type(Buffer *out, const char *key, const char *shared) {
    json_member_object(out, key);
    json_member_string(out, "type", "object");
    json_member_list(out, "allOf");
    json_item_object(out);
    write_reference(out, shared);
    json_end_object(out);
    json_end_list(out);
    json_member_bool(out, "unevaluatedProperties", false);
    json_member_object(out, "properties");
}

typedef enum Purpose { FOR_PREFAB, FOR_SET, FOR_TWEEN } Purpose;

static void write_once(Buffer *out, Atoms *seen, const char *name, size_t length, Purpose purpose) {
    Atom end = atoms_end(seen), atom = atoms_add(seen, name, length);
    out->failed |= !atom;
    if (atom == end && purpose == FOR_TWEEN) {
        json_member_object(out, atoms_string(seen, atom));
        write_reference(out, "tweenValue");
        json_end_object(out);
    } else if (atom == end) {
        json_member_bool(out, atoms_string(seen, atom), true);
    }
}

// The names that any type has, for where the type is not known.
static void write_union(Buffer *out, const Engine *engine, Purpose purpose) {
    Atoms seen = {0};
    for (uint32_t i = 0; i < engine->type_count + (purpose != FOR_PREFAB); i++) {
        const ObjectType *type = i < engine->type_count ? engine->types[i] : &CAMERA_TYPE;
        const Property *tables[TYPE_TABLES_MAX];
        size_t count = type_tables(type, tables);
        for (size_t k = 0; k < (purpose == FOR_PREFAB ? type->own.properties != NULL : count);
             k++) {
            for (const Property *row = tables[k]; row->name; row++) {
                if (!is_writable(row) || (purpose != FOR_PREFAB && (row->flags & PROPERTY_FIXED)) ||
                    (purpose == FOR_TWEEN && row->kind->mixing == MIX_NEVER)) {
                    continue;
                }
                const char *alias = row->alias ? row->alias : row->name;
                size_t outermost =
                    purpose == FOR_TWEEN ? strlen(row->name) : strcspn(row->name, ".");
                write_once(out, &seen, row->name, outermost, purpose);
                write_once(out, &seen, alias,
                           purpose == FOR_PREFAB ? strcspn(alias, ".") : strlen(alias), purpose);
                write_once(out, &seen, row->name,
                           purpose == FOR_PREFAB ? outermost : strlen(row->name), purpose);
            }
        }
    }
    atoms_free(&seen);
}

static void write_type_names(Buffer *out, const ObjectType *const *types, uint32_t count) {
    json_member_list(out, "enum");
    for (uint32_t i = 0; i < count; i++) {
        json_item_string(out, types[i]->name);
        if (types[i]->alias) {
            json_item_string(out, types[i]->alias);
        }
    }
    json_end_list(out);
}

// One item for each type, and a last one for an object that leaves its type to a prefab.
static void write_type_cases(Buffer *out, const Engine *engine) {
    for (uint32_t i = 0; i <= engine->type_count; i++) {
        bool is_typed = i < engine->type_count;
        json_item_object(out);
        json_member_object(out, "if");
        json_member_strings(out, "required", (const char *const[]){"type", NULL});
        JSON_MEMBER_OBJECTS(out, "properties", "type");
        if (is_typed) {
            write_type_names(out, &engine->types[i], 1);
            json_end_objects(out, 3);
            begin_type(out, "then", "objectKeys");
            write_rows(out, engine, engine->types[i]->own.properties, "", 0);
        } else {
            write_reference(out, "typeName");
            json_end_objects(out, 3);
            begin_type(out, "else", "objectKeys");
            write_union(out, engine, FOR_PREFAB);
        }
        json_end_objects(out, 3);
    }
}

void schema_write_tables(const Engine *engine, Buffer *out) {
    json_begin_object(out);
    json_member_object(out, "object");
    json_member_string(out, "type", "object");
    json_member_list(out, "allOf");
    write_type_cases(out, engine);
    json_end_list(out);
    json_end_object(out);
    json_member_object(out, "typeName");
    write_type_names(out, engine->types, engine->type_count);
    json_end_object(out);

    JSON_MEMBER_OBJECTS(out, "commonProperties", "properties");
    const Property *tables[TYPE_TABLES_MAX];
    for (size_t i = 0, count = type_tables(&BARE, tables); i < count; i++) {
        write_rows(out, engine, tables[i], "", 0);
    }
    json_end_objects(out, 2);
    begin_type(out, "camera", "drives");
    write_rows(out, engine, CAMERA_TYPE.own.properties, "", 0);
    json_end_objects(out, 2);
    for (Purpose purpose = FOR_SET; purpose <= FOR_TWEEN; purpose++) {
        JSON_MEMBER_OBJECTS(out, purpose == FOR_SET ? "settable" : "tweenable", "properties");
        write_union(out, engine, purpose);
        json_end_objects(out, 2);
    }

    json_member_object(out, "ease");
    json_member_string(out, "type", "string");
    json_member_list(out, "examples");
    for (uint32_t curve = 0; ease_name(curve); curve++) {
        json_item_string(out, ease_name(curve));
    }
    json_end_list(out);
    json_end_object(out);
    json_member_object(out, "eventName");
    json_member_list(out, "enum");
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        if (type != EVENT_LOG) {
            json_item_string(out, EVENT_INFO[type].name);
        }
    }
    json_end_list(out);
    json_end_objects(out, 2);
}
