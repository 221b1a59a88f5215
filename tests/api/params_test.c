#include "api/params/range.h"

#include <criterion/criterion.h>
#include <stdio.h>

static Params params;
static Error err;

static void forget(void) {
    params_free(&params);
}

TestSuite(params, .fini = forget);
TestSuite(range, .fini = forget);

static bool read_with_ending(unsigned uses, const char *query, const char *ending) {
    char text[256], *rest;
    Argument arguments[16];
    size_t count = 0;
    snprintf(text, sizeof text, "%s", query);
    for (char *word = strtok_r(text, "&", &rest); word; word = strtok_r(NULL, "&", &rest)) {
        arguments[count].name = strsep(&word, "=");
        arguments[count++].value = word;
    }
    params_free(&params);
    return params_read(&params, uses, arguments, count, ending, &err);
}

static bool read_query(unsigned uses, const char *query) {
    return read_with_ending(uses, query, NULL);
}

Test(params, each_output_has_its_default_format_and_pace) {
    const struct {
        unsigned uses;
        const char *query;
        int format, pace;
    } cases[] = {
        {USE_FRAME, "", FORMAT_PNG, PACE_FAST},
        {USE_STATE, "", FORMAT_JSON, PACE_FAST},
        {USE_FRAMES, "", FORMAT_MULTIPART, PACE_REALTIME},
        {USE_FRAMES, "to=100", FORMAT_MULTIPART, PACE_FAST},
        {USE_STATES, "toTick=5&pace=realtime", FORMAT_NDJSON, PACE_REALTIME},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert(read_query(cases[i].uses, cases[i].query), "%s", err.message);
        cr_expect_eq(params.format, cases[i].format, "case %zu", i);
        cr_expect_eq(params.pace, cases[i].pace, "case %zu", i);
    }
}

Test(params, values_reach_the_view_the_filter_and_the_encoding) {
    cr_assert(read_query(USE_STEP, "frame=jpg&quality=70&width=320&fit=cover&camera.scrollX=0&"
                                   "hide=a,b&debug&objects=hero&fields=x,,body.mass&_=1"),
              "%s", err.message);
    ViewDesc view = params_view(&params);
    cr_expect(view.size.width == 320 && view.size.height == 0 && view.size.fit == FIT_COVER);
    cr_expect(view.has_scroll_x && !view.has_scroll_y && !view.has_zoom && view.debug);
    cr_assert_eq(view.hide_count, 2);
    cr_expect_str_eq(view.hide[1], "b");
    cr_assert_eq(params_filter(&params).field_count, 2);
    cr_expect_str_eq(params_filter(&params).fields[1], "body.mass");
    cr_expect_eq(params_encoding(&params).format, PICTURE_JPEG);
    cr_expect_eq(params_encoding(&params).quality, 70);
}

Test(params, overrides_keep_their_order_and_their_text) {
    cr_assert(read_query(USE_FRAME | USE_DOCUMENT, "set.b.text=x=1&set.a.body.mass=2&set.c.text"));
    cr_assert_eq(params.override_count, 3);
    cr_expect_str_eq(params.overrides[0].text, "x=1");
    cr_expect_str_eq(params.overrides[1].key, "a.body.mass");
    cr_expect_str_eq(params.overrides[2].text, "");
}

Test(params, a_mistake_is_refused_with_its_cause) {
    const struct {
        unsigned uses;
        const char *query, *cause;
    } cases[] = {
        {USE_FRAME, "tik=1", "the nearest is \"tick\""},
        {USE_STATE, "scale=2", "does not apply here"},
        {USE_FRAME, "set.a.x=1", "does not apply here"},
        {USE_FRAME, "tick=1&tick=1", "twice"},
        {USE_FRAME | USE_DOCUMENT, "set.a.x=1&set.a.x=2", "twice"},
        {USE_FRAME, "tick=1.5", "whole number"},
        {USE_FRAME, "tick=-1", "from 0"},
        {USE_FRAME, "tick=", "got \"\""},
        {USE_FRAME, "t=nan", "a number"},
        {USE_FRAME, "t=0x10", "a number"},
        {USE_FRAME, "t=1e999", "a number"},
        {USE_FRAME, "t=1,5", "a number"},
        {USE_FRAME, "scale=0", "a number"},
        {USE_FRAME, "tick=1&t=1", "not both"},
        {USE_FRAME, "scale=2&height=9", "not both"},
        {USE_FRAME, "debug=yes", "true or false"},
        {USE_FRAME, "fit=inside", "contain, cover, fill"},
        {USE_FRAME, "format=gif", "png, jpeg, webp, rgba"},
        {USE_FRAME, "quality=50", "only for the formats jpeg"},
        {USE_FRAME, "format=jpeg&compression=best", "only for PNG and WebP"},
        {USE_FRAME, "hide=\xff", "UTF-8"},
        {USE_FRAMES, "pace=fast", "needs an end"},
        {USE_FRAMES, "format=gif", "needs an end"},
        {USE_FRAMES, "format=apng&to=9&pace=realtime", "realtime"},
        {USE_FRAMES, "loop=2", "gif, apng and webp"},
        {0, "tick=1", "does not apply here"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(read_query(cases[i].uses, cases[i].query), "%s", cases[i].query);
        cr_expect_eq(err.code, ERROR_PARAMETER);
        cr_expect(strstr(err.message, cases[i].cause), "%s: %s", cases[i].query, err.message);
    }
}

Test(params, an_ending_is_a_format) {
    cr_assert(read_with_ending(USE_FRAMES, "to=100&format=gif", "gif"));
    cr_expect_eq(params.format, FORMAT_GIF);
    cr_expect_not(read_with_ending(USE_FRAMES, "to=100&format=apng", "gif"));
    cr_expect_not(read_with_ending(USE_STATE, "", "png"));
}

static bool have_one_key(const char *a, const char *b) {
    Buffer keys[2] = {0};
    for (int i = 0; i < 2; i++) {
        cr_assert(read_query(USE_FRAME | USE_DOCUMENT | USE_LINK, i ? a : b), "%s", err.message);
        params_write_key(&params, &keys[i]);
    }
    bool same = keys[0].size == keys[1].size && !memcmp(keys[0].bytes, keys[1].bytes, keys[0].size);
    buffer_free(&keys[0]);
    buffer_free(&keys[1]);
    return same;
}

Test(params, the_key_is_equal_only_for_equal_requests) {
    cr_expect(
        have_one_key("tick=3&scale=2&sig=b", "scale=2.0&_x=1&format=png&tick=3&expires=9&sig=a"));
    cr_expect_not(have_one_key("width=3", "height=3"));
    cr_expect_not(have_one_key("hide=ab,c", "hide=a,bc"));
    cr_expect_not(have_one_key("set.a.x=12", "set.a.x1=2"));
    cr_expect_not(have_one_key("camera.follow=", ""));
    cr_expect_not(have_one_key("debug", ""));
}

static Range range;

static bool resolve_at(double tick_rate, int64_t now, unsigned uses, const char *query) {
    Engine engine = {.limits = LIMITS_DEFAULT};
    Document document = {.engine = &engine, .tick_rate = tick_rate};
    cr_assert(read_query(uses, query), "%s", err.message);
    return range_resolve(&params, &document, now, now > 0, &range, &err);
}

static void expect_ticks(unsigned uses, const char *query, const char *wanted) {
    cr_assert(resolve_at(60, 0, uses, query), "%s", err.message);
    Buffer ticks = {0};
    for (int64_t item = 0; item < range.count; item++) {
        buffer_printf(&ticks, "%s%d", item ? " " : "", (int)range_tick(&range, item));
    }
    cr_expect_str_eq(buffer_string(&ticks), wanted, "%s gives %s", query, buffer_string(&ticks));
    buffer_free(&ticks);
}

Test(range, a_time_goes_to_the_nearest_tick_and_a_tie_to_the_later) {
    expect_ticks(USE_FRAME, "", "0");
    expect_ticks(USE_FRAME, "t=24.9", "1");
    expect_ticks(USE_FRAME, "t=25", "2");
    expect_ticks(USE_STATES, "to=200&fps=24", "0 3 5 8 10");
}

Test(range, the_end_is_excluded) {
    expect_ticks(USE_STATES, "fromTick=2&toTick=8&every=3", "2 5");
    expect_ticks(USE_STATES, "from=50&to=100", "3 4 5");
    expect_ticks(USE_STATES, "from=10&to=50", "1 2");
    expect_ticks(USE_STATES, "toTick=5&fps=50", "0 1 2 4");
}

Test(range, whole_seconds_hold_exactly_fps_items_each) {
    for (int fps = 1; fps <= 60; fps++) {
        char query[64];
        snprintf(query, sizeof query, "from=7000&to=18000&fps=%d", fps);
        cr_assert(resolve_at(60, 0, USE_STATES, query));
        cr_expect_eq(range.count, 11 * fps, "%s", query);
        cr_expect_float_eq(range.duration_ms, 11000, 1e-9);
    }
}

Test(range, the_item_after_a_tick_is_the_first_that_is_later) {
    cr_assert(resolve_at(60, 0, USE_STATES, "from=105&fps=23.976"));
    int64_t item = 0;
    for (int64_t tick = 0; tick < 3000; tick++) {
        item += range_tick(&range, item) <= tick;
        cr_assert_eq(range_item_after(&range, tick), item);
    }
}

Test(range, a_movies_frames_are_a_whole_number_of_ticks_apart_by_default) {
    const int strides[][2] = {{60, 3}, {120, 6}, {50, 2}, {30, 1}, {10, 1}, {144, 6}, {1000, 40}};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        cr_assert(resolve_at(strides[i][0], 0, USE_FRAMES, "format=gif&to=1000"));
        cr_expect_eq(range.stride, strides[i][1], "at %d ticks a second", strides[i][0]);
        cr_expect_eq(range.count, strides[i][0] / strides[i][1]);
    }
    cr_expect(resolve_at(60, 0, USE_FRAMES, "format=gif&to=1000&fps=50"));
    cr_expect_not(resolve_at(60, 0, USE_FRAMES, "format=gif&to=1000&every=1"));
}

Test(range, a_session_starts_from_now_and_has_no_furthest_tick) {
    cr_assert(resolve_at(60, 9000000, USE_STATES, ""));
    cr_expect_eq(range_tick(&range, 1), 9000001);
    cr_expect_eq(range.count, RANGE_ENDLESS);
}

Test(range, what_cannot_be_had_is_refused) {
    cr_expect(resolve_at(60, 0, USE_STATE, "tick=5184000"));
    cr_expect(!resolve_at(60, 0, USE_STATE, "tick=5184001") && err.code == ERROR_LIMIT);
    cr_expect(resolve_at(60, 0, USE_STATES, "toTick=250000"));
    cr_expect(!resolve_at(60, 0, USE_STATES, "toTick=250001") && err.code == ERROR_LIMIT);
    cr_expect(!resolve_at(60, 0, USE_STATES, "fps=61") && err.code == ERROR_PARAMETER);
    cr_expect(!resolve_at(60, 0, USE_STATES, "from=5&to=5") && err.code == ERROR_PARAMETER);
}
