#include "server/http/query.h"
#include "server/http/router.h"
#include "server/routes/table.h"

#include <criterion/criterion.h>

Test(router, an_id_and_an_ending_are_taken_from_the_path) {
    Match match = router_match(ROUTES, "HEAD", "/v1/documents/a.b/frames.gif");
    cr_assert_not_null(match.route);
    cr_expect_str_eq(match.route->path, "/v1/documents/{id}/frames");
    cr_expect(match.id_length == 3 && strncmp(match.id, "a.b", 3) == 0);
    cr_expect_str_eq(match.ending, "gif");
}

Test(router, a_wrong_method_finds_those_that_are_allowed) {
    Match match = router_match(ROUTES, "PUT", "/v1/assets/sha256:00");
    cr_expect_null(match.route);
    cr_expect_str_eq(match.allow, "GET, HEAD, DELETE");
}

Test(router, a_path_that_is_nearly_right_matches_nothing) {
    const char *const paths[] = {"",
                                 "/healthz/",
                                 "/healthz.png",
                                 "/health",
                                 "/v1/documents/",
                                 "/v1/documents//frame",
                                 "/v1/frame.png/x",
                                 "/v1/documents/a b",
                                 "/v1/assets/../info"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Match match = router_match(ROUTES, "GET", paths[i]);
        cr_expect(!match.route && !*match.allow, "%s", paths[i]);
    }
}

Test(query, it_is_decoded_as_a_form_is) {
    Arena arena = {0};
    Query query;
    Error err;
    cr_assert(query_read("/x?a%2Eb=1+%2B%26=&&bare&c=100%&d=%C3%A9", &arena, &query, &err));
    cr_assert_eq(query.count, 4);
    cr_expect_str_eq(query.arguments[0].name, "a.b");
    cr_expect_str_eq(query.arguments[0].value, "1 +&=");
    cr_expect_null(query.arguments[1].value);
    cr_expect_str_eq(query.arguments[2].value, "100%");
    cr_expect_str_eq(query.arguments[3].value, "é");
    cr_expect_not(query_read("/x?a=b%00c", &arena, &query, &err));
    arena_free(&arena);
}
