// The readers behind rows_read. `text` is UTF-8 without NULs. Private to this folder.
#pragma once

#include "clients/cli/load/vary/rows.h"

bool rows_read_csv(Rows *rows, const char *text, RowsWanted *is_wanted, const void *user,
                   Error *err);
bool rows_read_json(Rows *rows, const char *text, Error *err);

// Ends the row whose cells have been added, unless it has none. False when memory runs out.
bool rows_end_row(Rows *rows);
// The length of the line that starts at `text`, with its LF, CRLF or CR.
size_t rows_line_size(const char *text);
