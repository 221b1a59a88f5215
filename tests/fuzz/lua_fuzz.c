// The input is Lua: a script, and after a line of "--run" a chunk. Two runs of the chunk must
// agree, and so must two calls within one run, since a script keeps nothing.
#include "core/lua/values.h"
#include "tests/fuzz/fuzz.h"

typedef struct Outcome {
    Dice dice;
    Arena arena;
    Value value;
    Error err;
    bool is_ok;
    int64_t steps;
} Outcome;

static Dice *dice(lua_State *lua) {
    return &((Outcome *)sandbox_context(lua))->dice;
}

static void call(lua_State *lua, void *argument) {
    Outcome *outcome = argument;
    sandbox_push_chunk(lua, 0);
    lua_call(lua, 0, 1);
    outcome->value = sandbox_to_value(lua, 1, &(SandboxCopy){.arena = &outcome->arena});
}

static void call_twice(Sandbox *sandbox, Outcome *outcome) {
    outcome->is_ok = sandbox_protect(sandbox, call, outcome, &outcome->err);
    Value first = outcome->value;
    outcome->dice = dice_from_seed(1);
    if (outcome->is_ok && sandbox_protect(sandbox, call, outcome, &outcome->err)) {
        insist(value_equal(&first, &outcome->value), "calls give the same value");
    }
}

static void run(Sandbox *sandbox, Outcome *outcome) {
    *outcome = (Outcome){.dice = dice_from_seed(1)};
    sandbox_begin(sandbox, &(SandboxRun){.context = outcome});
    call_twice(sandbox, outcome);
    outcome->steps = sandbox_end(sandbox);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = size ? (const char *)data : "", *mark = memmem(text, size, "\n--run\n", 7);
    SandboxSource script = {
        .text = text, .size = mark ? (size_t)(mark - text) : 0, .file = "input"};
    SandboxSource chunk = {
        .text = text + script.size, .size = size - script.size, .parameters = ""};
    Limits limits = LIMITS_DEFAULT;
    limits.script_steps = 200000;
    limits.script_mb = 2;
    SandboxDesc desc = {.scripts = &script,
                        .script_count = 1,
                        .chunks = &chunk,
                        .chunk_count = 1,
                        .dice = dice,
                        .limits = &limits};
    Sandbox *sandbox = sandbox_create(&desc, &(Error){0});
    if (!sandbox) {
        return 0;
    }
    Outcome first, second;
    run(sandbox, &first);
    run(sandbox, &second);
    insist(first.is_ok == second.is_ok && first.steps == second.steps, "runs take the same steps");
    insist(value_equal(&first.value, &second.value), "runs give the same value");
    insist(strcmp(first.err.message, second.err.message) == 0, "runs fail alike");
    arena_free(&first.arena);
    arena_free(&second.arena);
    sandbox_destroy(sandbox);
    return 0;
}
