#include "api/problem/problem.h"
#include "core/sim/world/scene.h"
#include "tests/support/letters.h"

#include <criterion/criterion.h>

// A view of 4 x 3 with one sprite, of the asset `a`.
#define SHOW(asset, sprite)                                                                     \
    ((Sample){NULL, "{'width': 4, 'height': 3, 'background': 'transparent', 'pixelArt': true, " \
                    "'assets': {'a': " asset                                                    \
                    "}, 'objects': [{'type': 'sprite', 'texture': 'a', " sprite "}]}"})
#define SHOW_FRAME(asset, frame) SHOW(asset, "'origin': 0, 'frame': " frame)
#define AT(x, y, w, h) "'frame': {'x': " #x ", 'y': " #y ", 'w': " #w ", 'h': " #h "}"
#define ATLAS(frames, meta) \
    ((Sample){"art/atlas", "{'frames': " frames ", 'meta': {'image': 'a.png'" meta "}}"})
#define PAGE ((Sample){"art/a.png", "abc/def"})

static const Sheet *first_sheet(const World *world) {
    return world->document->assets->list.items[0].sheet;
}

Test(assets, a_sheet_counts_by_rows_past_its_margin_and_spacing) {
    expect_letters(SAMPLES(SHOW_FRAME("{'type': 'spritesheet', 'src': 's.png', 'frameWidth': 2, "
                                      "'frameHeight': 1, 'margin': 1, 'spacing': 1}",
                                      "3"),
                           {"s.png", "xxxxxx/xabxcd/xxxxxx/xefxgh"}),
                   "gh../..../....");
}

Test(assets, a_mistake_in_an_asset_points_at_it) {
    const struct {
        Sample document;
        ErrorCode code;
        const char *pointer, *mention;
    } cases[] = {
        {SHOW_FRAME("7", "0"), ERROR_VALUE, "/assets/a", "a path"},
        {SHOW_FRAME("{'src': 'art/a.png'}", "0"), ERROR_KEY, "/assets/a", "\"type\""},
        {SHOW_FRAME("{'type': 'video'}", "0"), ERROR_VALUE, "/assets/a/type", "spritesheet"},
        {SHOW_FRAME("{'type': 'image', 'scr': ''}", "0"), ERROR_KEY, "/assets/a/scr", "src"},
        {SHOW_FRAME("{'type': 'image', 'src': 1}", "0"), ERROR_VALUE, "/assets/a/src", "a path"},
        {SHOW_FRAME("{'type': 'spritesheet', 'src': 'art/a.png'}", "0"), ERROR_KEY, "/assets/a",
         "frameWidth"},
        {SHOW_FRAME("{'type': 'spritesheet', 'src': 'art/a.png', 'frameWidth': 3}", "0"),
         ERROR_FILE, "/assets/a", "art/a.png: no frame of 3 x 3 fits"},
        {SHOW_FRAME("{'type': 'font', 'src': 'art/a.png'}", "0"), ERROR_FILE, "/assets/a", "a.png"},
        {SHOW_FRAME("{'type': 'image', 'src': 'lost.png'}", "0"), ERROR_FILE, "/assets/a/src",
         "lost"},
        {SHOW_FRAME("'data:,{}'", "0"), ERROR_FILE, "/assets/a", "no image, font, atlas"},
        {SHOW_FRAME("'art/a.png', 'a': 'art/a.png'", "0"), ERROR_KEY, "/assets/a", "repeated"},
        {{NULL, "{'assets': []}"}, ERROR_VALUE, "/assets", "names"},
        {{NULL, "{'files': {'a': 'b'}}"}, ERROR_VALUE, "/files/a", "data: URI"},
        {{NULL, "{'files': {'a': 'data:,', './a': 'data:,'}}"},
         ERROR_KEY,
         "/files/.~1a",
         "repeated"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err =
            expect_refused(SAMPLES(cases[i].document, PAGE), cases[i].code, cases[i].mention);
        cr_expect_str_eq(err.pointer, cases[i].pointer);
    }
}

Test(assets, an_image_that_two_assets_name_is_decoded_once) {
    World *world = samples_world(SAMPLES(SHOW_FRAME("'art/a.png', 'b': './art/a.png'", "0"), PAGE));
    cr_expect_eq(first_sheet(world)->image, world->document->assets->list.items[1].sheet->image);
    world_destroy(world);
}

Test(assets, images_are_held_against_the_limit_together_before_any_is_inflated) {
    // Both have the header of 1000 x 1000 pixels, and end there.
#define HEADER "'data:;base64,iVBORw0KGgoAAAANSUhEUgAAA+gAAAPoAQAAAABl2OlJAAAAAUlEQVQ='"
    Limits limits = LIMITS_DEFAULT;
    limits.decoded_bytes = 7000000;
    Error err;
    cr_expect_null(samples_try(SAMPLES(SHOW_FRAME(HEADER ", 'b': " HEADER, "0")), &limits, &err));
    cr_expect(strstr(problem_detail(&err).text, "--max-decoded-bytes"), "%s", err.message);
    err = expect_refused(SAMPLES(SHOW_FRAME(HEADER, "0")), ERROR_FILE, "cut off");
    cr_expect_str_eq(err.pointer, "/assets/a");
}

Test(atlas, the_hash_array_and_multi_atlas_forms_agree) {
    const Sample forms[] = {
        ATLAS("{'one': {" AT(0, 0, 1, 1) "}, 'два': {" AT(1, 0, 2, 2) "}}", ", 'app': 'any'"),
        ATLAS("[{'filename': 7, " AT(
                  0, 0, 1, 1) "}, {'filename': 'два', 'frame': "
                              "{'x': '1', 'y': '0', 'w': '2.0', 'h': ' 2'}, 'rotated': 'false'}]",
              ""),
        {"art/atlas",
         "{'textures': [{'image': 'z.png', 'frames': [{'filename': 'one', " AT(
             0, 0, 1, 1) "}]}, {'image': 'a.png', 'frames': [{'filename': 'два', " AT(1, 0, 2,
                                                                                      2) "}]}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        expect_letters(
            SAMPLES(SHOW_FRAME("'art/atlas'", "'два'"), forms[i], PAGE, {"art/z.png", "z"}),
            "bc../ef../....");
    }
}

Test(atlas, a_rotated_and_trimmed_frame_stands_upright_in_its_source_size) {
    const Sample atlas =
        ATLAS("{'f': {" AT(0, 0, 2, 3) ", 'rotated': true, 'spriteSourceSize': "
                                       "{'x': 1, 'y': 0}, 'sourceSize': {'w': 3, 'h': 3}}}",
              "");
    expect_letters(SAMPLES(SHOW_FRAME("'art/atlas'", "'f'"), atlas, PAGE), ".cf./.be./.ad.");
    expect_letters(SAMPLES(SHOW("'art/atlas'", "'origin': 0, 'flipX': true"), atlas, PAGE),
                   "fc../eb../da..");
}

Test(atlas, a_pivot_is_the_default_origin) {
    expect_letters(SAMPLES(SHOW("'art/atlas'", "'x': 4, 'y': 3"),
                           ATLAS("[{" AT(0, 0, 2, 2) ", 'pivot': {'x': 1, 'y': 1}}]", ""), PAGE),
                   "..../..ab/..de");
}

Test(atlas, the_assets_image_replaces_the_one_that_it_names) {
    expect_letters(
        SAMPLES(SHOW_FRAME("{'type': 'atlas', 'src': 'art/atlas', 'image': 'b.png'}", "0"),
                ATLAS("[{" AT(0, 0, 2, 1) "}]", ""), {"b.png", "yz"}),
        "yz../..../....");
}

#define NAMELESS_FRAMES \
    "[{" AT(0, 0, 1, 1) ", 'duration': 50}, {" AT(1, 0, 1, 1) ", 'duration': 70}]"

Test(atlas, aseprite_tags_count_frames_in_file_order_even_without_names) {
    World *world = samples_world(
        SAMPLES(SHOW_FRAME("'art/atlas'", "0"), PAGE,
                ATLAS(NAMELESS_FRAMES,
                      ", 'frameTags': [{'name': 'a', 'from': 1, 'to': 1}, {'name': 'b', "
                      "'from': 0, 'to': 1, 'direction': 'pingpong_reverse', 'repeat': '3'}]")));
    const Sheet *sheet = first_sheet(world);
    cr_assert_eq(sheet->tag_count, 2);
    cr_expect_eq(sheet->frames[sheet->tags[0].frames[0]].duration, 70);
    cr_expect(!sheet->tags[0].reverse && !sheet->tags[0].pingpong && sheet->tags[0].plays == 0);
    cr_expect(sheet->tags[1].reverse && sheet->tags[1].pingpong && sheet->tags[1].plays == 3);
    world_destroy(world);
}

Test(atlas, a_mistake_names_the_file_the_place_and_the_cause) {
    const struct {
        Sample atlas;
        const char *message;
    } cases[] = {
        {ATLAS("{'gem': {" AT(2, 0, 2, 1) "}}", ""),
         "art/atlas: frame \"gem\": /frames/gem/frame: 2 x 1 pixels at (2, 0) lie outside"},
        {ATLAS("[{'frame': {'x': '1,5'}}]", ""), "/frames/0/frame/x: expected a whole number"},
        {ATLAS("[{" AT(0, 0, 1, 1) ", 'rotated': 'yes'}]", ""), "rotated: expected true or false"},
        {ATLAS("[]", ""), "art/atlas: the atlas has no frames"},
        {ATLAS(NAMELESS_FRAMES, ", 'frameTags': [{'name': 'run', 'from': 0}]"),
         "tag \"run\": /meta/frameTags/0/to: expected a whole number"},
        {{"art/atlas", "{'frames': " NAMELESS_FRAMES "}"}, "names no image"},
        {{"art/atlas", "{'frames': [], 'meta': {'image': '../b.png'}}"}, "b.png: no such file"},
        {{"art/atlas", "{\n'frames': ["}, "art/atlas: line 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refused(SAMPLES(SHOW("'art/atlas'", "'play': 'run'"), cases[i].atlas, PAGE),
                       ERROR_FILE, cases[i].message);
    }
}
