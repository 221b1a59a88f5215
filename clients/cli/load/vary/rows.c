#include "clients/cli/load/vary/formats.h"

#include "core/base/text/utf8.h"

size_t rows_line_size(const char *text) {
    size_t size = strcspn(text, "\r\n");
    size += text[size] == '\r';
    return size + (text[size] == '\n');
}

bool rows_end_row(Rows *rows) {
    uint32_t start = rows->ends.count ? rows->ends.items[rows->ends.count - 1] : 0;
    return rows->cells.count == start || ARRAY_PUSH(&rows->ends, rows->cells.count);
}

static bool check_text(const char *text, size_t size, Error *err) {
    if (strlen(text) < size) {
        return error_set(err, ERROR_FILE, "it is not text: save it as CSV UTF-8");
    }
    size_t valid = utf8_valid_size(text, size), line = 1;
    if (valid == size) {
        return true;
    }
    for (size_t at = 0; (at += rows_line_size(text + at)) <= valid;) {
        line++;
    }
    return error_set(err, ERROR_FILE, "line %zu is not UTF-8: save the file as CSV UTF-8", line);
}

// A header may also begin with a bracket, but not with a bracket and a brace.
static bool is_json(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text == '{' || (*text == '[' && text[1 + strspn(text + 1, " \t\r\n")] == '{');
}

bool rows_read(Rows *rows, const void *bytes, size_t size, RowsWanted *is_wanted, const void *user,
               Error *err) {
    *rows = (Rows){0};
    Buffer file = {0};
    bool ok = utf8_from_file(bytes, size, &file, err);
    const char *text = buffer_string(&file);
    ok = ok && check_text(text, file.size, err) &&
         (is_json(text) ? rows_read_json(rows, text, err)
                        : rows_read_csv(rows, text, is_wanted, user, err)) &&
         (rows->ends.count || error_set(err, ERROR_FILE, "it has no rows of values"));
    buffer_free(&file);
    return ok;
}

const char *rows_cell(const Rows *rows, uint32_t row, uint32_t column) {
    // From the last, since of a JSON member that is repeated the last counts.
    for (uint32_t i = rows->ends.items[row], start = row ? rows->ends.items[row - 1] : 0; i > start;
         i--) {
        if (rows->cells.items[i - 1].column == column) {
            return rows->cells.items[i - 1].text;
        }
    }
    return NULL;
}

void rows_free(Rows *rows) {
    ARRAY_FREE(&rows->columns);
    ARRAY_FREE(&rows->cells);
    ARRAY_FREE(&rows->ends);
    arena_free(&rows->arena);
}
