#include "api/problem/problem.h"
#include "api/problem/warning.h"
#include "core/base/limits.h"

#include <criterion/criterion.h>

Test(problem, every_code_has_an_error_status) {
    for (ErrorCode code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++) {
        cr_expect_geq(problem_status(code), 400, "%s", error_code_name(code));
    }
}

Test(problem, errors_with_a_place_are_listed_and_their_text_is_escaped) {
    Errors errors = {0};
    errors_add(&errors, ERROR_VALUE, PATH_KEY(NULL, "width"), "got \"a\"");
    errors_push(&errors, &(Error){.code = ERROR_SYNTAX, .line = 2, .column = 7, .message = "b"});
    errors_push(&errors, &(Error){.code = ERROR_LIMIT, .message = "nowhere"});
    Buffer out = {0};
    problem_write(&out, &errors);
    cr_expect_str_eq(buffer_string(&out),
                     "{\"type\":\"urn:flipbook:problem:bad-value\",\"title\":\"A value is wrong\","
                     "\"status\":422,\"detail\":\"got \\\"a\\\"\",\"code\":\"bad-value\","
                     "\"errors\":[{\"pointer\":\"/width\",\"detail\":\"got \\\"a\\\"\"},"
                     "{\"line\":2,\"column\":7,\"detail\":\"b\"}]}");
    buffer_free(&out);
    errors_free(&errors);
}

Test(problem, an_error_without_a_place_has_no_list) {
    Buffer out = {0};
    problem_write_error(&out, &(Error){.code = ERROR_BUSY, .message = "full"});
    cr_expect(strstr(buffer_string(&out), "\"status\":429,\"detail\":\"full\",\"code\":\"busy\"}"));
    buffer_free(&out);
}

Test(problem, a_detail_is_made_of_the_files_the_place_the_message_and_the_limit) {
    Error err;
    LIMIT_FAIL(&err, tiles, "too many");
    err.file = (FilePlace){.line = 3, .column = 7};
    error_in_file(&err, "set.tsx");
    cr_expect(err.file.line == 3 && strcmp(err.message, "too many") == 0);
    cr_expect_str_eq(problem_detail(&err).text,
                     "set.tsx: line 3, column 7: too many (--max-tiles)");

    error_in_file(&err, "map.tmx");
    cr_expect_eq(err.file.line, 0, "that line is not one of the map");
    cr_expect_str_eq(problem_detail(&err).text,
                     "map.tmx: set.tsx: line 3, column 7: too many (--max-tiles)");
}

Test(warning, merged_warnings_name_each_character_once_and_at_most_sixteen) {
    Warning all = {0};
    cr_expect_str_empty(warning_text(&all).text);
    warning_merge(&all, &(Warning){{2, {0x41, 0x6F22}}});
    warning_merge(&all, &(Warning){{2, {0x6F22, 0x1F600}}});
    cr_expect_str_eq(warning_text(&all).text, "no font has a glyph for U+0041, U+6F22, U+1F600");
    for (uint32_t i = 0; i < 20; i++) {
        warning_merge(&all, &(Warning){{1, {0x100000 + i}}});
    }
    cr_expect_str_eq(strrchr(warning_text(&all).text, 'U'), "U+10000C and more");
}
