// A table of texts from a CSV or JSON Lines file, as spreadsheets and people save them.
#pragma once

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/error.h"

enum { ROWS_COLUMNS_MAX = 256 };

typedef struct RowCell {
    uint32_t column;
    const char *text;
} RowCell;

// Zero is empty. Owns its texts, which are UTF-8.
typedef struct Rows {
    ARRAY(const char *) columns; // Their names. That of a column without one is "".
    ARRAY(RowCell) cells;        // Those that have a value, row after row.
    ARRAY(uint32_t) ends;        // Of each row, in `cells`.
    Arena arena;
} Rows;

// Whether the caller has a use for a column of that name. The first line of a CSV file that has
// such a cell is its header, so a title may stand above that.
typedef bool RowsWanted(const char *name, const void *user);

// On success there is at least one row. Call rows_free either way.
bool rows_read(Rows *rows, const void *bytes, size_t size, RowsWanted *is_wanted, const void *user,
               Error *err);
// NULL for an empty cell, and for a member that is null or missing.
const char *rows_cell(const Rows *rows, uint32_t row, uint32_t column);
void rows_free(Rows *rows);
