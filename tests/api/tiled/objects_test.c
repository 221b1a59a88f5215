// Text objects, flipped tile objects, and what spawned objects keep of them.
#include "tests/api/tiled/maps.h"
#include "tests/support/expect.h"

#include <stdio.h>

#define WHOLE_TILE TILESET("", 3, 2, "")

Test(tiled_objects, a_diagonal_flip_lays_a_tile_object_on_its_side) {
    expect_letters(
        SAMPLES(MAP(3, 3, WHOLE_TILE OBJECTS("<object gid='536870913' y='3'/>")), LETTERS),
        "ad./be./cf.");
}

Test(tiled_objects, a_spawned_sprite_looks_as_its_tile_object_does) {
    static const char *const TILEMAPS[] = {"", ", 'scaleX': 2", ", 'scaleX': -1", ", 'scaleY': -1",
                                           ", 'angle': 90"};
    for (unsigned each = 0; each < 8 * 2 * COUNT_OF(TILEMAPS); each++) {
        char map[512], document[512];
        Buffer pictures[2] = {0};
        snprintf(map, sizeof map,
                 "<map width='1' height='1' tilewidth='1' tileheight='1'>" WHOLE_TILE OBJECTS(
                     "<object name='o' gid='%u' width='6' height='2' rotation='%u'/>") "</map>",
                 (each % 8 << 29) + 1, each / 8 % 2 * 90);
        for (int spawns = 0; spawns < 2; spawns++) {
            snprintf(document, sizeof document,
                     "{'width': 26, 'height': 26, 'background': 'transparent', 'pixelArt': true,"
                     " 'assets': {'m': 'm.tmx', 't': 't.png'}, 'prefabs': {'p': {'type': 'sprite', "
                     "'texture': 't'}},"
                     " 'objects': [{'type': 'tilemap', 'map': 'm', 'x': 13, 'y': 13 %s %s}]}",
                     TILEMAPS[each / 16], spawns ? ", 'spawn': {'o': 'p'}" : "");
            World *world = samples_world(SAMPLES({NULL, document}, {"m.tmx", map}, LETTERS));
            buffer_add_string(&pictures[spawns], world_letters(world, NULL));
            world_destroy(world);
        }
        cr_expect(strchr(buffer_string(&pictures[0]), 'f'));
        cr_expect_str_eq(buffer_string(&pictures[1]), buffer_string(&pictures[0]), "case %u", each);
        buffer_free(&pictures[0]);
        buffer_free(&pictures[1]);
    }
}

Test(tiled_objects, what_a_prefab_says_of_size_and_turn_comes_first) {
    World *world = samples_world(SAMPLES(
        PLAY(", 'spawn': {'a': 'fixed', 'b': 'ball', 'c': 'oval'}",
             ", 'prefabs': {'fixed': {'type': 'rectangle', 'width': 1, 'rotation': 0, 'flipX': "
             "false},"
             " 'ball': {'type': 'circle'}, 'oval': {'type': 'ellipse'}}"),
        LETTERS,
        MAP(1, 1,
            TILES OBJECTS("<object name='a' gid='2147483649' width='8' height='6' rotation='30'/>"
                          "<object name='b' width='8' height='6'/>"
                          "<object name='c' width='8' height='6'><ellipse/></object>"))));
    EXPECT_AT(world, 0, "_1.width", "1", "_1.height", "6", "_1.rotation", "0", "_1.flipX", "false",
              "_2.radius", "3", "_3.width", "8", "_3.height", "6");
    world_destroy(world);
}

Test(tiled_objects, a_list_inside_a_class_reads_alike_from_json_and_xml) {
    const Sample maps[] = {
        MAP(1, 1,
            OBJECTS("<object name='o'><properties><property name='c' type='class'><properties>"
                    "<property name='l' type='list'><item type='int' value='1'/><item type='class'>"
                    "<properties><property name='m' type='list'><item "
                    "value='x'/></property></properties>"
                    "</item></property></properties></property></properties></object>")),
        {"m.tmx",
         "{'width': 1, 'height': 1, 'tilewidth': 1, 'tileheight': 1, 'tilesets': [], 'layers': ["
         "{'type': 'objectgroup', 'objects': [{'name': 'o', 'properties': [{'name': 'c', 'type': "
         "'class',"
         " 'value': {'l': [{'type': 'int', 'value': 1}, {'type': 'class', 'propertytype': 'T',"
         " 'value': {'m': [{'type': 'string', 'value': 'x'}]}}]}}]}]}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        World *world = samples_world(SAMPLES(
            PLAY(", 'spawn': {'o': 'p'}", ", 'prefabs': {'p': {'type': 'container'}}"), maps[i]));
        cr_expect_str_eq(json_at(world, "_1.data"), "{'c':{'l':[1,{'m':['x']}]}}");
        world_destroy(world);
    }
}

// The box around the pixels that are not clear. The red of 'x' is the colour of solid ink.
static IntRect ink_of(Sample map) {
    World *world = samples_world(SAMPLES(map));
    const char *letters = world_letters(world, NULL);
    int stride = (int)strcspn(letters, "/") + 1;
    IntRect ink = {0};
    for (int i = 0; letters[i]; i++) {
        if (!strchr("./", letters[i])) {
            ink = int_rect_unite(ink, (IntRect){i % stride, i / stride, 1, 1});
        }
    }
    cr_expect(strchr(letters, 'x'), "no pixel has the text's colour");
    world_destroy(world);
    return ink;
}

#define LABEL(attributes, text)                                                          \
    MAP(100, 80,                                                                         \
        "<objectgroup tintcolor='#00ff00'><object x='10' y='10' width='60' height='50'>" \
        "<text color='#780000' " attributes ">" text "</text></object></objectgroup>")

Test(tiled_objects, a_text_is_aligned_wrapped_and_cut_off_in_its_box) {
    IntRect plain = ink_of(LABEL("", "HH"));
    cr_expect(plain.x == 11 && plain.y == 13 && plain.height == 12);
    IntRect far = ink_of(LABEL("halign='right' valign='bottom'", "HH"));
    cr_expect(far.x + far.width == 69 && far.y == plain.y + 50 - 19);
    IntRect cut = ink_of(LABEL("pixelsize='66'", "HHH"));
    cr_expect(cut.x + cut.width == 70 && cut.y + cut.height == 60);
    cr_expect_eq(ink_of(LABEL("", "HHH HHH")).height, 12);
    cr_expect_eq(ink_of(LABEL("wrap='1'", "HHH HHH")).height, 12 + 19);
    cr_expect_gt(ink_of(LABEL("bold='1'", "HH")).width, plain.width);
    cr_expect_gt(ink_of(LABEL("italic='1'", "HH")).width, plain.width);
    cr_expect_gt(ink_of(LABEL("underline='1'", "HH")).height, plain.height);
    cr_expect_eq(ink_of(LABEL("strikeout='1'", "HH")).x, 10);
    IntRect json = ink_of((Sample){
        "m", "{'width': 100, 'height': 80, 'tilewidth': 1, 'tileheight': 1, 'tilesets': [],"
             " 'layers': [{'type': 'objectgroup', 'objects': [{'x': 10, 'y': 10, 'width': 60,"
             " 'height': 50, 'text': {'text': 'HH', 'color': '#780000'}}]}]}"});
    cr_expect_arr_eq(&json, &plain, sizeof plain);
}

Test(tiled_objects, a_view_may_ask_for_the_maps_background_or_any_other) {
    World *world = samples_world(
        SAMPLES(GRID("backgroundcolor='#780000'", 2, 1, 1, 1, TILES LAYER("1,0")), LETTERS));
    const char *const cases[][2] = {
        {"map", "ax"}, {"790000", "ay"}, {"rgb(122, 0, 0)", "az"}, {"transparent", "a."}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ViewDesc view = {0};
        cr_assert(background_parse(cases[i][0], &view.background));
        cr_expect_str_eq(world_letters(world, &view), cases[i][1]);
    }
    cr_expect_str_eq(world_letters(world, NULL), "a.");
    cr_expect_not(background_parse("790000ff0", &(Background){0}));
    world_destroy(world);
}
