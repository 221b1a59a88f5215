// What the walk and the basic types put on the screen, as pictures made of letters.
#include "core/sim/view/view.h"
#include "tests/support/canvas.h"
#include "tests/support/expect.h"

// The texture "rgb" has one row of three pixels: red, green and blue.
#define SCENE(more)                                                                          \
    "{'width': 6, 'height': 2, 'pixelArt': true, 'assets': {'rgb': {'type': 'spritesheet', " \
    "'frameWidth': 3, 'frameHeight': 1,"                                                     \
    " 'src': 'data:image/png;base64,"                                                        \
    "iVBORw0KGgoAAAANSUhEUgAAAAMAAAABCAIAAACUgoPjAAAAEklEQVQI12P4"                           \
    "z8DA8J+BgeE/AA77Av5ybUm3AAAAAElFTkSuQmCC'}},"                                           \
    " 'prefabs': {'strip': {'type': 'sprite', 'texture': 'rgb', 'origin': 0},"               \
    " 'dot': {'type': 'rectangle', 'origin': 0, 'width': 1, 'height': 1}}, " more "}"

// Black is a dot, and any colour but the pure ones a question mark. Rows end at a slash.
static void expect_view(const char *json, ViewDesc view, const char *expected) {
    World *world = world_of(json);
    DrawList *list = draw_list_create();
    Error err;
    cr_assert(world_draw(world, &view, list, &err), "%s", err.message);
    Image *image = canvas_draw(list, 64);
    Buffer letters = {0};
    for (int i = 0; i < image->width * image->height; i++) {
        Pixel pixel = image->pixels[i];
        unsigned index = (pixel & 1) | (pixel >> 7 & 2) | (pixel >> 14 & 4);
        bool is_pure =
            pixel == color_rgba(index & 1 ? 255 : 0, index & 2 ? 255 : 0, index & 4 ? 255 : 0, 255);
        buffer_add_string(&letters, i && i % image->width == 0 ? "/" : "");
        buffer_add_char(&letters, is_pure ? ".rgybmcw"[index] : '?');
    }
    cr_expect_str_eq(buffer_string(&letters), expected, "%s, not %s: %s", letters.bytes, expected,
                     strstr(json, "'objects'"));
    buffer_free(&letters);
    image_release(image);
    draw_list_destroy(list);
    world_destroy(world);
}

#define EXPECT_PICTURE(objects, expected) \
    expect_view(SCENE("'objects': [" objects "]"), (ViewDesc){0}, expected)

Test(drawing, a_flip_stays_in_the_box_and_a_negative_scale_mirrors_about_the_origin) {
    EXPECT_PICTURE("{'prefab': 'strip', 'x': 3, 'flipX': true}, {'prefab': 'strip', 'x': 3, 'y': "
                   "1, 'scaleX': -1}",
                   "...bgr/bgr...");
}

Test(drawing, a_line_without_a_stroke_colour_has_its_fill_colour) {
    EXPECT_PICTURE("{'type': 'line', 'points': [[0, 0.5], [3, 0.5]]},"
                   "{'type': 'line', 'points': [[0, 1.5], [2, 1.5]], 'fillColor': 'red'}",
                   "www.../rr....");
}

Test(drawing, pixel_art_goes_to_the_nearest_pixel_and_halves_go_up) {
    EXPECT_PICTURE("{'prefab': 'strip', 'x': 0.5}, {'prefab': 'dot', 'x': 1.49, 'y': 0.5}",
                   ".rgb../.w....");
}

Test(drawing, depth_comes_before_creation_but_not_among_children) {
    EXPECT_PICTURE(
        "{'prefab': 'dot', 'depth': 1}, {'prefab': 'strip'}, {'type': 'container', 'y': 1,"
        " 'children': [{'prefab': 'dot', 'depth': 1}, {'prefab': 'strip'}]}",
        "wgb.../rgb...");
}

Test(drawing, a_container_hands_down_its_transform_tint_and_visibility) {
    EXPECT_PICTURE("{'type': 'container', 'x': 6, 'angle': 90, 'tint': 'yellow', 'children': "
                   "[{'prefab': 'strip', 'y': 1}, {'prefab': 'dot'}]},"
                   "{'type': 'container', 'visible': false, 'children': [{'prefab': 'dot'}]}",
                   "....ry/....g.");
}

Test(drawing, a_tile_sprite_wraps_its_frame) {
    EXPECT_PICTURE("{'prefab': 'strip', 'type': 'tileSprite', 'width': 5, 'tilePositionX': 301}",
                   "gbrgb./......");
}

Test(drawing, a_stroke_lies_over_the_fill_and_a_line_has_only_that) {
    EXPECT_PICTURE("{'type': 'polygon', 'points': [[0, -9], [3, -9], [3, 9], [0, 9]], "
                   "'strokeColor': 'red', 'lineWidth': 2},"
                   "{'type': 'line', 'x': 4, 'points': [[0, 0], [2, 0], [2, 9]], 'strokeColor': "
                   "'transparent'}",
                   "rwrr../rwrr..");
    EXPECT_PICTURE(
        "{'type': 'ellipse', 'x': 3, 'y': 1, 'width': 99, 'height': 99, 'fillColor': 'blue'},"
        "{'type': 'circle', 'radius': 0.5, 'origin': 0}",
        "?bbbbb/bbbbbb");
}

Test(drawing, a_sprite_shows_a_generated_texture_even_a_hidden_one) {
    EXPECT_PICTURE("{'prefab': 'strip', 'texture': 'set', 'x': 1}, {'id': 'set', 'type': "
                   "'fractal', 'visible': false,"
                   " 'width': 2, 'height': 1, 'palette': ['lime'], 'insideColor': 'lime'}",
                   ".gg.../......");
}

Test(drawing, a_viewer_may_move_the_camera_and_hide_things) {
    const char *json = SCENE("'objects': [{'id': 'a', 'prefab': 'strip', 'x': 20}, {'group': "
                             "'hud', 'prefab': 'dot', 'scrollFactor': 0}],"
                             " 'camera': {'scrollX': 19}");
    expect_view(json, (ViewDesc){0}, "wrgb../......");
    expect_view(json, (ViewDesc){.follow = "a"}, "w...../...rgb");
    expect_view(
        json, (ViewDesc){.has_scroll_x = true, .scroll_x = 18, .hide = (const char *[]){"hud"}, 1},
        "..rgb./......");
}

Test(drawing, a_crowd_shows_unless_what_is_before_it_is_opaque_and_fills_the_view) {
    const char *const CURTAINS[][2] = {
        {"'width': 6", "bbbbbw/bbbbbb"},
        {"'width': 6, 'x': 1", "rbbbbw/.bbbbb"},
        {"'width': 6, 'blendMode': 'add'", "mcbbbw/bbbbbb"},
        {"'width': 6, 'visible': false", "rgb..w/......"},
    };
    for (size_t i = 0; i < COUNT_OF(CURTAINS); i++) {
        Buffer crowd = {0}, json = {0};
        for (int k = 0; k < 300; k++) {
            buffer_add_string(&crowd, "{'prefab': 'strip'},");
        }
        buffer_printf(&json,
                      SCENE("'objects': [%s {'prefab': 'dot', 'fillColor': 'blue', 'height': 2, "
                            "%s}, {'prefab': 'dot', 'x': 5}]"),
                      buffer_string(&crowd), CURTAINS[i][0]);
        expect_view(buffer_string(&json), (ViewDesc){0}, CURTAINS[i][1]);
        buffer_free(&crowd);
        buffer_free(&json);
    }
}

Test(animation, a_yoyo_does_not_double_its_ends_and_a_delay_keeps_the_frame) {
    World *world =
        world_of("{'tickRate': 10, 'assets': {'fox': {'type': 'spritesheet', 'src': "
                 "'art/character.png', 'frameWidth': 32, 'frameHeight': 32}},"
                 " 'animations': {'wave': {'texture': 'fox', 'frames': {'start': 3, 'end': 1}, "
                 "'frameRate': 10, 'yoyo': true,"
                 "  'repeat': 1, 'delay': 100, 'repeatDelay': 100}}, 'objects': [{'id': 'a', "
                 "'type': 'sprite', 'texture': 'fox', 'frame': 9, 'play': 'wave'}]}");
    const char *const FRAMES[] = {"9", "3", "2", "1", "2", "3", "3", "2", "1", "2", "3", "3", "3"};
    for (int tick = 0; tick < 13; tick++) {
        EXPECT_AT(world, tick, "a.frame", FRAMES[tick], "a.animation", "'wave'",
                  "/events.0.animation", tick == 11 ? "'wave'" : "absent");
    }
    run_commands(world, "[{'do': 'play', 'target': 'a'}, {'do': 'set', 'target': 'a', 'props': "
                        "{'frame': '+=99'}}]");
    EXPECT_AT(world, 14, "a.frame", "24", "a.animation", "null");
    world_destroy(world);
}

Test(drawing, a_gradient_lies_over_the_box_and_flips_with_it) {
    EXPECT_PICTURE("{'prefab': 'dot', 'x': 1, 'width': 4, 'fillColor': 'linear-gradient(90deg, red "
                   "25%, blue 0)'},"
                   "{'type': 'line', 'points': [[2, 1.5], [6, 1.5]], 'flipX': true,"
                   " 'strokeColor': 'linear-gradient(90deg, red 25%, lime 0)'}",
                   ".rbbb./..gggr");
}

Test(drawing, a_gradient_background_stays_with_the_view_unless_the_request_replaces_it) {
    const char *json = SCENE("'background': 'linear-gradient(to left, red 2px, blue 0)',"
                             "'camera': {'scrollX': 1}, 'objects': [{'prefab': 'dot', 'x': 1}]");
    expect_view(json, (ViewDesc){0}, "wbbbrr/bbbbrr");
    expect_view(json, (ViewDesc){.background = {BACKGROUND_COLOR, COLOR_BLACK}}, "w...../......");
}

Test(drawing, a_crop_moves_nothing_and_is_of_the_frame_before_it_is_flipped) {
    EXPECT_PICTURE("{'prefab': 'strip', 'scaleX': 2, 'crop': {'x': 1}},"
                   "{'prefab': 'strip', 'y': 1, 'flipX': true, 'crop': {'width': 1}}",
                   "..ggbb/..r...");
}

Test(drawing, cover_cuts_the_frame_and_contain_centres_it) {
    EXPECT_PICTURE("{'prefab': 'strip', 'fit': 'cover', 'displayWidth': 1},"
                   "{'prefab': 'strip', 'y': 1, 'displayWidth': 5, 'fit': 'contain'}",
                   "g...../.rgb..");
}

Test(drawing, a_nineslice_stretches_only_its_middle) {
    EXPECT_PICTURE("{'type': 'nineslice', 'texture': 'rgb', 'origin': 0, 'width': 6, 'leftWidth': "
                   "1, 'rightWidth': 1},"
                   "{'type': 'nineslice', 'texture': 'rgb', 'origin': 0, 'y': 1, 'width': 5, "
                   "'leftWidth': 2, 'rightWidth': 1}",
                   "rggggb/rgggb.");
}

Test(drawing, an_arc_goes_clockwise_from_the_right_and_one_of_no_angle_is_nothing) {
    EXPECT_PICTURE(
        "{'type': 'arc', 'x': 3, 'y': 1, 'radius': 9, 'pie': true, 'endAngle': 90},"
        "{'type': 'arc', 'x': 3, 'y': 1, 'radius': 9, 'pie': true, 'startAngle': 180, 'endAngle': "
        "-90, 'fillColor': 'red'},"
        "{'type': 'arc', 'radius': 1, 'endAngle': 0, 'strokeColor': 'blue', 'lineCap': 'round'}",
        "rrr.../...www");
}
