#include "tests/core/lua/host.h"

static int thing(lua_State *lua) {
    lua_Integer number = luaL_checkinteger(lua, 1);
    *(uint64_t *)sandbox_new(lua, 0, sizeof(uint64_t), 0) = (uint64_t)number;
    return 1;
}

static uint64_t thing_order(const void *userdata) {
    return *(const uint64_t *)userdata;
}

static int thing_index(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)thing_order(sandbox_test(lua, 1, 0)));
    return 1;
}

// `pair()` is a userdata that acts as the table {left = "left", right = "right"}.
static int pair(lua_State *lua) {
    sandbox_new(lua, 1, 0, 0);
    return 1;
}

static int pair_index(lua_State *lua) {
    lua_pushvalue(lua, 2);
    return 1;
}

static int pair_keys(lua_State *lua) {
    Value keys[] = {value_string("right"), value_string("left")};
    sandbox_push_value(lua, &(Value){.type = VALUE_LIST, .count = 2, .items = keys});
    return 1;
}

static int json(lua_State *lua) {
    Host *host = sandbox_context(lua);
    Value value = sandbox_to_value(lua, 1, &(SandboxCopy){.arena = &host->arena, .name = "data"});
    sandbox_push_value(lua, &value);
    return 1;
}

static int fail(lua_State *lua) {
    sandbox_raise(lua, &(Error){.code = ERROR_REFERENCE, .message = "no such object"});
}

static int global(lua_State *lua) {
    lua_pushinteger(lua, 42);
    return strcmp(luaL_checkstring(lua, 2), "now") == 0;
}

static Dice *dice(lua_State *lua) {
    return &((Host *)sandbox_context(lua))->dice;
}

static const SandboxType TYPES[] = {
    {.name = "thing", .index = thing_index, .order = thing_order},
    {.name = "pair", .index = pair_index, .keys = pair_keys, .is_table = true},
};
static const luaL_Reg FUNCTIONS[] = {
    {"thing", thing}, {"pair", pair}, {"json", json}, {"fail", fail}, {0}};

bool host_open(Host *host, const char *script, const char *const *chunks) {
    *host = (Host){
        .script = {.text = script,
                   .size = strlen(script),
                   .file = "game.lua",
                   .pointer = "/scripts/0"},
        .desc = {.scripts = &host->script,
                 .script_count = 1,
                 .chunks = host->chunks,
                 .types = TYPES,
                 .type_count = 2,
                 .functions = FUNCTIONS,
                 .global = global,
                 .dice = dice,
                 .limits = &host->limits},
        .limits = LIMITS_DEFAULT,
        .dice = dice_from_seed(42),
    };
    host->limits.script_steps = 1000000;
    host->limits.script_mb = 4;
    for (; *chunks; chunks++) {
        host->chunks[host->desc.chunk_count++] = (SandboxSource){
            .text = *chunks, .size = strlen(*chunks), .pointer = "/rules/0", .parameters = "a"};
    }
    host->sandbox = sandbox_create(&host->desc, &host->err);
    return host->sandbox != NULL;
}

static void call(lua_State *lua, void *chunk) {
    Host *host = sandbox_context(lua);
    sandbox_push_chunk(lua, *(size_t *)chunk);
    lua_pushinteger(lua, 7);
    lua_call(lua, 1, LUA_MULTRET);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    host->result[0] = '\0';
    for (int i = 1; i <= lua_gettop(lua); i++) {
        size_t size = strlen(host->result);
        snprintf(host->result + size, sizeof host->result - size, "%s%s", i > 1 ? " " : "",
                 sandbox_push_text(lua, i, NULL));
        lua_pop(lua, 1);
    }
}

bool host_call(Host *host, size_t chunk) {
    return sandbox_protect(host->sandbox, call, &chunk, &host->err);
}

bool host_run(Host *host, size_t chunk) {
    sandbox_begin(host->sandbox, &(SandboxRun){.context = host});
    bool is_ok = host_call(host, chunk);
    host->steps = sandbox_end(host->sandbox);
    return is_ok;
}

void host_close(Host *host) {
    sandbox_destroy(host->sandbox);
    arena_free(&host->arena);
}

void expect_result(const char *script, const char *chunk, const char *result) {
    Host host;
    bool is_ok = host_open(&host, script, (const char *[]){chunk, NULL}) && host_run(&host, 0);
    cr_expect(is_ok, "%s: %s", chunk, error_text(&host.err).text);
    cr_expect(!is_ok || strcmp(host.result, result) == 0, "%s gave %s", chunk, host.result);
    host_close(&host);
}

Error expect_error(const char *script, const char *chunk, const char *part) {
    Host host;
    bool is_ok = host_open(&host, script, (const char *[]){chunk, NULL}) && host_run(&host, 0);
    cr_expect(!is_ok && strstr(error_text(&host.err).text, part), "%s | %s: %s", script, chunk,
              is_ok ? "no error" : error_text(&host.err).text);
    host_close(&host);
    return host.err;
}
