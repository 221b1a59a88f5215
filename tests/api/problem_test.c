#include "api/problem/problem.h"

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
