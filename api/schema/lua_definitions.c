#include "api/schema/lua_definitions.h"

#include "core/base/system/embedded.h"
#include "core/sim/world/object.h"

extern const EmbeddedFile LUA_GLOBALS[];

typedef ARRAY(const Property *) Rows;

static int compare_names(const void *left, const void *right) {
    return strcmp((*(const Property *const *)left)->name, (*(const Property *const *)right)->name);
}

// A script does not know an object's type, so one class has the rows of all types, each name once.
static bool gather(const ObjectType *type, Rows *rows) {
    const Property *tables[TYPE_TABLES_MAX];
    for (size_t i = 0, count = type_tables(type, tables); i < count; i++) {
        for (const Property *row = tables[i]; row->name; row++) {
            bool is_new = !(row->flags & PROPERTY_INTERNAL) && !property_stands_for_group(row);
            for (uint32_t k = 0; is_new && k < rows->count; k++) {
                is_new = strcmp(rows->items[k]->name, row->name) != 0;
            }
            if (is_new && !ARRAY_PUSH(rows, row)) {
                return false;
            }
        }
    }
    return true;
}

static void write_type(Buffer *out, const Property *row) {
    const Kind *kind = row->kind;
    for (size_t i = 0; kind == &KIND_CHOICE && row->choices[i]; i++) {
        buffer_printf(out, "%s\"%s\"", i ? "|" : "", row->choices[i]);
    }
    bool is_text = kind == &KIND_TEXT || kind == &KIND_ANIMATION ||
                   (kind_is_names(kind) && kind != &KIND_KEYS);
    buffer_add_string(out, kind == &KIND_CHOICE                          ? ""
                           : kind == &KIND_NUMBER || kind == &KIND_WHOLE ? "number"
                           : kind == &KIND_BOOL                          ? "boolean"
                           : kind->mixing == MIX_COLOR                   ? "Color"
                           : is_text                                     ? "string"
                                                                         : "any");
}

static void write_remarks(Buffer *out, const Engine *engine, const Property *row) {
    const char *separator = " Of";
    for (uint32_t i = 0; engine && row->part == PART_OWN && i < engine->type_count; i++) {
        if (type_find_property(engine->types[i], row->name)) {
            buffer_printf(out, "%s %s", separator, engine->types[i]->name);
            separator = ",";
        }
    }
    buffer_printf(out, "%s%s\n", *separator == ',' ? "." : "",
                  row->flags & (PROPERTY_READ_ONLY | PROPERTY_FIXED) ? " Read-only." : "");
}

// Whether the row is the first of the sorted `rows` to begin with its first `length` bytes.
static bool is_first_with(const Rows *rows, uint32_t index, size_t length) {
    return !index || strncmp(rows->items[index - 1]->name, rows->items[index]->name, length) != 0;
}

// Writes the fields whose names go on from the first `depth` bytes of `group`, and then a class for
// each that has fields of its own.
static void write_fields(Buffer *out, const Engine *engine, const char *class, const Rows *rows,
                         const char *group, size_t depth) {
    for (int is_nested = false; is_nested <= true; is_nested++) {
        for (uint32_t i = 0; i < rows->count; i++) {
            const Property *row = rows->items[i];
            if (strncmp(row->name, group, depth) != 0) {
                continue;
            }
            size_t end = depth + strcspn(row->name + depth, ".");
            bool opens_part = row->name[end] && is_first_with(rows, i, end + 1);
            if (opens_part && is_nested) {
                buffer_printf(out, "\n---@class %s.%.*s\n", class, (int)end, row->name);
                write_fields(out, engine, class, rows, row->name, end + 1);
            } else if (opens_part) {
                buffer_printf(out, "---@field %.*s %s.%.*s\n", (int)(end - depth),
                              row->name + depth, class, (int)end, row->name);
            } else if (!row->name[end] && !is_nested) {
                buffer_printf(out, "---@field %s ", row->name + depth);
                write_type(out, row);
                write_remarks(out, engine, row);
            }
        }
    }
}

// `engine` names the types that have each row, and may be NULL.
static void write_class(Buffer *out, const Engine *engine, const char *class,
                        const ObjectType *const *types, size_t count) {
    Rows rows = {0};
    for (size_t i = 0; i < count; i++) {
        out->failed |= !gather(types[i], &rows);
    }
    ARRAY_SORT(&rows, compare_names);
    buffer_printf(out,
                  "\n---@class %s\n---@field id string\n---@field type string\n"
                  "---@field alive boolean\n"
                  "---@field group? string|string[]\n"
                  "---@field parent? Object\n",
                  class);
    write_fields(out, engine, class, &rows, "", 0);
    ARRAY_FREE(&rows);
}

void lua_definitions_write(const Engine *engine, Buffer *out) {
    buffer_add(out, LUA_GLOBALS->bytes, LUA_GLOBALS->size);
    write_class(out, engine, "Object", engine->types, engine->type_count);
    write_class(out, NULL, "Camera", (const ObjectType *[]){&CAMERA_TYPE}, 1);
}
