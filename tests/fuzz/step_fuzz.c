// The input is the commands of a step, for the sample world.
#include "api/json/parse.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Value commands;
    Error err = {0};
    if (json_parse(data, size, &fuzz_engine()->limits, &arena, &commands, &err)) {
        World *world = fuzz_sample_world();
        if (exercise_commands(world, &commands, fuzz_halt(), &err)) {
            fuzz_play(world);
        } else {
            world_destroy(world);
        }
    }
    arena_free(&arena);
    return 0;
}
