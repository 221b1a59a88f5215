#include "api/json/locate.h"

#include <criterion/criterion.h>
#include <stdio.h>

static void expect_place(const char *text, ErrorCode code, const char *pointer, int line,
                         int column) {
    JsonMap map;
    Error error = {.code = code, .has_pointer = true};
    snprintf(error.pointer, sizeof error.pointer, "%s", pointer);
    cr_assert(json_map_read(&map, text, strlen(text), &LIMITS_DEFAULT));
    json_map_locate(&map, &error);
    cr_expect(error.line == line && error.column == column, "%s is at %d:%d", pointer, error.line,
              error.column);
    json_map_free(&map);
}

Test(locate, a_wrong_value_is_found_at_the_value_and_a_wrong_key_at_the_key) {
    const char *text = "{\"ab\": \"]}\\\"\", \"a\": [[1], {},\n {\"b\": true}]}";
    expect_place(text, ERROR_VALUE, "", 1, 1);
    expect_place(text, ERROR_VALUE, "/a/2/b", 2, 8);
    expect_place(text, ERROR_KEY, "/a/2/b", 2, 3);
    expect_place("{\"a\": 1, \"a\": 2}", ERROR_KEY, "/a", 1, 10);
}

Test(locate, what_is_not_written_is_found_at_its_parent) {
    expect_place("{\"a\": [{}]}", ERROR_KEY, "/a/0/type", 1, 8);
    expect_place("{\"a\": 5}", ERROR_VALUE, "/a/b/c", 1, 7);
}

Test(locate, escaped_keys_are_found) {
    expect_place("{\"a/b~\": {\"\\u00e9\": 1}}", ERROR_VALUE, "/a~1b~0/é", 1, 21);
}

Test(locate, places_are_those_that_an_editor_shows) {
    expect_place("\xEF\xBB\xBF/* {\r\n */ {\r\"é\": [1,], // \"b\"\n\"é2\": 1, \"b\": 2}",
                 ERROR_VALUE, "/b", 4, 15);
}

Test(locate, other_text_has_no_map) {
    JsonMap map;
    cr_expect_not(json_map_read(&map, "<map/>", 6, &LIMITS_DEFAULT));
    json_map_free(&map);
}
