#include "core/base/maths.h"
#include "tests/core/lua/host.h"

#include <lualib.h>

static const char KEYS[] =
    "function keys(t, ...) local list = {} for k in (... or pairs(t)), t do "
    "list[#list + 1] = type(k) == 'userdata' and '#' .. k.number or tostring(k) end "
    "return table.concat(list, ' ') end "
    "function mixed() return {[thing(9)] = 1, b = 1, [10] = 1, [thing(2)] = 1, ab = 1, [-1] = 1, "
    "[2.5] = 1, a = 1, B = 1, [2] = 1} end";

Test(library, nothing_leads_out_of_the_sandbox) {
    expect_result(
        KEYS, "return keys(_G)",
        "_G _VERSION assert error fail getmetatable ipairs json keys math mixed next pair pairs "
        "pcall rawequal rawget rawlen rawset select setmetatable string table thing tonumber "
        "tostring type utf8 xpcall");
    expect_result("", "return string.dump, getmetatable(thing(1)), getmetatable(_G)",
                  "nil false false");
    expect_error("\x1BLuaT", "", "binary chunk");
}

Test(library, pairs_and_next_go_through_numbers_then_strings_then_objects) {
    expect_result(KEYS, "return keys(mixed())", "-1 2 2.5 10 B a ab b #2 #9");
    expect_result(KEYS, "return keys(mixed(), next)", "-1 2 2.5 10 B a ab b #2 #9");
    expect_result(KEYS, "return keys(pair()), keys(pair(), next), type(pair())",
                  "left right left right table");
    expect_result(KEYS, "local t = mixed() for k in next, t do t[k] = nil end return next(t)",
                  "nil");
    expect_result("",
                  "local t, s = {a = 1, b = 2, c = 3}, '' for k in pairs(t) do t.b = nil s = s .. "
                  "k end return s",
                  "ac");
    expect_error("", "pairs({[{}] = 1})", "have no order");
    expect_error("", "next({1, [true] = 1})", "have no order");
}

Test(library, the_length_of_a_table_with_holes_hangs_only_on_what_is_in_it) {
    expect_result(
        "", "local t = {} t[4] = 4 t[3] = 3 t[1] = 1 return #t, #{1, nil, 3, 4}, #{1, 2, 3}, #{}",
        "1 1 3 0");
}

Test(library, sort_is_stable_and_survives_any_order_function) {
    expect_result(
        "",
        "local t = {} for i = 1, 500 do t[i] = i end "
        "table.sort(t, function(p, q) return p % 7 < q % 7 end) "
        "for i = 2, 500 do assert(t[i - 1] % 7 < t[i] % 7 or t[i - 1] + 7 == t[i]) end return t[1]",
        "7");
    expect_result(
        "", "local t = {1, 2, 3} table.sort(t, function() return true end) return table.unpack(t)",
        "3 2 1");
    expect_result("", "local t = {2, 1, 3} return (pcall(table.sort, t, error)), table.unpack(t)",
                  "false 2 1 3");
    expect_error("", "table.sort({1, 'a'})", "attempt to compare");
}

Test(library, no_text_has_an_address_or_the_sign_of_a_nan) {
    expect_result("", "return {}, next, thing(1), ('%s %s'):format({}, type)",
                  "table function thing table function");
    expect_result("",
                  "local n = 0 / 0 return n, -n, n .. '', ('%f %G %a'):format(n, -n, n), "
                  "('d'):pack(n) == ('d'):pack(-n)",
                  "nan nan nan nan NAN nan true");
    expect_result("", "return 0.1, 1e100, -1 / 0, 3.0, ('%5.2f %d %%p'):format(1.005, 3)",
                  "0.1 1e+100 -inf 3.0  1.00 3 %p");
    expect_error("", "return ('%10p'):format({})", "has no %p");
}

Test(library, math_and_powers_are_the_projects_own) {
    for (int i = 1; i <= 40; i++) {
        char chunk[256], want[256];
        double x = i * 0.37;
        snprintf(chunk, sizeof chunk,
                 "local x = %a return ('%%a '):rep(7):format(x ^ 7.3, (%a) ^ 7.3, math.sin(x), "
                 "math.cos(x), "
                 "math.exp(x), math.log(x), math.atan(x, 3))",
                 x, x);
        snprintf(want, sizeof want, "%a %a %a %a %a %a %a ", maths_pow(x, 7.3), maths_pow(x, 7.3),
                 maths_sin(x), maths_cos(x), maths_exp(x), maths_log(x), maths_atan2(x, 3));
        expect_result("", chunk, want);
    }
}

Test(library, math_is_exact_where_people_count_on_it) {
    expect_result(
        "",
        "for i = 0, 22 do assert(10 ^ i == tonumber('1e' .. i), i) assert(math.log(10 ^ i, 10) == "
        "i) end "
        "for i = 0, 62 do assert(2 ^ i == 1 << i, i) assert(math.log(1 << i, 2) == i) assert(2 ^ "
        "-i == 1 / (1 << i)) end "
        "for i = 1, 999 do assert(i ^ 3 == i * i * i, i) assert((i * i) ^ 0.5 == i, i) end "
        "return (-2) ^ 3, 0 ^ 0, 0 ^ -1, (-8) ^ 0.5, 2 ^ 2000, math.huge ^ -1, 1 ^ (0 / 0)",
        "-8.0 1.0 inf nan inf 0.0 1.0");
    expect_result(
        "",
        "return math.asin(1) == math.pi / 2, math.acos(-1) == math.pi, math.acos(1), math.asin(2), "
        "math.tan(1), math.log(0), math.log(-1), math.sin(1 / 0), math.exp(1000), math.atan(0, 0), "
        "math.atan(1 / 0), math.abs(math.sin(1e300)) <= 1",
        "true true 0.0 nan 1.5574077246549 -inf nan nan inf 0.0 1.5707963267949 true");
}

// What pcall calls takes no shortcut.
Test(library, a_shortcut_gives_what_the_call_gives) {
    expect_result(
        "",
        "local values = {0, -0.0, 0.0, 1, -3, 2.5, -2.5, 3.0, 1e300, 2^53, -2^63, (1 << 53) + 1, 1 "
        "<< 53, "
        "math.mininteger, math.maxinteger, 1 / 0, -1 / 0, 0 / 0, '4', true} "
        "local function show(ok, x) return ok and ('%q'):format(x) or 'error' end "
        "local function direct(f, ...) local x = f(...) return x end "
        "local count = 0 "
        "for _, name in ipairs{'sin', 'cos', 'atan', 'sqrt', 'abs', 'floor', 'min', 'max'} do "
        "  local function check(...) "
        "    local quick, slow = show(pcall(direct, math[name], ...)), show(pcall(math[name], "
        "...)) "
        "    assert(quick == slow, name .. ' gave ' .. quick .. ' for ' .. slow) count = count + 1 "
        "  end "
        "  check() check(1, 2, 0) "
        "  for _, x in ipairs(values) do check(x) for _, y in ipairs(values) do check(x, y) end "
        "end "
        "end "
        "math.sin(1) local a, b = math.max(1, 2) "
        "return count, a, b, select('#', math.abs(-1)), 1 / math.sin(-0.0), 1 / math.sin(0.0)",
        "3376 2 nil 1 -inf inf");
}

// Lua's own library is the reference for all that replaces a part of it.
static void expect_as_in_lua(const char *chunk) {
    lua_State *lua = luaL_newstate();
    const luaL_Reg libraries[] = {{"_G", luaopen_base},
                                  {"string", luaopen_string},
                                  {"table", luaopen_table},
                                  {"math", luaopen_math}};
    for (size_t i = 0; i < 4; i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    cr_assert_not(luaL_dostring(lua, "math.randomseed(42)") || luaL_dostring(lua, chunk), "%s",
                  lua_tostring(lua, -1));
    expect_result("", chunk, lua_tostring(lua, -1));
    lua_close(lua);
}

Test(library, the_dice_roll_as_luas_do) {
    expect_as_in_lua(
        "local t = {} for i = 1, 6 do t[i] = math.random() .. ' ' .. math.random(6) .. ' ' .. "
        "math.random(-5, 1000) .. ' ' .. math.random(0) .. math.random(3, 3) end return "
        "table.concat(t)");
    expect_error("", "math.random(2, 1)", "interval is empty");
}

#define SHOW                                                                           \
    "local function show(ok, ...) local t = table.pack(...) for i = 1, t.n do t[i] = " \
    "tostring(t[i]) end "                                                              \
    "return ok and table.concat(t, ',') or 'error' end "

Test(library, random_patterns_match_as_luas_do) {
    static const char *const PIECES[] = {
        "a",     "b",      "a", ".", "%a", "%D", "%s", "%p", "[ab]", "[^a]", "[a-c]", "[]]",
        "[%d-]", "*",      "+", "-", "?",  "*",  "(",  ")",  "(a)",  "(.-)", "()",    "%1",
        "%b()",  "%f[%w]", "^", "$", "%",  "[",  "]",  "%(", " ",    "1",
    };
    Dice dice = dice_from_seed(1);
    for (int round = 0; round < 1500; round++) {
        char pattern[64] = "", subject[16] = "", chunk[1024], *end = pattern;
        for (uint64_t i = dice_roll(&dice) % 6; i > 0; i--) {
            end = stpcpy(end, PIECES[dice_roll(&dice) % (sizeof PIECES / sizeof *PIECES)]);
        }
        for (uint64_t i = 0, size = dice_roll(&dice) % 9; i < size; i++) {
            subject[i] = "aaabb1 ()]-"[dice_roll(&dice) % 11];
        }
        snprintf(
            chunk, sizeof chunk,
            SHOW
            "local s, p, i = '%s', '%s', %d return table.concat({show(pcall(s.find, s, p, i)), "
            "show(pcall(s.match, s, p)), show(pcall(s.gsub, s, p, '<%%0%%1%%%%>')), "
            "show(pcall(s.gsub, s, p, {a = 1, b = false}, 2)), show(pcall(s.gsub, s, p, s.upper)), "
            "show(pcall(function() local all = '' for x, y in s:gmatch(p, i) do all = all .. "
            "show(1, x, y) end "
            "return all end))}, '|')",
            subject, pattern, (int)(dice_roll(&dice) % 9) - 4);
        expect_as_in_lua(chunk);
    }
}

Test(library, lists_change_as_luas_do) {
    for (int i = 0; i < 36; i++) {
        char chunk[1024];
        snprintf(
            chunk, sizeof chunk,
            SHOW
            "local i, j = %d, %d local function try(f, ...) local t = {1, 2, 3} "
            "local ok, r = pcall(f, t, ...) return show(ok, r ~= t and r, table.unpack(t, 0, 6)) "
            "end "
            "return try(table.insert, i, j) .. try(table.insert, j) .. try(table.remove, i) .. "
            "try(table.move, 1, i, j) .. try(table.concat, '-', i, j) .. show(pcall(table.remove, "
            "{})) .. "
            "show(true, xpcall(error, function(e) return e + 1 end, i)) .. show(true, "
            "xpcall(select, error, 1, i, j))",
            i / 6, i % 6);
        expect_as_in_lua(chunk);
    }
}
