#include "core/base/hash.h"
#include "core/sim/look.h"
#include "core/sim/script/formula.h"
#include "core/sim/world/snapshot.h"
#include "tests/support/expect.h"

static double scroll_for(World *world, const char *player) {
    Sight sight;
    Error err;
    cr_assert(sight_open(&sight, world->document, "v", player, &err) &&
                  sight_look(&sight, world_scene(world), &err),
              "%s", err.message);
    sight_close(&sight);
    return sight.camera.scroll.x;
}

#define CHASE                                                                              \
    "'objects': [{'id': 'tank', 'type': 'circle', 'x': 1000, 'body': {'velocityX': 600}, " \
    "'group': 'tanks', 'owner': 'ann'}],"                                                  \
    " 'timeline': [{'tick': 10, 'do': 'destroy', 'target': 'tank'}]"

Test(look, a_views_camera_moves_as_a_scenes_would_and_stays_when_its_object_has_gone) {
    World *scenes = world_of("{" CHASE ", 'camera': {'follow': 'tank', 'lerp': 0.25}}");
    World *views = world_of(
        "{" CHASE ", 'views': {'v': {'own': 'tanks', 'camera': {'follow': 'own', 'lerp': 0.25}}}}");
    World *plain = world_of("{" CHASE "}");
    step_to(scenes, 9);
    step_to(views, 9);
    double last = number_at(scenes, "/camera.scrollX");
    cr_expect(last > 600 && last < 690);
    cr_expect_eq(scroll_for(views, "ann"), last);
    cr_expect_eq(scroll_for(views, "bob"), 0);

    step_to(views, 20);
    step_to(plain, 20);
    cr_expect_eq(world_hash(views), world_hash(plain));
    Arena arena = {0};
    Value saved;
    Error err;
    cr_assert(world_save(views, &arena, &saved, &err));
    World *loaded = world_load(views->document, &saved, &err);
    cr_assert_not_null(loaded, "%s", err.message);
    cr_expect_eq(scroll_for(loaded, "ann"), last);
    arena_free(&arena);
    world_destroy(loaded);
    world_destroy(plain);
    world_destroy(views);
    world_destroy(scenes);
}

Test(look, mistakes_in_a_view_are_refused_with_a_pointer) {
    expect_error(refusal("{'views': {'v': {'fields': ['x', 'rotatoin']}}}", 0), "/views/v/fields/1",
                 "rotation");
    expect_error(refusal("{'views': {'v': {'if': 'a.x <'}}}", 0), "/views/v/if", "");
    expect_error(refusal("{'views': {'v': {'camera': {'follow': 'nobody'}}}}", 0),
                 "/views/v/camera/follow", "nobody");
    expect_error(refusal("{'views': {'v': {'data': 'round'}}}", 0), "/views/v/data", "a list");
}

#define PICK(rng, list) (list)[rng_below(rng, COUNT_OF(list))]

static void write_number(Rng *rng, int depth, Buffer *out) {
    static const char *const LEAVES[] = {"a.x",   "a.y",     "a.x",      "own.x",
                                         "own.y", "2",       "0",        "1.5",
                                         "3",     "a.depth", "a.data.n", "900719925474099"};
    static const char *const SIGNS[] = {" + ", " - ", "*", "/", "^", " % ", "//"};
    static const char *const CALLS[] = {"math.abs(", "math.sqrt(",   "math.floor(",   "- (",
                                        "(",         "math.min(1, ", "math.max(a.y, "};
    uint32_t form = depth ? rng_below(rng, 3) : 0;
    buffer_add_string(out, form == 0 ? PICK(rng, LEAVES) : form == 1 ? PICK(rng, CALLS) : "");
    if (form) {
        write_number(rng, depth - 1, out);
        buffer_add_string(out, form == 1 ? ")" : PICK(rng, SIGNS));
    }
    if (form == 2) {
        write_number(rng, depth - 1, out);
    }
}

static void write_condition(Rng *rng, int depth, Buffer *out) {
    static const char *const LEAVES[] = {"own",
                                         "nil",
                                         "true",
                                         "a == own",
                                         "a.owner == player",
                                         "a.owner",
                                         "a.type ~= \\'circle\\'",
                                         "a.id == \\'b\\' -- or\\n",
                                         "(a.id:len() > 1)"};
    static const char *const COMPARISONS[] = {" < ", " <= ", " > ", " >= ", " == ", " ~= "};
    uint32_t form = rng_below(rng, depth ? 6 : 2);
    if (form == 0) {
        buffer_add_string(out, PICK(rng, LEAVES));
    } else if (form == 1) {
        write_number(rng, 2, out);
        buffer_add_string(out, PICK(rng, COMPARISONS));
        write_number(rng, 2, out);
    } else {
        buffer_add_string(out, form == 2 ? "not (" : "");
        write_condition(rng, depth - 1, out);
        buffer_add_string(out, rng_below(rng, 2) ? " and " : " or ");
        write_condition(rng, depth - 1, out);
        buffer_add_string(out, form == 2 ? ")" : "");
    }
}

// A bit for each object that is shown, or -1 if the condition fails.
static int verdicts_of(World *world, const char *view, const char *player) {
    Sight sight;
    Error err;
    cr_assert(sight_open(&sight, world->document, view, player, &err));
    int bits = sight_look(&sight, world_scene(world), &err) ? 0 : -1;
    for (uint32_t i = 0; bits >= 0 && i < sight.verdicts.count; i++) {
        bits |= (sight.verdicts.items[i] == VERDICT_SHOWN) << i;
    }
    sight_close(&sight);
    return bits;
}

#define CAST                                                                                     \
    "'objects': [{'id': 'me', 'type': 'circle', 'x': 3, 'y': -2, 'owner': 'ann', 'data': {'n': " \
    "1}},"                                                                                       \
    " {'id': 'b', 'type': 'circle', 'x': 2, 'y': 2, 'owner': 'bob', 'data': {'n': 0}},"          \
    " {'id': 'cc', 'type': 'rectangle', 'x': -1.5, 'depth': 3, 'data': {'n': 2.5}},"             \
    " {'id': 'd', 'type': 'circle', 'x': 9007199254740991, 'y': 0.1, 'data': {'n': -1}}]"

Test(look, a_formula_gives_what_lua_would) {
    enum { ROUNDS = 400 };
    Rng rng = {.seed = 14};
    Buffer condition = {0}, text = {0};
    for (int round = 0; round < ROUNDS; round++) {
        buffer_clear(&condition);
        buffer_clear(&text);
        write_condition(&rng, 2, &condition);
        const char *lua = buffer_string(&condition);
        // A formula knows nothing of a function.
        buffer_printf(&text,
                      "{" CAST ", 'views': {'quick': {'own': 'me', 'if': '%s'},"
                      " 'slow': {'own': 'me', 'if': '(function() return %s end)()'}}}",
                      lua, lua);
        World *world = world_of(buffer_string(&text));
        cr_expect_eq(verdicts_of(world, "quick", "ann"), verdicts_of(world, "slow", "ann"), "%s",
                     lua);
        cr_expect_eq(verdicts_of(world, "quick", NULL), verdicts_of(world, "slow", NULL), "%s",
                     lua);
        world_destroy(world);
    }
    buffer_free(&condition);
    buffer_free(&text);
}

Test(look, a_formula_decides_what_it_can_and_leaves_the_rest_to_lua) {
    World *world = world_of("{" CAST ", 'views': {'v': {'own': 'me'}}}");
    Sight sight;
    Error err;
    Arena arena = {0};
    Formula formula;
    cr_assert(sight_open(&sight, world->document, "v", "ann", &err) &&
              sight_begin(&sight, world_scene(world), &err));
    cr_assert(formula_parse("a.type == 'rectangle' or math.abs(a.x - own.x) < 9 and sees(own, a)",
                            test_engine(), true, &arena, &formula));
    memset(sight.verdicts.items + 2, VERDICT_ASKED, 3);
    formula_judge(&formula, &sight, sight.own);
    cr_expect_arr_eq(sight.verdicts.items + 2,
                     ((uint8_t[]){VERDICT_ASKED, VERDICT_SHOWN, VERDICT_HIDDEN}), 3);
    arena_free(&arena);
    sight_close(&sight);
    world_destroy(world);
}

Test(look, a_script_may_change_math_and_each_object_has_its_own_parts) {
    World *world =
        world_of("{'scripts': [{'code': 'math.abs = math.floor'}], 'views': {'v': {'if': "
                 "'math.abs(a.x) < 0'},"
                 " 'w': {'if': 'a == objects.b or a.body.mass > 5'}}, 'objects': ["
                 "{'type': 'circle', 'x': -1, 'body': {}}, {'id': 'b', 'type': 'circle'},"
                 " {'type': 'circle', 'body': {'mass': 9}}]}");
    cr_expect_eq(verdicts_of(world, "v", NULL), 1 << 1);
    cr_expect_eq(verdicts_of(world, "w", NULL), 1 << 2 | 1 << 3);
    world_destroy(world);
}
