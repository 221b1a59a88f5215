#include "tests/core/lua/host.h"

Test(sandbox, an_error_has_its_file_its_line_and_the_calls_that_led_there) {
    Error err = expect_error(
        "local function aim(t)\n return t.x\nend\nfunction chase()\n aim()\nend", "\nchase()", "");
    cr_expect_eq(err.code, ERROR_VALUE);
    cr_expect_str_eq(error_text(&err).text,
                     "game.lua:2: attempt to index a nil value (local 't') "
                     "(in aim at game.lua:2, from chase at game.lua:5, from /rules/0:2)");
    expect_error("\nfunction last() fail() end", "return last()", "no such object (in game.lua:2)");
    err = expect_error("", "\nfail()", "");
    cr_expect_eq(err.code, ERROR_REFERENCE);
    cr_expect_str_eq(error_text(&err).text, "line 2: no such object");
}

Test(sandbox, bad_syntax_is_found_while_loading) {
    cr_expect_str_eq(
        expect_error("x = 1\ny = = 2", "", "game.lua:2: unexpected symbol near '='").pointer,
        "/scripts/0");
    cr_expect_str_eq(expect_error("", "if a", "line 1: 'then' expected").pointer, "/rules/0");
}

Test(sandbox, a_script_may_begin_with_a_byte_order_mark_and_end_lines_as_windows_does) {
    expect_result("\xEF\xBB\xBF"
                  "x = 1\r\ny = 2\r\n",
                  "return x + y", "3");
}

Test(sandbox, whatever_is_raised_becomes_a_message_in_utf8) {
    expect_error("", "error({})", "error was called with a table value");
    expect_error("", "error('a\\xFFb')", "line 1: a?b");
    expect_error("", "error(('é'):rep(900))", "éé...");
    cr_expect_eq(expect_error("", "error('not enough memory', 0)", "not enough").code, ERROR_VALUE);
    expect_error("", "return setmetatable({}, {__add = function() error('inside') end}) + 1",
                 "inside");
    expect_result("", "return pcall(fail)", "false no such object");
}

Test(sandbox, only_json_becomes_a_value) {
    expect_result("",
                  "local t = json({n = 2.0, half = 0.5, list = {true, 'é'}, p = pair()}) "
                  "return t.n, t.half, t.list[1], t.list[2], t.p.left",
                  "2 0.5 true é left");
    static const char *const CASES[][2] = {
        {"json({deck = {1, nil, 3}})", "data.deck is not JSON: it has a hole"},
        {"json({1, x = 2})", "mixed keys"},
        {"json({{0 / 0}})", "data[1][1] is not JSON: it is NaN"},
        {"json(1 / 0)", "is infinite"},
        {"json({x = '\\xFF'})", "broken UTF-8"},
        {"json({['\\0'] = 1})", "a NUL"},
        {"json({f = next})", "data.f is not JSON: it is a function"},
        {"json({thing(1)})", "keep its id"},
        {"local t = {} t.me = t json(t)", "data.me is not JSON: it holds itself"},
        {"local t = {} for i = 1, 100 do t = {t} end json(t)", "levels of nesting"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        expect_error("", CASES[i][0], CASES[i][1]);
    }
}

Test(sandbox, a_pool_makes_a_sandbox_only_when_none_is_idle) {
    Host host;
    cr_assert(host_open(&host, "function f() end n = 1", (const char *[]){NULL}));
    SandboxPool *pool = sandbox_pool_create(&host.desc, &host.err);
    Sandbox *first = sandbox_take(pool, &host.err), *second = sandbox_take(pool, &host.err);
    cr_assert(first && second && first != second);
    cr_expect(sandbox_defines(second, "f"));
    cr_expect_not(sandbox_defines(second, "n") || sandbox_defines(second, "pairs"));
    sandbox_give_back(pool, second);
    cr_expect_eq(sandbox_take(pool, &host.err), second);
    sandbox_give_back(pool, second);
    sandbox_give_back(pool, first);
    sandbox_pool_destroy(pool);
    host_close(&host);
}
