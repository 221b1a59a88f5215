// Rows from CSV, on libcsv. The separator is the one that splits the header into the most cells.
#include "clients/cli/load/vary/formats.h"

#include "core/base/memory.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

static const char SEPARATORS[] = ",;\t|";

typedef struct CsvReader {
    Rows *rows;
    RowsWanted *is_wanted;
    const void *user;
    bool stops_at_header;
    uint32_t header_cells;      // With the empty ones at its end.
    ARRAY(const char *) record; // The cells of the one that is being read.
    size_t line, record_line;   // From 1: where the parser is, and where the record began.
    Error error;
} CsvReader;

static void on_cell(void *bytes, size_t size, void *user) {
    CsvReader *reader = user;
    const char *text = size ? arena_string(&reader->rows->arena, bytes, size) : "";
    if (!text || !ARRAY_PUSH(&reader->record, text)) {
        error_no_memory(&reader->error);
    }
}

static bool take_if_header(CsvReader *reader) {
    bool is_header = false;
    ARRAY_EACH(cell, &reader->record) {
        *cell += strspn(*cell, " ");
        size_t size = strlen(*cell);
        while (size && (*cell)[size - 1] == ' ') {
            ((char *)*cell)[--size] = '\0'; // It is the arena's.
        }
        is_header |= size && reader->is_wanted(*cell, reader->user);
    }
    if (is_header && reader->record.count > ROWS_COLUMNS_MAX) {
        return error_set(&reader->error, ERROR_FILE, "it has over %d columns", ROWS_COLUMNS_MAX);
    }
    return !is_header || ARRAY_ASSIGN(&reader->rows->columns, &reader->record) ||
           error_no_memory(&reader->error);
}

// As where two exports were joined.
static bool repeats_header(const CsvReader *reader) {
    bool is_same = reader->record.count == reader->rows->columns.count && reader->record.count > 1;
    for (uint32_t i = 0; is_same && i < reader->record.count; i++) {
        is_same = strcmp(reader->record.items[i], reader->rows->columns.items[i]) == 0;
    }
    return is_same;
}

static bool take_row(CsvReader *reader) {
    Rows *rows = reader->rows;
    if (reader->record.count > rows->columns.count) {
        return error_set(&reader->error, ERROR_FILE,
                         "line %zu has %u cells, and the header %u: put quotes around a value that "
                         "holds the separator",
                         reader->record_line, reader->record.count, rows->columns.count);
    }
    for (uint32_t i = 0; i < reader->record.count; i++) {
        const char *text = reader->record.items[i];
        if (*text && !ARRAY_PUSH(&rows->cells, (RowCell){i, text})) {
            return error_no_memory(&reader->error);
        }
    }
    return rows_end_row(rows) || error_no_memory(&reader->error);
}

static bool is_over(const CsvReader *reader) {
    return reader->error.code || (reader->stops_at_header && reader->rows->columns.count);
}

static void on_record(int ending, void *user) {
    (void)ending;
    CsvReader *reader = user;
    uint32_t cells = reader->record.count;
    while (reader->record.count && !*reader->record.items[reader->record.count - 1]) {
        reader->record.count--;
    }
    if (!is_over(reader) && !reader->rows->columns.count) {
        take_if_header(reader);
        reader->header_cells = reader->rows->columns.count || reader->error.code ? cells : 0;
    } else if (!is_over(reader) && !repeats_header(reader)) {
        take_row(reader);
    }
    reader->record.count = 0;
    reader->record_line = reader->line + 1;
}

static void parse(CsvReader *reader, const char *text, char separator) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_realloc_func(&parser, mem_resize);
    csv_set_free_func(&parser, mem_free);
    for (size_t size; *text && !is_over(reader); text += size, reader->line++) {
        size = rows_line_size(text);
        csv_set_blk_size(&parser, csv_get_buffer_size(&parser) + 128); // So that it doubles.
        if (csv_parse(&parser, text, size, on_cell, on_record, reader) != size) {
            error_no_memory(&reader->error);
        }
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (!is_over(reader) && csv_fini(&parser, on_cell, on_record, reader) != 0) {
        error_set(&reader->error, ERROR_FILE, "the quote that opens in line %zu is never closed",
                  reader->record_line);
    }
    csv_free(&parser);
    ARRAY_FREE(&reader->record);
}

// With one column there is none, and a spreadsheet may have left a comma in a value unquoted.
static char find_separator(const CsvReader *start, const char *text) {
    char best = '\x1F';
    uint32_t most = 1;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Rows header = {0};
        CsvReader reader = *start;
        reader.rows = &header;
        reader.stops_at_header = true;
        parse(&reader, text, *separator);
        if (reader.header_cells > most) {
            best = *separator;
            most = reader.header_cells;
        }
        rows_free(&header);
    }
    return best;
}

bool rows_read_csv(Rows *rows, const char *text, RowsWanted *is_wanted, const void *user,
                   Error *err) {
    CsvReader reader = {
        .rows = rows, .is_wanted = is_wanted, .user = user, .line = 1, .record_line = 1};
    char separator;
    if (strncasecmp(text, "sep=", 4) == 0 && text[4]) { // Excel's way to name it.
        separator = text[4];
        text += rows_line_size(text);
        reader.record_line = ++reader.line;
    } else {
        separator = find_separator(&reader, text);
    }
    parse(&reader, text, separator);
    if (reader.error.code) {
        *err = reader.error;
        return false;
    }
    return rows->columns.count ||
           error_set(err, ERROR_FILE,
                     "no line names its columns: call them after parameters, such as "
                     "set.title.text, or use them as in --vary 'set.title.text={name}'");
}
