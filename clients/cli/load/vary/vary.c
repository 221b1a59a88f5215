#include "clients/cli/load/vary/vary.h"

#include "clients/cli/disk.h"

#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

// A pattern is a row of pieces. Each is some text, or the name between a pair of braces.
typedef struct PatternPiece {
    const char *text;
    size_t size;
    bool is_name;
} PatternPiece;

// Moves `*pattern` past the piece. Braces around JSON are text, and "{{" is one brace.
static bool next_piece(const char **pattern, PatternPiece *piece) {
    const char *at = *pattern;
    size_t name_size = *at == '{' ? strcspn(at + 1, "{}\"") : 0;
    if (name_size && at[1 + name_size] == '}') {
        *piece = (PatternPiece){at + 1, name_size, true};
        *pattern += name_size + 2;
    } else {
        *piece = (PatternPiece){at, *at == '{' ? 1 : strcspn(at, "{"), false};
        *pattern += piece->size + (at[0] == '{' && at[1] == '{');
    }
    return piece->size > 0;
}

static bool is_counter(const PatternPiece *piece) {
    return piece->is_name && piece->size == 1 && *piece->text == 'n';
}

static bool names_column(const PatternPiece *piece, const char *column) {
    return piece->is_name && !is_counter(piece) &&
           (!column ||
            (strncasecmp(column, piece->text, piece->size) == 0 && !column[piece->size]));
}

// The first column from `start` on that the piece names, or the number of columns.
static uint32_t find_column(const Rows *rows, const PatternPiece *piece, uint32_t start) {
    while (start < rows->columns.count && !names_column(piece, rows->columns.items[start])) {
        start++;
    }
    return start;
}

// Whether a pattern names that column, or with NULL any column.
static bool uses_column(const Variation *variation, const char *column) {
    ARRAY_EACH(param, &variation->params) {
        PatternPiece piece;
        for (const char *rest = param->pattern; next_piece(&rest, &piece);) {
            if (names_column(&piece, column)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_wanted(const char *column, const void *variation) {
    return uses_column(variation, NULL) ? uses_column(variation, column)
                                        : param_find(column) != NULL;
}

static bool check_pattern(const Rows *rows, const char *pattern, Error *err) {
    for (PatternPiece piece; next_piece(&pattern, &piece);) {
        if (!names_column(&piece, NULL)) {
            continue;
        }
        uint32_t column = find_column(rows, &piece, 0);
        const char *fault = !rows->columns.count ? "is not {n}, and no --vary FILE has been given"
                            : column == rows->columns.count ? "is not a column of the file"
                            : find_column(rows, &piece, column + 1) < rows->columns.count
                                ? "is the name of two columns"
                                : NULL;
        if (fault) {
            return error_set(err, ERROR_PARAMETER, "{%.*s} %s", (int)piece.size, piece.text, fault);
        }
    }
    return true;
}

// Without patterns that use them, the columns are parameters themselves.
static bool add_columns(Variation *variation, Error *err) {
    for (uint32_t i = 0; i < variation->rows.columns.count; i++) {
        const char *name = variation->rows.columns.items[i];
        if (*name && *name != '_' && !param_find(name)) {
            return error_set(err, ERROR_PARAMETER,
                             "the column \"%s\" is not a parameter: rename it, or use it as in "
                             "--vary 'set.title.text={%s}'",
                             name, name);
        }
        if (*name && *name != '_' &&
            !ARRAY_PUSH(&variation->params, (VariedParam){name, .column = i})) {
            return error_no_memory(err);
        }
    }
    return true;
}

static bool read_file(Variation *variation, const char *path, Error *err) {
    Blob *file = disk_read(path, err);
    if (!file) {
        return false;
    }
    bool ok = rows_read(&variation->rows, file->bytes, file->size, is_wanted, variation, err);
    blob_release(file);
    return ok || error_prefix(err, "%s: ", path);
}

static bool read_flags(Variation *variation, const Texts *flags, Error *err) {
    const char *path = NULL;
    ARRAY_EACH(flag, flags) {
        size_t size = strcspn(*flag, "=");
        if (!(*flag)[size] || access(*flag, F_OK) == 0) {
            if (path) {
                return error_set(err, ERROR_PARAMETER, "one file of rows only");
            }
            path = *flag;
            continue;
        }
        VariedParam param = {arena_string(&variation->arena, *flag, size),
                             .pattern = *flag + size + 1};
        if (!param.name || !ARRAY_PUSH(&variation->params, param)) {
            return error_no_memory(err);
        }
    }
    if (path && !read_file(variation, path, err)) {
        return false;
    }
    ARRAY_EACH(param, &variation->params) {
        if (!check_pattern(&variation->rows, param->pattern, err)) {
            return false;
        }
    }
    return uses_column(variation, NULL) || add_columns(variation, err);
}

bool variation_read(Variation *variation, const Texts *flags, Error *err) {
    *variation = (Variation){0};
    return read_flags(variation, flags, err) || error_prefix(err, "--vary: ");
}

static bool add_cell(const Rows *rows, uint64_t index, uint32_t column, Buffer *out) {
    const char *text = rows_cell(rows, (uint32_t)(index % rows->ends.count), column);
    buffer_add_string(out, text ? text : "");
    return text != NULL;
}

bool variation_value(const Variation *variation, const VariedParam *param, uint64_t index,
                     Buffer *out) {
    const Rows *rows = &variation->rows;
    if (!param->pattern) {
        return add_cell(rows, index, param->column, out);
    }
    PatternPiece piece;
    for (const char *rest = param->pattern; next_piece(&rest, &piece);) {
        if (!piece.is_name) {
            buffer_add(out, piece.text, piece.size);
        } else if (is_counter(&piece)) {
            buffer_printf(out, "%" PRIu64, index + 1);
        } else {
            add_cell(rows, index, find_column(rows, &piece, 0), out);
        }
    }
    return true;
}

void variation_free(Variation *variation) {
    ARRAY_FREE(&variation->params);
    rows_free(&variation->rows);
    arena_free(&variation->arena);
}
