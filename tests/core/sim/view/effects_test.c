// Masks, shadows, blur, flattening and `ignoreCamera`, as documents use them.
#include "core/objects/registry.h"
#include "tests/support/expect.h"
#include "tests/support/probes.h"

#include <stdio.h>

#define VIEW(objects) \
    "{'width': 100, 'height': 80, 'background': '#0000', 'objects': [" objects "]}"
#define BOX(x, width, more)                                                     \
    "{'type': 'rectangle', 'origin': 0, 'x': " #x ", 'y': 20, 'width': " #width \
    ", 'height': 40" more "}"

static Image *picture(const char *json) {
    World *world = world_of(json);
    Image *image = picture_of(world, &(ViewDesc){0});
    world_destroy(world);
    return image;
}

// A document's pixels in row 40: pairs of a column and a Pixel.
#define EXPECT_ROW(json, ...)                                                    \
    do {                                                                         \
        const uint32_t pairs[] = {__VA_ARGS__};                                  \
        Image *image = picture(json);                                            \
        for (size_t i = 0; i < COUNT_OF(pairs); i += 2) {                        \
            Pixel got = canvas_at(image, (int)pairs[i], 40);                     \
            cr_expect_eq(got, pairs[i + 1], "column %u is %08X", pairs[i], got); \
        }                                                                        \
        image_release(image);                                                    \
    } while (0)

Test(effects, a_flattened_container_fades_as_one) {
    EXPECT_ROW(VIEW("{'type': 'container', 'alpha': 0.5, 'flatten': true, 'children': [" BOX(
                   10, 40, "") "," BOX(30, 40, "") "]}"),
               20, 0x80808080, 40, 0x80808080, 80, 0);
}

Test(effects, children_of_a_flattened_container_blend_only_with_each_other) {
    EXPECT_ROW(
        VIEW(BOX(0, 100,
                 ", 'fillColor': 'red'") ", {'type': 'container', 'flatten': true, 'children': "
                                         "[" BOX(10, 40,
                                                 ", 'fillColor': 'lime', 'blendMode': 'add'") "]}"),
        20, 0xFF00FF00);
}

Test(effects, a_mask_multiplies_by_its_alpha_or_by_the_rest) {
#define MASK BOX(30, 20, ", 'id': 'm', 'visible': false, 'alpha': 0.25") ","
    EXPECT_ROW(VIEW(MASK BOX(10, 80, ", 'mask': 'm'")), 29, 0, 30, 0x40404040, 50, 0);
    EXPECT_ROW(VIEW(MASK BOX(10, 80, ", 'mask': 'm', 'invertMask': true")), 29, COLOR_WHITE, 30,
               0xBFBFBFBF, 95, 0);
    EXPECT_ROW(VIEW(MASK BOX(60, 20, ", 'mask': 'm'")), 70, 0);
    EXPECT_ROW(VIEW(MASK BOX(60, 20, ", 'mask': 'm', 'invertMask': true")), 70, COLOR_WHITE);
}

Test(effects, a_mask_moves_with_its_container_but_does_not_fade_with_it) {
    EXPECT_ROW(VIEW("{'type': 'container', 'x': 20, 'alpha': 0.5, 'children': [" BOX(
                   10, 20, ", 'id': 'm', 'visible': false") "," BOX(0, 80, ", 'mask': 'm'") "]}"),
               29, 0, 30, 0x80808080, 50, 0);
}

Test(effects, masks_that_name_each_other_show_what_they_share) {
    EXPECT_ROW(VIEW(BOX(10, 40, ", 'id': 'a', 'mask': 'b'") "," BOX(
                   30, 40, ", 'id': 'b', 'mask': 'a'") "," BOX(80, 10, ", 'id': 'c', 'mask': 'c'")),
               20, 0, 40, COLOR_WHITE, 60, 0, 85, COLOR_WHITE);
}

Test(effects, a_shadow_is_cast_by_what_the_mask_leaves_and_from_outside_the_view) {
    EXPECT_ROW(
        VIEW(BOX(30, 20, ", 'id': 'm', 'visible': false") "," BOX(
            0, 90, ", 'mask': 'm', 'tint': 'lime', 'shadow': {'offsetX': 5, 'color': 'red'}")),
        29, 0, 49, 0xFF00FF00, 54, 0xFF0000FF, 55, 0);
    EXPECT_ROW(VIEW(BOX(-5000, 20, ", 'shadow': {'offsetX': 5010}")), 9, 0, 10, COLOR_BLACK, 30, 0);
}

Test(effects, a_blurred_edge_follows_the_gaussian_at_every_radius) {
    static const double SIGMAS[] = {0.8, 2, 7.3, 24, 25, 90, 3000, 100000};
    for (size_t i = 0; i < COUNT_OF(SIGMAS); i++) {
        char json[512];
        snprintf(json, sizeof json,
                 VIEW("{'type': 'rectangle', 'originX': 0, 'x': 50, 'width': 1e7, 'height': 1e7, "
                      "'blur': %g}"),
                 SIGMAS[i]);
        Image *image = picture(json);
        for (int x = 0; x < 100; x++) {
            // Summing whole pixels of a Gaussian is like integrating one with 1/12 less variance.
            double want = 255 * erfc((49.5 - x) / sqrt(2 * (SIGMAS[i] * SIGMAS[i] - 1 / 12.0))) / 2;
            cr_assert_float_eq(canvas_at(image, x, 0) >> 24, want, 6, "%g, column %d", SIGMAS[i],
                               x);
        }
        image_release(image);
    }
}

Test(effects, text_outside_the_view_casts_its_shadow_into_it) {
    Image *near =
        picture(VIEW("{'type': 'text', 'text': 'Hi', 'x': 10, 'y': 10, 'color': 'black'}"));
    Image *far = picture(
        VIEW("{'type': 'text', 'text': 'Hi', 'x': 910, 'y': 10, 'shadow': {'offsetX': -900}}"));
    Image *empty = picture(VIEW(""));
    cr_expect(far->key == near->key && far->key != empty->key);
    image_release(near);
    image_release(far);
    image_release(empty);
}

Test(effects, an_object_that_ignores_the_camera_is_drawn_and_picked_in_the_view) {
    const char *json = "{'width': 100, 'height': 80, 'background': '#0000', 'camera': {'scrollX': "
                       "70, 'zoom': 3, 'rotation': 1}, 'timeline': [{'at': 0, 'do': 'shake'}], "
                       "'objects': [{'type': 'container', 'ignoreCamera': true, 'children': [" BOX(
                           10, 20, ", 'id': 'a', 'interactive': true") "]}]}";
    EXPECT_ROW(json, 9, 0, 10, COLOR_WHITE, 29, COLOR_WHITE, 30, 0);
    World *world = world_of(json);
    uint32_t found;
    Error err;
    cr_assert(world_pick(world, (Point){11, 21}, NULL, &found, &err));
    cr_expect_eq(found, self_handle(object_named(world, "a")).object);
    world_destroy(world);
}

Test(effects, any_object_can_be_tweened_into_one_and_keeps_it_when_others_are_destroyed) {
    World *world = world_of(VIEW(BOX(0, 9, ", 'id': 'a', 'blur': 1") "," BOX(
        0, 9, ", 'id': 'b', 'tweens': [{'props': {'shadow.blur': 60}, 'duration': 1000}]")));
    run_commands(world, "[{'do': 'destroy', 'target': 'a'}]");
    step_to(world, 30);
    cr_expect_eq(value_of(world, "b.shadow.blur"), 30);
    cr_expect_eq(value_of(world, "b.blur"), 0);
    world_destroy(world);
}

Test(effects, defaults_take_no_row_and_leave_the_hash_alone) {
    World *plain = world_of(VIEW(BOX(0, 9, "")));
    World *told =
        world_of(VIEW(BOX(0, 9, ", 'blur': 0, 'flatten': false, 'shadow': {'color': 'black'}")));
    cr_expect_eq(world_scene(told)->effects.count, 0);
    cr_expect_eq(world_hash(plain), world_hash(told));
    world_destroy(plain);
    world_destroy(told);
}

// Takes the document's text. The message is empty if its first frame can be drawn.
static Error drawing_error(Buffer *json) {
    World *world = world_of(buffer_string(json));
    DrawList *list = draw_list_create();
    Error err = {0};
    cr_expect_eq(world_draw(world, &(ViewDesc){0}, list, &err), err.message[0] == 0);
    draw_list_destroy(list);
    world_destroy(world);
    buffer_free(json);
    return err;
}

static Error nested_error(int depth, const char *effect) {
    Buffer json = {0};
    buffer_add_string(&json, "{'width': 100, 'height': 80, 'objects': [");
    for (int i = 0; i < depth; i++) {
        buffer_printf(&json, "{'type': 'container', %s, 'children': [", effect);
    }
    buffer_add_string(&json, BOX(0, 50, ""));
    for (int i = 0; i <= depth; i++) {
        buffer_add_string(&json, "]}");
    }
    return drawing_error(&json);
}

Test(effects, nesting_that_multiplies_the_work_is_refused) {
    test_limits()->objects = 2000;
    test_limits()->image_pixels = 2000000;
    cr_expect_str_eq(nested_error(29, "'flatten': true").message, "");
    cr_expect_str_eq(nested_error(8, "'shadow': {'offsetX': 1}").message, "");
    cr_expect_not_null(
        strstr(nested_error(29, "'shadow': {'offsetX': 1}").message, "masks and shadows"));
    cr_expect_not_null(strstr(nested_error(29, "'blur': 20").message, "pixels together"));

    Buffer json = {0};
    buffer_add_string(&json, "{'objects': [");
    for (int i = 0; i < 100; i++) {
        buffer_printf(&json, "%s" BOX(0, 9, ", 'id': 'm%d', 'mask': 'm%d'"), i ? "," : "", i,
                      (i + 1) % 100);
    }
    buffer_add_string(&json, "]}");
    cr_expect_not_null(strstr(drawing_error(&json).message, "nest too deeply"));
}

static void fill_white(const FlipbookParams *params, const FlipbookArea *area, uint32_t *out) {
    (void)params;
    for (int y = 0; y < area->height; y++) {
        memset(out + y * area->stride, 0xFF, area->width * sizeof *out);
    }
}

Test(effects, a_plugins_own_names_win) {
    static const FlipbookProperty PROPERTIES[] = {{.name = "blur", .kind = FLIPBOOK_NUMBER},
                                                  {.name = "shadow", .kind = FLIPBOOK_NUMBER},
                                                  {0}};
    static const FlipbookTexture FOG = {
        .abi = FLIPBOOK_ABI, .name = "fog", .properties = PROPERTIES, .fill = fill_white};
    Error err;
    cr_assert(engine_add_texture((Engine *)test_engine(), &FOG, 1, &err), "%s", err.message);
    World *world =
        world_of(VIEW("{'type': 'fog', 'id': 'fog', 'group': 'all', 'blur': -2, 'shadow': 1}," BOX(
            0, 9, ", 'id': 'box', 'group': 'all'")));
    run_commands(world, "[{'do': 'set', 'target': 'all', 'props': {'blur': 4}}, {'do': 'set', "
                        "'target': 'box', 'props': {'shadow': {'blur': 3}}}]");
    cr_expect(value_of(world, "fog.blur") == 4 && value_of(world, "box.blur") == 4);
    cr_expect_eq(value_of(world, "box.shadow.blur"), 3);
    cr_expect_eq(object_named(world, "fog").object->effects, NO_INDEX);
    world_destroy(world);
}
