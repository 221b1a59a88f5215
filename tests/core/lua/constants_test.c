#include "tests/core/lua/host.h"

static const char SCRIPT[] =
    "score = 0\n"
    "local count, hidden = 0, {}\n"
    "levels = {{size = 3}, {size = 1}}\n"
    "function bump() count = count + 1 end\n"
    "function bumper() return function() count = 5 end end\n"
    "function hide() hidden.x = 1 end\n"
    "local function counter() local n = 0 return function() n = n + 1 return n end end\n"
    "next_id, make_counter = counter(), counter\n"
    "Point = {} Point.__index = Point\n"
    "function Point.new(x) return setmetatable({x = x}, Point) end\n"
    "function Point:twice() return 2 * self.x end\n"
    "Point.__add = function(p, q) return Point.new(p.x + q.x) end\n"
    "Point.__tostring = function(p) return '(' .. p.x .. ')' end\n"
    "origin = Point.new(1)\n"
    "selfish = setmetatable({}, {__index = function(self) return self end})\n"
    "cache = setmetatable({}, {__index = function(t, k) t[k] = k return k end})\n"
    "forward = setmetatable({}, {__newindex = function(t, k, v) rawset(t, k, v) end})\n"
    "local key = {} keyed = {[key] = 1} function by_key() return key end\n"
    "getmetatable('').__newindex = {size = 1}\n"
    "function string.shout(s) return s:upper() .. '!' end\n";

Test(constants, no_script_keeps_state_outside_the_world) {
    static const char *const CASES[][2] = {
        {"score = 1", "the global 'score'"},
        {"fresh = 1", "the global 'fresh'"},
        {"now = 1", "the global 'now'"},
        {"_G.score = nil", "the global 'score'"},
        {"rawset(_G, 'score', 1)", "the global 'score'"},
        {"_ENV = {}", "'_ENV'"},
        {"bump()", "game.lua:4: 'count'"},
        {"bumper()()", "game.lua:5: 'count'"},
        {"next_id()", "game.lua:7: 'n'"},
        {"hide()", "game.lua:6: 'hidden.x'"},
        {"levels[1].size = 4", "'levels[1].size'"},
        {"rawset(levels, 3, {})", "'levels[3]'"},
        {"table.insert(levels, 1)", "'levels[3]'"},
        {"table.remove(levels)", "'levels[2]'"},
        {"table.sort(levels, function(p, q) return p.size < q.size end)", "'levels'"},
        {"table.move({1}, 1, 1, 1, levels)", "'levels[1]'"},
        {"setmetatable(levels, {})", "'levels'"},
        {"setmetatable(origin, nil)", "'origin'"},
        {"for _, level in pairs(levels) do level.size = 0 end", "'levels[1].size'"},
        {"select(2, next(levels)).size = 0", "'levels[1].size'"},
        {"getmetatable(origin).__index = nil", "'Point.__index'"},
        {"getmetatable(Point.new(1)).count = 1", "'Point.count'"},
        {"selfish.me.x = 1", "'selfish.x'"},
        {"getmetatable(selfish).x = 1", "'getmetatable(selfish).x'"},
        {"return cache.x", "'cache.x'"},
        {"forward.x = 1", "'forward.x'"},
        {"levels[1] = nil", "'levels[1]'"},
        {"local key = 'size' levels[1][key] = 0", "'levels[1].size'"},
        {"local _ENV = levels[1] ;(function() size = 0 end)()", "'levels[1].size'"},
        {"setmetatable({}, {__newindex = levels[1]}).size = 0", "'levels[1].size'"},
        {"setmetatable({}, {__newindex = setmetatable({}, {__newindex = _G})}).score = 1",
         "the global 'score'"},
        {"table.insert(setmetatable({}, {__newindex = levels}), 0)", "'levels[1]'"},
        {"('').size = 0", "__newindex.size'"},
        {"by_key().x = 1", ".x'"},
        {"math.pi = 3", "'math.pi'"},
        {"getmetatable('').__index.x = 1", "'string.x'"},
        {"getmetatable('').__add = nil", "'getmetatable(\"\").__add'"},
        {"setmetatable({}, {__gc = next})", "__gc"},
        {"setmetatable({}, {__mode = 'k'})", "__mode"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Error err = expect_error(SCRIPT, CASES[i][0], CASES[i][1]);
        cr_expect(strstr(err.message, " in data"), "%s", err.message);
    }
}

// Where such keys lie in a table hangs on their addresses.
Test(constants, a_table_with_several_names_always_gets_the_same) {
    expect_error("local shared = {} by = {} "
                 "for i = 1, 99 do by[{}] = {['k' .. 100 - i] = shared, same = shared} end "
                 "by[next] = {found = shared}",
                 "by[next].found.x = 1", "'by[?].k1.x'");
}

Test(constants, what_would_move_by_itself_is_refused_when_loading_ends) {
    expect_error("words = ('a b'):gmatch('%a')", "", "'words' is an iterator");
    expect_error("local step = pairs({1}) function f() return step() end", "",
                 "'step' is an iterator");
    expect_error("local m = {} weak = setmetatable({}, m) m.__mode = 'v'", "", "__mode");
    expect_error("local m = {} late = setmetatable({}, m) m.__gc = next", "", "__gc");
    expect_error("roll = math.random()", "", "game.lua:1: math.random needs a world");
}

Test(constants, they_read_as_they_did_before_they_froze) {
    expect_result(SCRIPT,
                  "return #levels, rawlen(levels), rawget(levels, 2).size, next(levels), now",
                  "2 2 1 1 42");
    expect_result(SCRIPT,
                  "return origin + Point.new(2), origin:twice(), Point.new(4):twice(), origin",
                  "(3) 2 8 (1)");
    expect_result(SCRIPT,
                  "return getmetatable(origin) == Point, getmetatable(Point.new(1)) == Point, "
                  "getmetatable(levels), keyed[by_key()], ('a'):shout(), '1' + 1",
                  "true true nil 1 A! 2");
    expect_result("list = {'a', 'b'}",
                  "return table.concat(list, '-'), json(list)[2], table.unpack(list)", "a-b b a b");
}

Test(constants, what_a_call_makes_is_its_own_to_change) {
    expect_result(SCRIPT, "local f = make_counter() f() a = a + f() return a", "9");
}

Test(constants, a_caught_change_has_not_happened) {
    expect_result("local n = 1 function set() n = 2 end function get() return n end",
                  "return (pcall(set)), get()", "false 1");
}

Test(constants, a_table_made_weak_behind_setmetatable_loses_nothing) {
    expect_result("",
                  "local m = {} local t = setmetatable({{}}, m) m.__mode = 'v' "
                  "for i = 1, 200 do local s = ('x'):rep(100):rep(500) end return #t",
                  "1");
}

Test(constants, one_call_cannot_see_where_another_left_next) {
    Host host;
    cr_assert(host_open(&host, "t = {a = 1, b = 2, c = 3}",
                        (const char *[]){"return next(t, 'a')", NULL}));
    sandbox_begin(host.sandbox, &(SandboxRun){.context = &host});
    for (int i = 0; i < 3; i++) {
        cr_expect(host_call(&host, 0));
        cr_expect_str_eq(host.result, "b 2");
    }
    sandbox_end(host.sandbox);
    host_close(&host);
}
