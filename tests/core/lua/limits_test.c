#include "core/base/memory.h"
#include "tests/core/lua/host.h"

#include <pthread.h>

static void expect_limit(const char *chunk, const char *limit) {
    Error err = expect_error("", chunk, "Lua");
    cr_expect(err.code == ERROR_LIMIT && strcmp(err.limit, limit) == 0, "%s: %s", chunk,
              err.message);
}

Test(script_limits, endless_work_runs_out_of_steps) {
    static const char *const CHUNKS[] = {
        "while true do end",
        "::again:: goto again",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "xpcall(function() _ENV = nil end, function() while true do end end)",
        "local x <close> = setmetatable({}, {__close = function() while true do end end}) error()",
        "string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')",
        "(('('):rep(50000)):gsub('%b()', '')",
        "(''):rep(math.maxinteger)",
        "table.move({}, 1, math.maxinteger - 1, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)",
        "table.sort({3, 2, 1}, function() while true do end end)",
        "for _ in ipairs(setmetatable({}, {__index = rawlen})) do end",
    };
    for (size_t i = 0; i < sizeof CHUNKS / sizeof *CHUNKS; i++) {
        expect_limit(CHUNKS[i], "max-script-steps");
    }
    expect_limit("local t = {} for i = 1, 1000 do t = setmetatable({}, {__index = t}) end "
                 "for i = 1, 2000 do local _ = t.x end",
                 "max-script-steps");
    cr_expect_str_eq(expect_error("\nwhile true do end", "", "game.lua:2: Lua takes").pointer,
                     "/scripts/0");
}

Test(script_limits, one_instruction_or_call_on_something_big_counts_as_many) {
    static const char *const WORK[] = {
        "_ = s == z",      "_ = s < z",
        "_ = s .. z",      "_ = tonumber(s)",
        "_ = s:upper()",   "_ = s:find('x', 1, true)",
        "_ = utf8.len(s)", "_ = table.unpack(t)",
        "_ = next(t)",     "_ = pairs(t)",
        "_ = ...",         "_ = ('%q'):format(s)",
    };
    for (size_t i = 0; i < sizeof WORK / sizeof *WORK; i++) {
        char chunk[256];
        snprintf(chunk, sizeof chunk,
                 "local s, z = ('1'):rep(100):rep(1000), ('1'):rep(100):rep(1000) local t = "
                 "{s:byte(1, 5000)} "
                 "local function f(...) for i = 1, 5000 do local _ %s%s end end f(table.unpack(t))",
                 WORK[i], strstr(WORK[i], "...") ? " select(1, ...)" : "");
        expect_limit(chunk, "max-script-steps");
    }
}

Test(script_limits, the_upkeep_of_a_big_table_counts) {
    static const char *const CHUNKS[] = {
        "local t = {} for i = 1, 5000 do t[-4096 - i], t[-i] = true, nil end",
        "local t = {} for i = 1, 5000 do t[-i] = nil rawset(t, -4096 - i, true) end",
        "local t = {('x'):rep(9000):byte(1, -1)} for i = 1, 5000 do t[-4 - i], t[-i] = true, nil "
        "end",
        "local t = {('x'):rep(9000):byte(1, -1)} table.move({}, 1, 9000, 1, t) for i = 1, 500 do "
        "next(t) end",
    };
    for (size_t i = 0; i < sizeof CHUNKS / sizeof *CHUNKS; i++) {
        expect_limit(CHUNKS[i], "max-script-steps");
    }
    expect_result("", "local t = {} for i = 1, 20000 do t[-i] = i end return t[-20000]", "20000");
}

Test(script_limits, hoarding_runs_out_of_memory) {
    static const char *const CHUNKS[] = {
        "local s = 'x' while true do s = s .. s end",
        "('x').rep('x', 1 << 30)",
        "while true do pcall(string.rep, 'x', 1 << 30) end",
        "string.pack('c100000000', '')",
        "local t while true do t = {t} end",
        "local t = {} for i = 1, math.huge do t[i] = i end",
        "local function f(...) return 1 + f(1, ...) end while true do pcall(f) end",
    };
    for (size_t i = 0; i < sizeof CHUNKS / sizeof *CHUNKS; i++) {
        expect_limit(CHUNKS[i], "max-script-mb");
    }
    expect_error("function f()\n\nreturn ('x'):rep(1 << 30) end", "f()",
                 "game.lua:3: Lua needs more than 4 MiB");
    expect_limit("local t = {} for i = 1, 40 do t = {t, t} end json(t)", "max-script-steps");
}

Test(script_limits, endless_recursion_is_an_overflow_at_its_line) {
    const char *script = "function f()\nreturn 1 + f() end";
    expect_error(script, "f()", "game.lua:2: stack overflow");
    expect_error(script, "pcall(f) pcall(f) f()", "game.lua:2: stack overflow");
}

Test(script_limits, garbage_is_not_held_against_a_script) {
    expect_result("",
                  "local kept, s = ('x'):rep(1000):rep(1500), ('y'):rep(1000):rep(100) "
                  "local also = kept .. 'z' for i = 1, 50 do local t = s .. i end return #also",
                  "1500001");
    expect_result(
        "",
        "local kept, s = ('x'):rep(1000):rep(1200), ('y'):rep(1000) local also = kept .. 'z' "
        "for i = 1, 12 do s:rep(600) end return #also",
        "1200001");
}

static void *recurse_through_c(void *unused) {
    expect_error("", "local function f() ('x'):gsub('.', f) end f()", "stack overflow");
    expect_error("", "local function f() table.sort({1, 2}, f) end f()", "stack overflow");
    expect_error(
        "", "local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x",
        "stack overflow");
    expect_error("", "return tostring(setmetatable({}, {__tostring = tostring}))",
                 "stack overflow");
    expect_error("", "string.find(('a'):rep(300), ('a?'):rep(300))", "pattern too complex");
    char nested[1024] = "x = ";
    memset(nested + 4, '(', 1000);
    expect_error(nested, "", "game.lua");
    return unused;
}

Test(script_limits, the_deepest_recursion_fits_a_small_stack) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    cr_assert_eq(pthread_create(&thread, &attributes, recurse_through_c, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static const char BUSY_WORK[] = "local t, n = {}, 0 for i = 1, 500 do t['k' .. i % 97] = i % 3 > 0 "
                                "and {i} or nil t[i] = thing(i) end "
                                "for k in pairs(t) do n = n + #tostring(k):gsub('%d', '%0%0') end "
                                "return n, #json({('x'):rep(2000):upper()})[1], pcall(error, 'x')";

// The step at which memory runs out shows how much of it was used, and when tables grew.
Test(script_limits, a_limit_is_hit_at_the_same_step_whatever_ran_before) {
    const char *chunks[] = {
        "local t = {} for i = 1, math.huge do t['k' .. i] = {i, i, i, i, i, i} t['k' .. i // 2] = "
        "nil end",
        BUSY_WORK, "local function f(n) return n > 0 and 1 + f(n - 1) or 0 end f(9000)", NULL};
    Host fresh, used;
    cr_assert(host_open(&fresh, "", chunks) && host_open(&used, "", chunks));
    fresh.limits.script_mb = used.limits.script_mb = 1;
    fresh.limits.script_steps = used.limits.script_steps = LIMITS_DEFAULT.script_steps;
    cr_assert_not(host_run(&fresh, 0));
    cr_expect_str_eq(fresh.err.limit, "max-script-mb");
    for (size_t i = 0; i < 3; i++) {
        host_run(&used, i);
        cr_expect_not(host_run(&used, 0));
        cr_expect_eq(used.steps, fresh.steps);
    }
    host_close(&fresh);
    host_close(&used);
}

Test(script_limits, the_last_step_allowed_passes_and_the_next_does_not) {
    Host host;
    cr_assert(host_open(&host, "", (const char *[]){BUSY_WORK, NULL}) && host_run(&host, 0));
    host.limits.script_steps = host.steps;
    cr_expect(host_run(&host, 0));
    host.limits.script_steps--;
    sandbox_begin(host.sandbox, &(SandboxRun){.context = &host});
    cr_expect_not(host_call(&host, 0));
    cr_expect_not(host_call(&host, 0), "the run stays failed");
    cr_expect_str_eq(host.err.limit, "max-script-steps");
    sandbox_end(host.sandbox);
    host_close(&host);
}

Test(script_limits, a_cancelled_run_stops) {
    Host host;
    Halt halt = {0};
    halt_cancel(&halt);
    cr_assert(host_open(&host, "", (const char *[]){"while true do end", NULL}));
    sandbox_begin(host.sandbox, &(SandboxRun){.context = &host, .halt = &halt});
    cr_expect(!host_call(&host, 0) && host.err.code == ERROR_CANCELLED);
    sandbox_end(host.sandbox);
    host_close(&host);
}

Test(script_limits, each_allocation_may_fail_and_nothing_leaks) {
    size_t before = mem_used();
    long failures = 0;
    for (bool is_ok = false; !is_ok; failures++) {
        Host host;
        mem_fail_after(failures);
        is_ok = host_open(&host, "t = {{}, ('x'):rep(2000)} pcall(string.rep, 'y', 3000)",
                          (const char *[]){BUSY_WORK, NULL}) &&
                host_run(&host, 0);
        cr_assert_eq(mem_fail_after(-1), is_ok, "allocation %ld", failures);
        cr_assert(is_ok || host.err.code == ERROR_MEMORY, "%s", host.err.message);
        cr_assert(!host.sandbox || host_run(&host, 0), "the sandbox is still good");
        host_close(&host);
        cr_assert_eq(mem_used(), before);
    }
    cr_expect_gt(failures, 20);
}
