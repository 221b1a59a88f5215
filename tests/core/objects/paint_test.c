// Gradients, paths and fitted images as state: what is kept, what moves, and what is refused.
#include "core/objects/registry.h"
#include "core/objects/types.h"
#include "core/sim/world/tables.h"
#include "tests/support/expect.h"

#include <stdio.h>

#define SHAPE(more) "{'objects': [{'id': 'a', 'type': 'rectangle', " more "}]}"
#define PATH(data) "{'objects': [{'id': 'a', 'type': 'path', 'd': '" data "'}]}"
#define SET_FILL(css) "[{'do': 'set', 'target': 'a', 'props': {'fillColor': '" css "'}}]"

Test(paint, hsl_is_a_colour) {
    static const char *const SPELLINGS[] = {"hsl(210, 50%, 40%)", "HSLA(-150deg 50 40 / 100%)",
                                            "hsl(570,50%,40%,1)"};
    Color color;
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        cr_expect(color_parse(SPELLINGS[i], &color) && color == color_from_rgb(0x336699), "%s",
                  SPELLINGS[i]);
    }
    cr_expect(!color_parse("hsl(210, 50%)", &color) && !color_parse("hsl(nan 1% 1%)", &color));
}

Test(paint, a_wrong_gradient_is_refused_with_its_place) {
#define REFUSED(css, mentions) \
    expect_error(refusal(SHAPE("'fillColor': '" css "'"), 0), "/objects/0/fillColor", mentions)
    REFUSED("linear-gradient(red, blu)", "character 22");
    REFUSED("linear-gradient(45, red, blue)", "expected a colour");
    REFUSED("linear-gradient(to left right, red, blue)", "a side or a corner");
    REFUSED("linear-gradient(red, 10%, 20%, blue)", "character 27");
    REFUSED("linear-gradient(red, 10%)", "a last colour");
    REFUSED("linear-gradient(red, blue", "ends where");
    REFUSED("linear-gradient(in oklab, red, blue)", "srgb");
    REFUSED("linear-gradient(red, blue), linear-gradient(red, blue)", "several objects");
    REFUSED("radial-gradient(circle 10%, red, blue)", "radius in px");
    REFUSED("radial-gradient(at top bottom, red, blue)", "a position");
    REFUSED("conic-gradient(red 10px, blue)", "character 20");
    REFUSED("-webkit-linear-gradient(red, blue)", "linear-gradient(...)");
    expect_error(refusal(SHAPE("'tweens': [{'fillColor': 'linear-gradient(red, blue)'}]"), 0),
                 "/objects/0/tweens/0/fillColor", "cannot be tweened");
}

Test(paint, a_gradient_counts_by_its_text_and_outlives_the_collection_of_others) {
    World *direct = world_of(SHAPE("'x': 0")), *winding = world_of(SHAPE("'x': 0"));
    uint64_t plain = world_hash(direct);
    for (int i = 0; i < 600; i++) {
        char commands[4096];
        snprintf(commands, sizeof commands, SET_FILL("linear-gradient(%3000ddeg, red, blue)"), i);
        run_commands(winding, commands);
    }
    run_commands(winding, SET_FILL("conic-gradient(red, blue)"));
    run_commands(direct, SET_FILL("conic-gradient(red, blue)"));
    cr_expect_neq(world_hash(direct), plain);
    cr_assert(world_collect_atoms(winding, &(Error){0}));
    cr_expect_lt(winding->atoms.entries.count, 10);
    cr_expect_eq(world_hash(direct), world_hash(winding));
    EXPECT_AT(winding, 1, "a.fillColor", "'conic-gradient(red, blue)'");
    world_destroy(direct);
    world_destroy(winding);
}

Test(paint, a_tween_from_a_gradient_starts_at_its_colour) {
    World *world = world_of(SHAPE("'fillColor': 'linear-gradient(red, blue)', 'tweens': "
                                  "[{'fillColor': 'lime', 'delay': 100}]"));
    EXPECT_AT(world, 1, "a.fillColor", "'linear-gradient(red, blue)'");
    EXPECT_AT(world, 10, "a.fillColor", "'#00ff00'");
    world_destroy(world);
}

Test(paint, a_path_is_as_large_as_its_line_and_not_its_control_points) {
    World *world = world_of(PATH("M10 0C10 40 50 40 50 0M900 900"));
    EXPECT_AT(world, 0, "a.displayWidth", "40", "a.displayHeight", "30");
    world_destroy(world);
}

Test(paint, wrong_path_data_is_refused_with_its_place) {
    expect_error(refusal(PATH("L1 1"), 0), "/objects/0/d", "\"M\"");
    expect_error(refusal(PATH("M1 1L2"), 0), "/objects/0/d", "ends where it needs a number");
    expect_error(refusal(PATH("M1 1X2"), 0), "/objects/0/d", "character 5");
    expect_error(refusal(PATH("M1 1z2 2"), 0), "/objects/0/d", "a command");
    expect_error(refusal(PATH("M1 1a1 1 0 2 0 1 1"), 0), "/objects/0/d", "flag");
    expect_error(refusal(PATH("M1 1e300"), 0), "/objects/0/d", "1e15");
}

#define RIDE(path, tween)                                                                  \
    "{'tickRate': 10, 'objects': [{'id': 'a', 'type': 'circle', 'tweens': [{" tween "}]}," \
    " {'id': 'p', 'type': 'path', " path "}]}"

Test(paint, a_tween_follows_a_path_at_even_speed_and_jumps_between_its_parts) {
    World *world = world_of(RIDE("'x': 100, 'scale': 2, 'd': 'M0 0h10v25M50 50h-15'",
                                 "'path': 'p', 'rotateToPath': true"));
    EXPECT_AT(world, 1, "a.x", "110", "a.y", "0", "a.rotation", "0");
    EXPECT_AT(world, 5, "a.x", "120", "a.y", "30", "a.rotation", "1.5707963268");
    run_commands(world, "[{'do': 'destroy', 'target': 'p'}]");
    EXPECT_AT(world, 8, "a.x", "190", "a.y", "100", "a.rotation", "3.1415926536");
    EXPECT_AT(world, 20, "a.x", "170", "a.y", "100");
    world_destroy(world);
}

Test(paint, a_tween_keeps_to_a_curve_under_its_ease) {
    World *world =
        world_of(RIDE("'d': 'M100 0A100 100 0 0 1-100 0'", "'path': 'p', 'ease': 'Quad.easeIn'"));
    step_to(world, 5);
    cr_expect_float_eq(number_at(world, "a.x"), 100 * sqrt(0.5), 0.01);
    cr_expect_float_eq(number_at(world, "a.y"), 100 * sqrt(0.5), 0.01);
    cr_expect_eq(number_at(world, "a.rotation"), 0);
    world_destroy(world);
}

Test(paint, a_tweens_path_must_be_a_path) {
    expect_error(refusal(RIDE("'d': ''", "'path': 'a'"), 0), "/objects/0/tweens/0/path",
                 "type \"path\"");
    expect_error(refusal(RIDE("'d': ''", "'rotateToPath': true"), 0), "/objects/0/tweens/0/path",
                 "path");
}

Test(paint, a_fitted_image_keeps_its_box_when_its_texture_changes) {
    World *world =
        world_of("{'assets': {'one': 'art/tileset.png', 'two': 'art/character.png'}, 'objects': ["
                 "{'id': 'a', 'type': 'image', 'texture': 'one', 'fit': 'cover', 'displayWidth': "
                 "90, 'displayHeight': 70}]}");
    run_commands(world, "[{'do': 'set', 'target': 'a', 'props': {'texture': 'two'}}]");
    EXPECT_AT(world, 1, "a.displayWidth", "90", "a.displayHeight", "70");
    run_commands(world, "[{'do': 'set', 'target': 'a', 'props': {'fit': 'fill'}}]");
    EXPECT_AT(world, 2, "a.displayWidth", "90", "a.displayHeight", "70");
    world_destroy(world);
}

Test(paint, a_plugin_may_have_the_name_of_a_later_type) {
    Error err;
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    FlipbookTexture path = NOISE_TEXTURE, circle = NOISE_TEXTURE;
    path.name = "path";
    circle.name = "circle";
    cr_expect(engine_add_texture(engine, &path, 1, &err));
    cr_expect_eq(engine_find_type(engine, "path")->generator, &path);
    cr_expect(!engine_add_texture(engine, &path, 1, &err) &&
              !engine_add_texture(engine, &circle, 1, &err));
    engine_destroy(engine);
}
