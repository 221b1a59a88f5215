#include "clients/cli/load/vary/rows.h"
#include "core/base/buffer.h"

#include <criterion/criterion.h>

static bool is_name(const char *column, const void *user) {
    (void)user;
    return strcmp(column, "name") == 0;
}

// The table as "a|b/1|2", with "-" for a cell without a value; or the error's message.
static void expect_table(const char *file, size_t size, const char *expected) {
    Rows rows;
    Error err;
    Buffer table = {0};
    if (!rows_read(&rows, file, size, is_name, NULL, &err)) {
        cr_expect(strstr(err.message, expected), "%s: %s", file, err.message);
        rows_free(&rows);
        return;
    }
    for (uint32_t row = 0; row <= rows.ends.count; row++) {
        for (uint32_t i = 0; i < rows.columns.count; i++) {
            const char *text = row ? rows_cell(&rows, row - 1, i) : rows.columns.items[i];
            buffer_printf(&table, "%s%s", i ? "|" : row ? "/" : "", text ? text : "-");
        }
    }
    cr_expect_str_eq(buffer_string(&table), expected, "%s: %s", file, buffer_string(&table));
    buffer_free(&table);
    rows_free(&rows);
}

#define EXPECT_TABLE(file, expected) expect_table(file, sizeof(file) - 1, expected)

Test(rows, a_table_reads_the_same_however_it_was_saved) {
    static const char *const FILES[] = {
        "name,score\nZoë,1\nBo,\n",
        "\xEF\xBB\xBFname,score\r\nZoë,1\r\nBo",
        "name;score\rZoë;1\rBo;\r",
        "sep=;\nname;score\nZoë;1\nBo;\n",
        "\"name\"\t\"score\"\n\"Zoë\"\t\"1\"\n\"Bo\"\t\"\"\n",
        "Scores, of May,,\n\nname, score,,\nZoë, 1,,\n,,,\nname,score\nBo,,,\n\n",
        "{\"name\": \"Zoë\", \"score\": 1}\r\n\r\n{\"score\": null, \"name\": \"Bo\"}",
        "[\n  {\"name\": \"Zoë\", \"score\": 1},\n  {\"name\": \"Bo\"}\n]\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        expect_table(FILES[i], strlen(FILES[i]), "name|score/Zoë|1/Bo|-");
    }
    EXPECT_TABLE("\xFF\xFEn\0a\0m\0e\0\n\0\xEB\0", "name/ë");
}

Test(rows, values_keep_their_separators_quotes_and_lines) {
    EXPECT_TABLE("name;score\n\"a;\n\"\"b\"\"\";1,5\n", "name|score/a;\n\"b\"|1,5");
    EXPECT_TABLE("name\nSmith, J\n", "name/Smith, J");
    EXPECT_TABLE("{\"set\": {\"a.x\": 1.5}, \"data\": {\"rows\": [1, \"b\"]}}",
                 "set.a.x|data.rows/1.5|[1,\"b\"]");
}

Test(rows, a_file_that_cannot_be_read_for_sure_is_refused_with_its_line) {
    EXPECT_TABLE("name,score\r\n\"a\r\nb\",1\r\nSmith, J,2\r\n", "line 4 has 3 cells");
    EXPECT_TABLE("name,score\na,1\n\"b,2\nc,3\n", "opens in line 3");
    EXPECT_TABLE("name\na\nZo\xEB\n", "line 3 is not UTF-8");
    EXPECT_TABLE("{\"a\": 1}\n{\"a\": }\n", "line 2: ");
    EXPECT_TABLE("{\"a\": 1}\n7\n", "line 2: expected an object");
    EXPECT_TABLE("[\n{\"a\": 1},\n{\"a\" 2}\n]", "line 3: expected `:`");
    EXPECT_TABLE("Ann,1\nBo,2\n", "no line names its columns");
    EXPECT_TABLE("name,score\n", "no rows");
    EXPECT_TABLE("PK\3\4\0\0", "not text");
}
