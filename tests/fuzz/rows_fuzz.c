// The input is a file for `flipbook load --vary`.
#include "clients/cli/load/vary/rows.h"
#include "core/base/text/utf8.h"
#include "tests/fuzz/fuzz.h"

static bool is_wanted(const char *column, const void *user) {
    (void)user;
    return *column == 'n';
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Rows rows;
    Error err = {0};
    bool ok = rows_read(&rows, data, size, is_wanted, NULL, &err);
    insist(ok ? rows.ends.count > 0 : err.code != ERROR_NONE, "there are rows, or a reason");
    for (uint32_t row = 0; ok && row < rows.ends.count; row++) {
        bool has_value = false;
        for (uint32_t column = 0; column < rows.columns.count; column++) {
            const char *text = rows_cell(&rows, row, column);
            insist(!text || utf8_valid_size(text, strlen(text)) == strlen(text), "a cell is UTF-8");
            has_value |= text != NULL;
        }
        insist(has_value, "no row is empty");
    }
    rows_free(&rows);
    return 0;
}
