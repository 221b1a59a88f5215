#include "core/base/memory.h"
#include "core/sim/view/view.h"
#include "tests/support/canvas.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>

#define FONTS                                                                     \
    "'assets': {'cjk': '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc'," \
    "           'balloon': 'art/balloon.png'}"

static size_t missing_in(World *world) {
    Error err;
    size_t count;
    DrawList *list = draw_list_create();
    cr_assert(world_draw(world, &(ViewDesc){0}, list, &err), "%s", err.message);
    draw_list_missing(list, &count);
    draw_list_destroy(list);
    return count;
}

Test(text, its_size_follows_its_text_and_font_size) {
    World *world = world_of("{'objects': [{'id': 't', 'type': 'text', 'text': 'Hi', 'body': {}}]}");
    double width = number_at(world, "t.body.width"), height = number_at(world, "t.body.height");
    run_commands(world, "[{'do': 'set', 'target': 't', 'props': {'text': 'Hi\\nHi'}}]");
    cr_expect_eq(number_at(world, "t.body.height"), 2 * height);
    run_commands(world, "[{'do': 'set', 'target': 't', 'props': {'fontSize': '*=10'}}]");
    cr_expect_float_eq(number_at(world, "t.body.width"), 10 * width, 10);
    world_destroy(world);
}

Test(text, it_is_drawn_from_its_top_left_in_its_colour) {
    World *world = world_of("{'width': 64, 'height': 64, 'objects': [{'type': 'text', 'x': 20,"
                            " 'y': 20, 'text': '█', 'fontSize': 20, 'color': 'red'}]}");
    Error err;
    DrawList *list = draw_list_create();
    cr_assert(world_draw(world, &(ViewDesc){0}, list, &err));
    Image *image = canvas_draw(list, 64);
    cr_expect_eq(canvas_at(image, 22, 22), color_rgba(255, 0, 0, 255));
    cr_expect_eq(canvas_at(image, 18, 22), COLOR_BLACK);
    cr_expect_eq(canvas_at(image, 22, 18), COLOR_BLACK);
    image_release(image);
    draw_list_destroy(list);
    world_destroy(world);
}

Test(text, a_font_asset_serves_only_the_texts_that_name_it) {
    World *world =
        world_of("{" FONTS ", 'objects': [{'id': 't', 'type': 'text', 'text': '漢 א'}]}");
    cr_expect_eq(missing_in(world), 1);
    run_commands(world, "[{'do': 'set', 'target': 't', 'props': {'fontFamily': ['cjk']}}]");
    cr_expect_eq(missing_in(world), 0);
    run_commands(world, "[{'do': 'set', 'target': 't', 'props': {'fontFamily': null}}]");
    cr_expect_eq(missing_in(world), 1);
    world_destroy(world);
}

Test(text, a_family_that_is_no_font_asset_is_refused_at_its_place) {
    const char *cases[][3] = {
        {"{'objects': [{'type': 'text', 'fontFamily': 'Arial'}]}", "", "built-in sans"},
        {"{'objects': [{'type': 'text', 'fontFamily': []}]}", "", "1 to 16"},
        {"{'objects': [{'type': 'text', 'fontFamily': [7]}]}", "/0", "font asset"},
        {"{" FONTS ", 'objects': [{'type': 'text', 'fontFamily': ['cjk', 'cjk2']}]}", "/1",
         "\"cjk\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = refusal(cases[i][0], 0);
        cr_expect_str_eq(error.pointer + strlen("/objects/0/fontFamily"), cases[i][1]);
        cr_expect(strstr(error.message, cases[i][2]), "%s", error.message);
    }
}

Test(text, a_frame_fails_if_memory_runs_out_in_measuring_it) {
    World *world = world_of("{'objects': [{'id': 't', 'type': 'text', 'text': 'x', 'origin': 1,"
                            " 'x': 99, 'y': 99, 'rates': {'fontSize': 1}}]}");
    bool was_spared = false;
    for (long count = 0; !was_spared; count++) {
        Error err = {0};
        DrawList *list = draw_list_create();
        step_to(world, count + 1); // A size that is not yet cached.
        mem_fail_after(count);
        bool ok = world_draw(world, &(ViewDesc){0}, list, &err);
        was_spared = mem_fail_after(-1);
        cr_assert(was_spared ? ok : !ok && err.code == ERROR_MEMORY, "%ld", count);
        draw_list_destroy(list);
    }
    world_destroy(world);
}
