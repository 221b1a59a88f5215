// Starling's XML, and the animations that atlases name.
#include "tests/support/letters.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define SHOW(src, sprite)                                                                       \
    ((Sample){NULL, "{'width': 4, 'height': 3, 'background': 'transparent', 'pixelArt': true, " \
                    "'assets': {'a': '" src "'}, 'objects': [{'id': 's', 'type': 'sprite', "    \
                    "'texture': 'a', 'origin': 0, " sprite "}]}"})
#define XML(attributes, frame) \
    ((Sample){"art/ui.xml",    \
              "<TextureAtlas " attributes "><SubTexture name='f' " frame "/></TextureAtlas>"})
#define RIGHT_PART "x='1' y='0' width='2' height='1'"

Test(xml_atlas, a_rotated_frame_has_its_stored_size_and_a_trimmed_one_a_negative_offset) {
    expect_letters(
        SAMPLES(SHOW("art/ui.xml", "'frame': 'f', 'flipX': true"),
                XML("imagePath='p.png'", RIGHT_PART
                    " rotated='true' frameX='-1' frameY='-1' frameWidth='4' frameHeight='3'"),
                {"art/p.png", "abc"}),
        "..../..c./..b.");
}

Test(xml_atlas, an_image_path_that_names_no_file_gives_way_to_the_atlas_own_name) {
    Sample document = SHOW("art/ui.xml", "'frame': 'f'");
    Sample atlas = XML("imagePath='sprites.png'", RIGHT_PART), twin = {"art/ui.png", "abc"};
    expect_letters(SAMPLES(document, atlas, twin), "bc../..../....");
    expect_letters(SAMPLES(document, XML("", RIGHT_PART), twin), "bc../..../....");
    expect_letters(SAMPLES(document, atlas, twin, {"art/sprites.png", "def"}), "ef../..../....");
    expect_refused(SAMPLES(document, atlas), ERROR_FILE,
                   "art/sprites.png or art/ui.png: no such file");
}

Test(xml_atlas, a_mistake_names_the_frame_and_the_line) {
    Sample document = SHOW("art/ui.xml", "'frame': 0"), image = {"art/ui.png", "ab"};
    expect_refused(SAMPLES(document, XML("", RIGHT_PART), image), ERROR_FILE,
                   "art/ui.xml: frame \"f\": line 1: 2 x 1 pixels at (1, 0) lie outside");
    expect_refused(
        SAMPLES(document, {"art/ui.xml", "<TextureAtlas><sprite n='f'/></TextureAtlas>"}),
        ERROR_FILE, "SubTexture");
}

Test(foreign, what_is_not_read_is_refused_by_its_name) {
    const char *const cases[][2] = {
        {"\r\nui.png\r\nsize: 64, 64\r\nformat: RGBA8888\r\n", "libGDX"},
        {"ui.png\n\tsize:64,64\n\tfilter:Linear,Linear\n", "libGDX"},
        {"{'jsonVersion': '1.5.3', 'defs': {}, 'levels': []}", "LDtk"},
        {"{'identifier': 'One', 'layerInstances': []}", "LDtk"},
        {"", "the file is empty"},
        {"\xEF\xBB\xBF\r\n", "the file is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample file = {"f", cases[i][0]};
        expect_refused(SAMPLES(file), ERROR_FILE, cases[i][1]);
        expect_refused(SAMPLES({NULL, "{'assets': {'a': 'f'}}"}, file), ERROR_FILE, cases[i][1]);
        expect_refused(SAMPLES({NULL, "{'assets': {'a': {'type': 'atlas', 'src': 'f'}}}"}, file),
                       ERROR_FILE, cases[i][1]);
        expect_refused(SAMPLES({NULL, "{'assets': {'a': {'type': 'tiled', 'src': 'f'}}}"}, file),
                       ERROR_FILE, cases[i][1]);
    }
    expect_refused(SAMPLES({NULL, ""}), ERROR_SYNTAX, "the file is empty");
    expect_refused(SAMPLES({NULL, "{'assets': {'a': 'f'}}"}, {"f", "<?xml version='1.0'?><svg/>"}),
                   ERROR_FILE, "SVG");
}

// `names` has commas between the frames, and `tags` is as "idle 0 1 walk 2 5".
static void write_aseprite(const char *names, const char *tags, Buffer *out) {
    buffer_add_string(out, "{'frames': [");
    for (const char *at = names; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        buffer_printf(out, "{'filename': '%.*s', 'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}},",
                      (int)strcspn(at, ","), at);
    }
    buffer_add_string(out, "], 'meta': {'image': 'a.png', 'frameTags': [");
    char name[32], from[8], to[8];
    for (int length = 0; sscanf(tags, "%31s %7s %7s%n", name, from, to, &length) == 3;
         tags += length) {
        buffer_printf(out, "{'name': '%s', 'from': %s, 'to': %s},", name, from, to);
    }
    buffer_add_string(out, "]}}");
}

Test(aseprite, a_tag_finds_its_frames_by_their_names) {
    // The frames' names; the tags; and each tag's frames, by their places in the sheet.
    const char *const cases[][3] = {
        // Ignore Empty.
        {"0,1,2,4,5", "idle 0 1 walk 2 5", "01 234"},
        {"h 1.aseprite,h 2.aseprite,h 3.aseprite", "a 0 1 b 2 2", "0 1"},
        {"1,2,3", "a 0 1 b 2 3", "0 12"},
        {"0,1,2,3,4", "idle 0 1 walk 2 5 gone 6 7", "01 234 -"},
        // One tag alone.
        {"h 2.ase,h 3.ase,h 4.ase", "idle 0 1 walk 2 4", "- 012"},
        {"h #walk 0.ase,h #walk 1.ase", "idle 0 1 walk 2 3", "- 01"},
        {"0,1,2", "idle 0 1 walk 2 4", "- 012"},
        {"0,1", "idle 0 1 walk 2 3", "01 -"},
        // Several sprites.
        {"a 0.ase,a 1.ase,a 2.ase,b 0.ase,b 1.ase", "sit 0 0 run 1 2 fly 0 1", "0 12 34"},
        {"a 0.ase,a 1.ase,a 2.ase,b 0.ase,b 1.ase", "run 0 2 fly 0 1", "012 34"},
        {"a 0,a 1,a 2,b 0,b 1", "all 0 2 sit 0 1 fly 0 1", "012 01 34"},
        {"a1 0,a1 1,a2 0,a2 1", "run 0 1 fly 0 1", "01 23"},
        {"0,1,0,1", "run 0 1 fly 0 1", "01 23"},
        {"logo.ase,b 0.ase,b 1.ase", "fly 0 1", "12"},
        {"a #go 0,a #go 1,b #go 0", "go 0 1 go 0 0", "01 2"},
        // Split Layers and Split Tags.
        {"h (a) 0,h (a) 1,h (b) 0,h (b) 1,h (b) 2", "x 0 1 y 2 2", "01 4"},
        {"h #all 0,h #all 1,h #all 2,h #end 0,h #end 1", "all 0 2 end 1 2", "012 12"},
        {"hit_0,hit_1,hit_up_0,hit_up_2", "hit 1 2 hit_up 4 6", "01 23"},
        {"all 0,in 0,in 1,all 3", "all 0 3 in 1 2", "0123 12"},
        {"run,run,sit", "run 0 1 sit 3 3", "01 2"},
        // Keys that were sorted as text.
        {"0,1,10,11,2", "a 0 2 b 10 11", "014 23"},
        {"h 10.ase,h 8.ase,h 9.ase", "a 8 10", "120"},
        // Other formats.
        {"a1 0,a1 1,a2 0,a2 1,a3 0,a3 1", "x 0 1 y 0 1 z 0 1", "01 23 45"},
        {"1,2,3", "a 0 0 b 1 2", "0 12"},
        {"f001.png,f002.png,f003.png", "a 0 0 b 1 1", "0 1"},
        {"f100,f101,f102", "a 0 0 b 1 2", "0 12"},
        {"f10,f20,f30", "a 0 0 b 1 2", "0 12"},
        {"0 mk2,2 mk2,3 mk2", "a 0 1 b 2 3", "0 12"},
        {"walk 0,walk 1,walk 2,walk 3", "walk 1 2", "12"},
        // Names that say nothing, and tags that count the sheet's frames.
        {",,", "a 0 0 b 1 2", "0 12"},
        {"red,green,blue", "a 0 0 b 1 2", "0 12"},
        {"red,green,blue", "a 0 0 b 1 1", "0 1"},
        {"a 0,a 1,b 0,b 1", "run 0 1 fly 2 3", "01 23"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer atlas = {0}, found = {0};
        write_aseprite(cases[i][0], cases[i][1], &atlas);
        World *world = samples_world(
            SAMPLES(SHOW("a", "'x': 0"), {"a", buffer_string(&atlas)}, {"a.png", "a"}));
        const Sheet *sheet = world->document->assets->list.items->sheet;
        for (const Tag *tag = sheet->tags; tag != sheet->tags + sheet->tag_count; tag++) {
            buffer_printf(&found, "%s%s", found.size ? " " : "", tag->fault ? "-" : "");
            for (uint32_t k = 0; k < tag->frame_count; k++) {
                buffer_printf(&found, "%u", tag->frames[k]);
            }
        }
        cr_expect_str_eq(buffer_string(&found), cases[i][2], "%s with %s gives %s", cases[i][0],
                         cases[i][1], found.bytes);
        world_destroy(world);
        buffer_free(&atlas);
        buffer_free(&found);
    }
}

Test(aseprite, a_tag_that_cannot_be_played_fails_only_where_it_is_played) {
    Buffer text = {0};
    write_aseprite("2,3", "idle 0 1 walk 2 3 odd 5 4", &text);
    Sample atlas = {"a", buffer_string(&text)}, image = {"a.png", "a"};
    expect_letters(SAMPLES(SHOW("a", "'play': 'walk'"), atlas, image), "a.../..../....");
    Error err = expect_refused(SAMPLES(SHOW("a", "'play': 'idle'"), atlas, image), ERROR_FILE,
                               "tag \"idle\": none of its frames is in the sheet");
    cr_expect_str_eq(err.pointer, "/objects/0/play");
    expect_refused(SAMPLES(SHOW("a", "'play': 'odd'"), atlas, image), ERROR_FILE,
                   "/meta/frameTags/2/to: expected a whole number from 5");
    buffer_free(&text);
}

Test(aseprite, of_two_sprites_tags_of_one_name_a_sprite_plays_that_of_the_one_it_shows) {
    Buffer text = {0};
    write_aseprite("cat 0,cat 1,dog 0,dog 1", "go 1 1 go 1 1", &text);
    Sample atlas = {"a", buffer_string(&text)}, image = {"a.png", "a"};
    const Sample documents[] = {SHOW("a", "'play': 'go'"),
                                SHOW("a", "'play': 'go', 'frame': 'dog 0'")};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        World *world = samples_world(SAMPLES(documents[i], atlas, image));
        step_to(world, 20);
        cr_expect_str_eq(state_at(world, "s.frame")->string, i ? "dog 1" : "cat 1");
        world_destroy(world);
    }
    buffer_free(&text);
}

Test(pixi, a_list_loops_at_60_frames_a_second_unless_an_animation_takes_its_frames) {
    Sample image = {"a.png", "ab"};
    Sample atlas = {
        "a", "{'frames': {'p': {'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}},"
             " 'q': {'frame': {'x': 1, 'y': 0, 'w': 1, 'h': 1}}}, 'meta': {'image': 'a.png'},"
             " 'animations': {'go': ['q', 'q', 'p'], 'odd': ['r']}}"};
    World *world =
        samples_world(SAMPLES({NULL, "{'assets': {'a': 'a'}, 'animations': {'slow': {'texture': "
                                     "'a', 'frames': 'go', 'frameRate': 30}},"
                                     " 'objects': [{'id': 's', 'type': 'sprite', 'play': 'go'}, "
                                     "{'id': 't', 'type': 'sprite', 'play': 'slow'}]}"},
                              atlas, image));
    for (int tick = 0; tick < 6; tick++) {
        step_to(world, tick);
        cr_expect_eq(state_at(world, "s.frame")->string[0], "qqpqqp"[tick]);
        cr_expect_eq(state_at(world, "t.frame")->string[0], "qqqqpp"[tick]);
    }
    world_destroy(world);
    expect_refused(
        SAMPLES(SHOW("a", "'play': 'odd'"), atlas, image), ERROR_FILE,
        "/animations/odd/0: expected the name of one of the atlas's frames, found \"r\"");
}
