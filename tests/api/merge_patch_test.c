#include "api/json/merge_patch.h"
#include "api/json/write.h"
#include "core/base/hash.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static JsonMembers members_of(const char *text) {
    return (JsonMembers){text, text + strlen(text)};
}

static void expect_patch(const char *before, const char *after, const char *patch) {
    Buffer out = {0};
    json_write_merge_patch(&out, members_of(before), members_of(after));
    cr_expect_str_eq(buffer_string(&out), patch);
    buffer_free(&out);
}

Test(merge_patch, only_what_has_changed_is_in_it) {
    expect_patch("\"a\":{\"b\":[1,{}]},\"c\":\"}\"", "\"a\":{\"b\":[1,{}]},\"c\":\"}\"", "");
    expect_patch("\"a\":{\"x\":1,\"y\":2}", "\"a\":{\"x\":1,\"y\":25}", "\"a\":{\"y\":25}");
    expect_patch("\"a\":[1,2],\"b\":\"\\\\\"", "\"a\":[1,3],\"b\":\"\\\\\"", "\"a\":[1,3]");
}

Test(merge_patch, members_may_come_go_and_change_places) {
    expect_patch("\"a\":1,\"b\":{\"x\":1}", "\"b\":{\"x\":1},\"a\":1", "");
    expect_patch("\"a\":1,\"b\":{\"x\":1}", "\"b\":{},\"ab\":2",
                 "\"b\":{\"x\":null},\"ab\":2,\"a\":null");
    expect_patch("\"a\":1,\"b\":{}", "\"a\":{},\"b\":1", "\"a\":{},\"b\":1");
    expect_patch("", "\"a long key\":{}", "\"a long key\":{}");
}

Test(merge_patch, a_rounded_number_is_the_nearest_with_so_many_decimals) {
    Rng rng = {.seed = 1};
    Buffer out = {0};
    for (int i = 0; i < 20000; i++) {
        double number = (rng_unit(&rng) - 0.5) * pow(10, (double)rng_below(&rng, 24) - 6);
        uint8_t decimals = (uint8_t)rng_below(&rng, JSON_DECIMALS_MAX + 1);
        Value value = value_number(number);
        buffer_clear(&out);
        json_write_styled(&out, &value, (JsonStyle){.is_rounded = true, .decimals = decimals});
        const char *text = buffer_string(&out), *point = strchr(text, '.');
        double error = fabs(strtod(text, NULL) - number);
        cr_assert(error <= 0.5 * pow(10, -decimals) + fabs(number) * 2e-15, "%s", text);
        cr_assert(!point || strchr(text, 'e') || strlen(point + 1) <= decimals, "%s", text);
        cr_assert(strcmp(text, "-0") != 0 &&
                      (!point || strchr(text, 'e') || text[out.size - 1] != '0'),
                  "%s", text);
    }
    buffer_free(&out);
}
