// The input is a view's `if`, which is read as a formula and worked out for a world's objects.
#include "core/sim/script/formula.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static World *world;
    world = world ? world : fuzz_sample_world();
    Arena arena = {0};
    Formula formula;
    Sight sight = {.player_name = "ann", .scene = world_scene(world)};
    uint32_t count = sight.scene->objects.count;
    insist(formula_parse(arena_string(&arena, (const char *)data, size), fuzz_engine(), true,
                         &arena, &formula) &&
               ARRAY_EXTEND(&sight.verdicts, count),
           "out of memory");
    for (uint32_t i = 0; i < formula.count; i++) {
        const Term *term = &formula.items[i];
        insist(term->kind < TERM_MEMBER || (term->left < i && term->right < i),
               "a term's operands come before it");
    }
    memset(sight.verdicts.items, VERDICT_ASKED, count);
    formula_judge(&formula, &sight, size % 2 ? NO_INDEX : count - 1);
    ARRAY_FREE(&sight.verdicts);
    arena_free(&arena);
    return 0;
}
