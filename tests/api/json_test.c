#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/array.h"
#include "core/base/hash.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void expect_reads_as(const char *text, size_t size, const char *plain) {
    Arena arena = {0};
    Buffer out = {0};
    Value value;
    Error err;
    cr_assert(json_parse(text, size, &LIMITS_DEFAULT, &arena, &value, &err), "%s", err.message);
    json_write_value(&out, &value);
    cr_expect_str_eq(buffer_string(&out), plain);
    buffer_free(&out);
    arena_free(&arena);
}

#define READS_AS(text, plain) expect_reads_as(text, sizeof(text) - 1, plain)

Test(json, what_people_save_is_read_as_they_meant_it) {
    READS_AS("\xEF\xBB\xBF{\"a\": [1, 2,],\r\n // é\r /* \"b\", */ }", "{\"a\":[1,2]}");
    READS_AS("[\"// no /* comment */ ,]\", null, true] // end",
             "[\"// no /* comment */ ,]\",null,true]");
    READS_AS("\xFF\xFE\"\0=\xD8\0\xDE\"\0", "\"😀\"");
    READS_AS("\0[\0\x31\0]", "[1]");
    READS_AS("\"\\ud83d\\ude00\\u00e9\\/\\n\\u2028\\t\"", "\"😀é/\\n\\u2028\\u0009\"");
    READS_AS("[0.10000000000000000000000000000000000000000000000000000000000000000001e1]", "[1]");
}

static Error error_in(const char *text, const Limits *limits) {
    Arena arena = {0};
    Error err;
    cr_assert_not(json_parse(text, strlen(text), limits, &arena, &(Value){0}, &err), "%s", text);
    arena_free(&arena);
    return err;
}

Test(json, bad_syntax_has_its_line_and_its_column_in_characters) {
    const struct {
        const char *text, *mentions;
        int line, column;
    } CASES[] = {
        {"", "ends", 1, 1},
        {"{\"é\": 1\r\n \"b\": 2}", "`,`", 2, 2},
        {"[1,,2]", "value", 1, 4},
        {"{'a': 1}", "quotes", 1, 2},
        {"[\"日本\", 01]", "0", 1, 8},
        {"/* é */ [1.]", "digit", 1, 12},
        {"[\"a\tb\"]", "U+0009", 1, 4},
        {"[\"C:\\art\"]", "backslash", 1, 5},
        {"\"\\u0000\"", "u0000", 1, 2},
        {"\"\\ud83d\"", "half", 1, 2},
        {"\"caf\xE9\"", "UTF-8", 1, 5},
        {"{} {}", "end", 1, 4},
        {"[\n/* open", "closed", 2, 1},
        {"[NaN]", "`N`", 1, 2},
        {"{\"a\" 1}", "`:`", 1, 6},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Error err = error_in(CASES[i].text, &LIMITS_DEFAULT);
        cr_expect(err.code == ERROR_SYNTAX && err.line == CASES[i].line &&
                      err.column == CASES[i].column && strstr(err.message, CASES[i].mentions),
                  "%s: %d:%d %s", CASES[i].text, err.line, err.column, err.message);
    }
}

Test(json, limits_name_their_flag_and_a_huge_number_its_place) {
    Limits limits = LIMITS_DEFAULT;
    limits.nesting = 2;
    limits.json_values = 4;
    Error deep = error_in("[[[]]]", &limits), many = error_in("[1,2,3,4]", &limits);
    Error huge = error_in("{\"a\":[1,1e999]}", &limits);
    cr_expect_not_null(strstr(problem_detail(&deep).text, "--max-nesting"));
    cr_expect_not_null(strstr(problem_detail(&many).text, "--max-json-values"));
    cr_expect_str_eq(huge.pointer, "/a/1");
}

static int significant_digits(const char *text) {
    int count = 0, zeroes = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        zeroes = *text == '0' ? zeroes + 1 : *text == '.' ? zeroes : 0;
        count += *text != '.';
    }
    return count - zeroes;
}

Test(json, a_number_prints_in_the_fewest_digits_that_read_back) {
    Rng rng = {.seed = 1};
    Buffer out = {0};
    for (int i = 0; i < 30000; i++) {
        double number = ldexp(i % 7 ? rng_unit(&rng) - 0.5 : 1, (int)rng_below(&rng, 90) - 30);
        number = i % 3 ? number : round(number * 1000) / 1000;
        buffer_clear(&out);
        json_write_number(&out, number);
        const char *text = buffer_string(&out);
        char shorter[320];
        int digits = significant_digits(text);
        snprintf(shorter, sizeof shorter, "%.*g", digits - 1, number);
        if (strtod(text, NULL) != number || (digits > 1 && strtod(shorter, NULL) == number)) {
            cr_assert_fail("%.17g prints as %s", number, text);
        }
    }
    buffer_clear(&out);
    json_write_number(&out, NAN);
    json_write_string(&out, "a\xFF");
    cr_expect_str_eq(buffer_string(&out), "null\"a\\ufffd\"");
    buffer_free(&out);
}
