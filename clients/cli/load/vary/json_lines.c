// Rows from JSON: an object on each line, or one list of objects. Members are columns.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "clients/cli/load/vary/formats.h"

typedef struct JsonRows {
    Rows *rows;
    Buffer name, text; // Scratch.
    Error *err;
} JsonRows;

static bool add_cell(JsonRows *reader, const char *prefix, const Member *member) {
    Rows *rows = reader->rows;
    buffer_clear(&reader->name);
    buffer_printf(&reader->name, "%s%s%s", prefix, *prefix ? "." : "", member->key);
    const char *name = buffer_string(&reader->name);
    uint32_t column = 0;
    while (column < rows->columns.count && strcmp(rows->columns.items[column], name) != 0) {
        column++;
    }
    if (column == ROWS_COLUMNS_MAX) {
        return error_set(reader->err, ERROR_FILE, "it has over %d columns", ROWS_COLUMNS_MAX);
    }
    if (column == rows->columns.count &&
        !((name = arena_string(&rows->arena, name, reader->name.size)) &&
          ARRAY_PUSH(&rows->columns, name))) {
        return error_no_memory(reader->err);
    }
    if (member->value.type == VALUE_NULL) {
        return true;
    }
    buffer_clear(&reader->text);
    if (member->value.type == VALUE_STRING) {
        buffer_add_string(&reader->text, member->value.string);
    } else {
        json_write_value(&reader->text, &member->value);
    }
    const char *text = arena_string(&rows->arena, buffer_string(&reader->text), reader->text.size);
    return (text && !reader->text.failed && !reader->name.failed &&
            ARRAY_PUSH(&rows->cells, (RowCell){column, text})) ||
           error_no_memory(reader->err);
}

// {"set": {"title.text": …}}, as a request's body has it, is the column set.title.text.
static bool is_group(const Member *member) {
    return member->value.type == VALUE_MAP &&
           (strcmp(member->key, "set") == 0 || strcmp(member->key, "data") == 0 ||
            strcmp(member->key, "assets") == 0);
}

static bool add_row(JsonRows *reader, const Value *row) {
    if (row->type != VALUE_MAP) {
        return error_set(reader->err, ERROR_FILE, "expected an object, got %s",
                         value_show(row).text);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < row->count; i++) {
        const Member *member = &row->members[i];
        ok = is_group(member) || add_cell(reader, "", member);
        for (uint32_t k = 0; ok && is_group(member) && k < member->value.count; k++) {
            ok = add_cell(reader, member->key, &member->value.members[k]);
        }
    }
    return ok && (rows_end_row(reader->rows) || error_no_memory(reader->err));
}

static bool read_list(JsonRows *reader, const char *text, Arena *arena) {
    Value list;
    if (!json_parse(text, strlen(text), &LIMITS_DEFAULT, arena, &list, reader->err)) {
        return reader->err->line && error_prefix(reader->err, "line %d: ", reader->err->line);
    }
    for (uint32_t i = 0; i < list.count; i++) {
        if (!add_row(reader, &list.items[i])) {
            return error_prefix(reader->err, "item %u: ", i + 1);
        }
    }
    return true;
}

static bool read_lines(JsonRows *reader, const char *text, Arena *arena) {
    for (size_t line = 1; *text; text += rows_line_size(text), line++) {
        size_t size = strcspn(text, "\r\n");
        while (size && strchr(" \t,", text[size - 1])) {
            size--;
        }
        Value row;
        arena_reset(arena);
        if (size && !(json_parse(text, size, &LIMITS_DEFAULT, arena, &row, reader->err) &&
                      add_row(reader, &row))) {
            reader->err->line = 0;
            return error_prefix(reader->err, "line %zu: ", line);
        }
    }
    return true;
}

bool rows_read_json(Rows *rows, const char *text, Error *err) {
    JsonRows reader = {.rows = rows, .err = err};
    Arena arena = {0};
    bool is_list = text[strspn(text, " \t\r\n")] == '[';
    bool ok = (is_list ? read_list : read_lines)(&reader, text, &arena);
    arena_free(&arena);
    buffer_free(&reader.name);
    buffer_free(&reader.text);
    return ok;
}
