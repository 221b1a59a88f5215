#include "core/sim/step.h"
#include "tests/api/tiled/maps.h"

#define SQUARES TILESET("", 2, 2, "")
#define SQUARE_LETTERS \
    { "t.png", "aabbccdd/aabbccdd" }

Test(tiled_picture, the_diagonal_flip_comes_first_and_the_tile_still_stands_on_its_cell) {
    const char *const cases[][2] = {
        {"1", ".../abc/def"},         {"2147483649", ".../cba/fed"}, {"1073741825", ".../def/abc"},
        {"536870913", "ad./be./cf."}, {"2684354561", "da./eb./fc."}, {"1610612737", "cf./be./ad."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Sample format = GRID("", 1, 1, 3, 3, TILESET("", 3, 2, "") LAYER("CELL"));
        const char *mark = strstr(format.text, "CELL");
        Buffer map = {0};
        buffer_printf(&map, "%.*s%s%s", (int)(mark - format.text), format.text, cases[i][0],
                      mark + 4);
        expect_letters(SAMPLES({NULL, buffer_string(&map)}, LETTERS), cases[i][1]);
        buffer_free(&map);
    }
}

Test(tiled_picture, the_render_order_decides_which_tile_is_on_top) {
#define ORDERED(order) \
    SAMPLES(GRID("renderorder='" order "'", 2, 2, 1, 1, SQUARES LAYER("1,2,3,4")), SQUARE_LETTERS)
    expect_letters(ORDERED("right-down"), "cd/cd");
    expect_letters(ORDERED("right-up"), "ab/cd");
    expect_letters(ORDERED("left-down"), "cc/cc");
    expect_letters(ORDERED("left-up"), "aa/cc");
}

Test(tiled_picture, the_other_orientations_draw_by_screen_y) {
#define TURNED(attributes) \
    SAMPLES(GRID(attributes, 2, 2, 2, 2, SQUARES LAYER("1,2,3,4")), SQUARE_LETTERS)
    expect_letters(TURNED("orientation='isometric'"), ".aa./ccbb/cddb/.dd.");
    expect_letters(TURNED("orientation='staggered'"), "aabb./accdd/.ccdd");
    expect_letters(TURNED("orientation='staggered' staggeraxis='x' staggerindex='even'"),
                   ".bb/aab/add/ccd/cc.");
    expect_letters(TURNED("orientation='hexagonal' hexsidelength='2' staggerindex='even'"),
                   ".aabb/.aabb/ccdd./ccdd.");
}

Test(tiled_picture, a_hexagonal_tile_turns_by_60_and_120_degrees) {
    expect_letters(SAMPLES(GRID("orientation='hexagonal' hexsidelength='2'", 1, 1, 2, 2,
                                SQUARES LAYER("805306369")),
                           LETTERS),
                   "ed/ba");
}

Test(tiled_picture, offsets_add_round_halves_up_and_widen_the_picture) {
    expect_letters(
        SAMPLES(MAP(2, 1,
                    TILES_WITH("<tileoffset x='0' y='1'/>") "<group offsetx='-1'>" LAYER_WITH(
                        "offsetx='-0.5' offsety='-1'", "1,2")
                        LAYER_WITH("visible='0' offsetx='2'", "3,3") "</group>"),
                LETTERS),
        "...../.ab..");
}

Test(tiled_picture, an_infinite_map_is_shown_in_whole_blocks) {
    World *world = samples_world(
        SAMPLES(GRID("infinite='1'", 5, 5, 1, 1,
                     TILES LAYER(CHUNK(-1, 3, "1,2") CHUNK(90, 90, "0,0")) LAYER("\n")),
                LETTERS));
    cr_expect_eq(world_document(world)->width, 32);
    cr_expect_eq(world_document(world)->height, 16);
    cr_expect_eq(world_color_at(world, 15, 3), color_rgba('a', 0, 0, 255));
    world_destroy(world);
}

Test(tiled_picture, opacity_and_tint_multiply_through_groups) {
    World *world =
        samples_world(SAMPLES(MAP(1, 1,
                                  TILES "<group opacity='0.5' tintcolor='#80ffffff'>" LAYER_WITH(
                                      "opacity='0.5' tintcolor='#00ffff'", "1") "</group>"),
                              LETTERS));
    cr_expect_eq(world_color_at(world, 0, 0), color_rgba(0, 0, 0, 32));
    world_destroy(world);
}

Test(tiled_picture, a_transparent_colour_is_clear) {
    expect_letters(
        SAMPLES(MAP(3, 1, "<imagelayer><image source='t.png' trans='620000'/></imagelayer>"),
                LETTERS),
        "a.c");
}

Test(tiled_picture, an_image_layer_repeats_along_the_axes_that_say_so) {
#define REPEATED(attributes)                                           \
    SAMPLES(PLAY("", ""),                                              \
            MAP(1, 1,                                                  \
                "<imagelayer offsetx='1' offsety='1' " attributes      \
                "><image source='t.png'/></imagelayer><imagelayer/>"), \
            LETTERS)
    expect_letters(REPEATED("repeatx='1'"), "..../cabc");
    expect_letters(REPEATED("repeaty='1'"), ".def/.abc");
}

Test(tiled_picture, a_collection_has_an_image_or_a_rectangle_for_each_tile) {
    expect_letters(
        SAMPLES(
            MAP(4, 2,
                "<tileset firstgid='1' tilewidth='9' tileheight='9'>"
                "<tile id='7' x='1' y='1' width='2' height='1'><image source='t.png'/></tile>"
                "<tile id='2'><image source='z.png'/></tile></tileset>" LAYER("8,0,0,0,0,0,0,3")),
            LETTERS, {"z.png", "y/z"}),
        "ef.y/...z");
}

Test(tiled_picture, a_tileset_may_fit_its_tiles_to_the_grid) {
    expect_letters(SAMPLES(GRID("", 1, 1, 4, 2,
                                TILESET("tilerendersize='grid' fillmode='preserve-aspect-fit'", 1,
                                        1, "") LAYER("2")),
                           LETTERS),
                   ".bb./.bb.");
}

Test(tiled_picture, tile_objects_are_anchored_stretched_flipped_and_turned) {
#define OBJECT(set, attributes) \
    SAMPLES(MAP(4, 2, TILESET(set, 2, 1, "") OBJECTS("<object " attributes "/>")), LETTERS)
    expect_letters(OBJECT("", "gid='1' x='0.5' y='1'"), ".ab./....");
    expect_letters(OBJECT("", "gid='1' y='1' visible='0'"), "..../....");
    expect_letters(OBJECT("", "gid='2147483649' y='2' width='4' height='2'"), "bbaa/bbaa");
    expect_letters(OBJECT("", "gid='1' x='1' rotation='90'"), ".a../.b..");
    expect_letters(OBJECT("objectalignment='topright'", "gid='2' x='4' y='1'"), "..../..de");
}

Test(tiled_picture, tile_objects_draw_by_y_unless_the_order_is_index) {
#define TWO "<object gid='1' y='2' height='2'/><object gid='2' y='1'/></objectgroup>"
    expect_letters(SAMPLES(MAP(1, 2, TILES "<objectgroup>" TWO), LETTERS), "a/a");
    expect_letters(SAMPLES(MAP(1, 2, TILES "<objectgroup draworder='index'>" TWO), LETTERS), "b/a");
}

Test(tiled_picture, an_animated_tile_loops_and_a_boundary_belongs_to_the_next_frame) {
#define STEPS(id, last)                                                                \
    "<tile id='" #id                                                                   \
    "'><animation><frame tileid='2' duration='50'/><frame tileid='3' duration='" #last \
    "'/></animation></tile>"
    World *world = samples_world(
        SAMPLES(MAP(2, 1, TILES_WITH(STEPS(0, 100) STEPS(1, 0)) LAYER("1,2")), LETTERS));
    const struct {
        int tick;
        const char *letters;
    } cases[] = {{2, "cc"}, {3, "dd"}, {8, "dd"}, {9, "cd"}, {9003, "dd"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert(world_seek(world, cases[i].tick, NULL, &(Error){0}));
        cr_expect_str_eq(world_letters(world, NULL), cases[i].letters, "tick %d", cases[i].tick);
    }
    world_destroy(world);
}

Test(tiled_picture, parallax_follows_the_views_centre_except_in_a_map_that_is_the_document) {
    const Sample map = GRID("parallaxoriginx='2' parallaxoriginy='1'", 6, 1, 1, 1,
                            TILES LAYER_WITH("parallaxx='0.5'", "1,2,3,4,5,6"));
    expect_letters(SAMPLES(PLAY("", ", 'camera': {'scrollX': 4}"), map, LETTERS), "cdef/....");
    expect_letters(SAMPLES(map, LETTERS), "abcdef");
}

Test(tiled_picture, a_tile_that_overhangs_into_the_view_is_drawn) {
    expect_letters(SAMPLES(PLAY(", 'x': -2, 'y': 1", ""), LETTERS,
                           MAP(1, 2, TILESET("", 3, 2, "") LAYER("0,1"))),
                   "..../c...");
}

Test(tiled_picture, layers_picks_layers_and_groups_by_name) {
    const Sample map = MAP(3, 1,
                           TILES LAYER_WITH("name='sky'", "1,1,1") "<group name='front'>" LAYER(
                               "0,2,0") "</group>" LAYER_WITH("name='roof'", "0,0,3"));
    expect_letters(SAMPLES(PLAY(", 'layers': ['roof', 'front']", ""), map, LETTERS), ".bc./....");
    Error err = expect_refused(SAMPLES(PLAY(", 'layers': ['rof']", ""), map, LETTERS),
                               ERROR_REFERENCE, "the nearest is \"roof\"");
    cr_expect_str_eq(err.pointer, "/objects/0/layers");
}

Test(tiled_picture, only_debug_outlines_shapes) {
    const Sample maps[] = {
        MAP(5, 5, OBJECTS("<object x='0.5' y='0.5' width='4' height='4'/>")),
        MAP(5, 5, OBJECTS("<object x='0.5' y='0.5'><polygon points='0,0 4,0 4,4 0,4'/></object>")),
        MAP(5, 5, OBJECTS("<object width='5' height='5'><ellipse/></object>")),
        MAP(5, 5, OBJECTS("<object x='2.5' y='2.5'><point/></object>")),
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        World *world = samples_world(SAMPLES(maps[i]));
        cr_expect_null(strchr(world_letters(world, NULL), '?'));
        const char *outlined = world_letters(world, &(ViewDesc){.debug = true});
        cr_expect(strstr(outlined, "/?...?/"), "map %zu: %s", i, outlined);
        world_destroy(world);
    }
}
