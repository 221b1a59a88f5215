#include "api/schema/tables.h"

#include "api/json/write.h"
#include "core/model/specs.h"
#include "core/sim/world/object.h"

static const ObjectType BARE; // Has only what all objects have.

static bool is_writable(const Property *row) {
    return !(row->flags & (PROPERTY_INTERNAL | PROPERTY_READ_ONLY));
}

static void write_bound(Buffer *out, const char *key, double bound) {
    if (isfinite(bound)) {
        json_write_key(out, key);
        json_write_number(out, bound);
    }
}

// Choices are read in any case, so they are offered, and the rest is left to the reader.
static void write_row(Buffer *out, const Engine *engine, const char *key, const Property *row) {
    json_write_key(out, key);
    buffer_printf(out, "{\"$ref\":\"#/$defs/%s\"", row->kind->name);
    if (row->kind == &KIND_NUMBER || row->kind == &KIND_WHOLE) {
        double min, max;
        property_range(row, &engine->limits, &min, &max);
        write_bound(out, "minimum", min);
        write_bound(out, "maximum", max);
        write_bound(out, "default", row->flags & PROPERTY_DERIVED ? NO_VALUE : row->initial);
    } else if (row->kind == &KIND_BOOL) {
        buffer_printf(out, ",\"default\":%s", row->initial != 0 ? "true" : "false");
    } else if (row->kind == &KIND_COLOR) {
        buffer_printf(out, ",\"default\":\"%s\"", color_format((Color)row->initial).text);
    } else if (row->choices) {
        buffer_add_string(out, ",\"examples\":[");
        for (const char *const *choice = row->choices; *choice; choice++) {
            json_write_comma(out);
            json_write_string(out, *choice);
        }
        buffer_add_char(out, ']');
    }
    buffer_add_char(out, '}');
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
        } else if (first == row) {
            json_write_comma(out);
            buffer_printf(out, "\"%.*s\":{\"type\":\"object\",\"properties\":{", (int)(end - depth),
                          row->name + depth);
            write_rows(out, engine, rows, row->name, end + 1);
            buffer_add_string(out, "},\"additionalProperties\":false}");
        }
    }
}

// Opens a map of `properties` with the type's own rows. `shared` names what else it may have.
static void open_type(Buffer *out, const char *shared) {
    buffer_printf(out,
                  "{\"type\":\"object\",\"allOf\":[{\"$ref\":\"#/$defs/"
                  "%s\"}],\"unevaluatedProperties\":false,\"properties\":{",
                  shared);
}

typedef enum Purpose { FOR_PREFAB, FOR_SET, FOR_TWEEN } Purpose;

static void write_once(Buffer *out, Atoms *seen, const char *name, size_t length, Purpose purpose) {
    Atom end = atoms_end(seen), atom = atoms_add(seen, name, length);
    out->failed |= !atom;
    if (atom == end) {
        json_write_key(out, atoms_string(seen, atom));
        buffer_add_string(out, purpose == FOR_TWEEN ? "{\"$ref\":\"#/$defs/tweenValue\"}" : "true");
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
    buffer_add_string(out, "}}");
}

static void write_type_names(Buffer *out, const ObjectType *type) {
    json_write_comma(out);
    json_write_string(out, type->name);
    if (type->alias) {
        buffer_printf(out, ",\"%s\"", type->alias);
    }
}

static void write_objects(Buffer *out, const Engine *engine) {
    buffer_add_string(out, "\"object\":{\"type\":\"object\",\"allOf\":[");
    for (uint32_t i = 0; i < engine->type_count; i++) {
        buffer_add_string(out,
                          "{\"if\":{\"required\":[\"type\"],\"properties\":{\"type\":{\"enum\":[");
        write_type_names(out, engine->types[i]);
        buffer_add_string(out, "]}}},\"then\":");
        open_type(out, "objectKeys");
        write_rows(out, engine, engine->types[i]->own.properties, "", 0);
        buffer_add_string(out, "}}},");
    }
    buffer_add_string(out, "{\"if\":{\"required\":[\"type\"],\"properties\":{\"type\":{\"$ref\":\"#"
                           "/$defs/typeName\"}}},\"else\":");
    open_type(out, "objectKeys");
    write_union(out, engine, FOR_PREFAB);
    buffer_add_string(out, "}]},\"typeName\":{\"enum\":[");
    for (uint32_t i = 0; i < engine->type_count; i++) {
        write_type_names(out, engine->types[i]);
    }
    buffer_add_string(out, "]},\"commonProperties\":{\"properties\":{");
    const Property *tables[TYPE_TABLES_MAX];
    for (size_t i = 0, count = type_tables(&BARE, tables); i < count; i++) {
        write_rows(out, engine, tables[i], "", 0);
    }
    buffer_add_string(out, "}}");
}

void schema_write_tables(const Engine *engine, Buffer *out) {
    buffer_add_char(out, '{');
    write_objects(out, engine);
    json_write_key(out, "camera");
    open_type(out, "drives");
    write_rows(out, engine, CAMERA_TYPE.own.properties, "", 0);
    buffer_add_string(out, "}},\"settable\":{\"properties\":{");
    write_union(out, engine, FOR_SET);
    buffer_add_string(out, ",\"tweenable\":{\"properties\":{");
    write_union(out, engine, FOR_TWEEN);

    buffer_add_string(out, ",\"ease\":{\"type\":\"string\",\"examples\":[");
    for (uint32_t curve = 0; ease_name(curve); curve++) {
        json_write_comma(out);
        json_write_string(out, ease_name(curve));
    }
    buffer_add_string(out, "]},\"eventName\":{\"enum\":[");
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        json_write_comma(out);
        json_write_string(out, EVENT_INFO[type].name);
    }
    buffer_add_string(out, "]}}");
}
