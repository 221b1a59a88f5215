#include "core/draw/color.h"

#include "core/base/array.h"

#include <criterion/criterion.h>

Test(color, every_spelling_is_read) {
    const char *const PAIRS[][2] = {
        {"#f80", "#ff8800"},
        {"#F808", "#ff880088"},
        {"#12345678", "#12345678"},
        {"0xABCDEF", "#abcdef"},
        {"rgb(1, 2,300)", "#0102ff"},
        {"rgba(1,2,3,0.5)", "#01020380"},
        {"RGB(100% 0% 20% / 25%)", "#ff003340"},
        {"RebeccaPurple", "#663399"},
        {"aliceblue", "#f0f8ff"},
        {"yellowgreen", "#9acd32"},
        {"transparent", "#00000000"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        Color color;
        cr_assert(color_parse(PAIRS[i][0], &color), "%s", PAIRS[i][0]);
        ColorText text = color_format(color);
        cr_expect_str_eq(text.text, PAIRS[i][1]);
    }
}

Test(color, what_is_nearly_a_colour_is_refused) {
    const char *const WRONG[] = {
        "",          "#12345",      "#ggg",           "0xfff",        "rgb(1,2)",
        "rgb(1,2,3", "rgb(1,2,3)x", "rgb(1,2,3,4,5)", "rgb(nan,0,0)", "blurple"};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        cr_expect_not(color_parse(WRONG[i], &(Color){0}), "%s", WRONG[i]);
    }
}
