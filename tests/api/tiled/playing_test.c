#include "api/json/write.h"
#include "core/sim/world/directory.h"
#include "tests/api/tiled/maps.h"
#include "tests/support/worlds.h"

#define PROPERTY(name, type, value) "<property name='" name "' type='" type "' value='" value "'/>"
#define PROPERTIES(list) "<properties>" list "</properties>"
#define TILE(id, properties) "<tile id='" #id "'>" PROPERTIES(properties) "</tile>"
#define SET_TILE(fields) "{'tick': 0, 'do': 'setTile', 'target': 'level', " fields "}"

static Self find(World *world, const char *id) {
    Self self = world_find_id(world, atoms_find_string(&world->atoms, id));
    cr_assert(self.object, "there is no %s", id);
    return self;
}

// The Solidity of row 0 from column `first` on, as digits. The table must agree with the function.
static void expect_solids(const Sample *samples, int first, const char *expected) {
    World *world = samples_world(samples);
    Self level = find(world, "level");
    Solids solids;
    cr_assert(level.object->type->solids(level, &solids));
    for (int i = 0; expected[i]; i++) {
        int column = first + i, x = column - solids.extent.x;
        bool is_inside = x >= 0 && x < solids.extent.width;
        int solidity = is_inside ? (int)solids.at(level, column, 0) : TILE_FREE;
        cr_expect_eq(solidity, expected[i] - '0', "column %d of %s", column, expected);
        if (solids.dense && is_inside) {
            cr_expect_eq(solids.dense[-solids.extent.y * solids.extent.width + x], solidity);
        }
    }
    world_destroy(world);
}

#define HARD(id, type, value) TILE(id, PROPERTY("hard", type, value))
#define HARD_TILES TILES_WITH(HARD(0, "bool", "true") HARD(1, "", "true") HARD(2, "bool", "false"))
#define HIDDEN_WALLS LAYER_WITH("name='walls' visible='0'", "0,0,0,5,4")
#define WALLS MAP(5, 1, HARD_TILES LAYER("1,2147483650,3,4,0") HIDDEN_WALLS)

Test(tiled_play, solid_and_one_way_pick_by_property_number_or_layer) {
#define PICKED(picks) SAMPLES(PLAY(", " picks, ""), WALLS, LETTERS)
    expect_solids(PICKED("'solid': {'property': 'hard'}"), 0, "11000");
    expect_solids(PICKED("'solid': {'tiles': [5, 2]}, 'oneWay': {'tiles': [4]}"), 0, "01012");
    expect_solids(PICKED("'solid': {'layer': 'walls'}, 'oneWay': {'tiles': [5]}"), 0, "00021");
    expect_solids(PICKED("'layers': ['ground'], 'solid': {'tiles': [4]}"), 0, "00010");
    expect_solids(PICKED("'layers': ['ground'], 'solid': {'layer': 'walls'}"), 0, "00011");
    expect_refused(PICKED("'solid': {'layer': 'wall'}"), ERROR_REFERENCE, "\"walls\"");
    expect_refused(PICKED("'solid': {'layer': 'walls', 'tiles': []}"), ERROR_KEY, "exactly one");
    expect_refused(SAMPLES(PLAY(", 'solid': {'tiles': [1]}", ""),
                           GRID("orientation='isometric'", 1, 1, 2, 2, "")),
                   ERROR_VALUE, "orthogonal");
}

#define DROP(picks)                                                                          \
    PLAY(", " picks "}, {'id': 'ball', 'type': 'rectangle', 'x': 0.5, 'y': -9, 'width': 1, " \
         "'height': 2, 'body': {'velocityY': 100}",                                          \
         "")
#define SUNKEN \
    MAP(1, 1, TILES LAYER_WITH("name='sky'", "0") LAYER_WITH("name='floor' offsety='10'", "1"))

Test(tiled_play, solids_follow_an_offset_that_their_layers_share) {
    World *world = samples_world(SAMPLES(DROP("'solid': {'layer': 'floor'}"), SUNKEN, LETTERS));
    step_to(world, 30);
    cr_expect_float_eq(number_at(world, "ball.y"), 9, 1e-9);
    world_destroy(world);
    world = samples_world(SAMPLES(DROP("'solid': {'tiles': [1]}"), SUNKEN, LETTERS));
    step_to(world, 30);
    cr_expect_float_eq(number_at(world, "ball.y"), -1, 1e-9);
    world_destroy(world);
}

Test(tiled_play, set_tile_changes_the_picture_and_what_collides) {
    const Sample document =
        PLAY(", 'solid': {'property': 'hard'}",
             ", 'timeline': [" SET_TILE("'column': 0, 'row': 0, 'tile': 0") "," SET_TILE(
                 "'column': 1, "
                 "'row': 0, "
                 "'collision': "
                 "2") "," SET_TILE("'column': 2, 'row': 0, 'tile': "
                                   "2147483649") "," SET_TILE("'colu"
                                                              "mn': "
                                                              "4, "
                                                              "'row'"
                                                              ": 0, "
                                                              "'tile"
                                                              "': "
                                                              "1, "
                                                              "'laye"
                                                              "r': "
                                                              "'wall"
                                                              "s'") "]");
    expect_solids(SAMPLES(document, WALLS, LETTERS), 0, "02101");
    expect_letters(SAMPLES(document, WALLS, LETTERS), ".bad/....");
}

Test(tiled_play, set_tile_refuses_what_the_map_does_not_have) {
#define CHANGED(fields) SAMPLES(PLAY("", ", 'timeline': [" SET_TILE(fields) "]"), WALLS, LETTERS)
    expect_refused(CHANGED("'column': 5, 'row': 0, 'tile': 1"), ERROR_VALUE, "columns 0 to 4");
    expect_refused(CHANGED("'column': 0, 'row': 0, 'tile': 7"), ERROR_VALUE, "tile 7");
    expect_refused(CHANGED("'column': 0, 'row': 0, 'tile': 1, 'layer': 'x'"), ERROR_REFERENCE,
                   "no tile layer \"x\"");
}

Test(tiled_play, an_infinite_map_collides_however_sparse_and_grows_by_set_tile) {
    const Sample map = GRID("infinite='1'", 0, 0, 1, 1,
                            TILES LAYER(CHUNK(0, 0, "1,2") CHUNK(999999, 999999, "1,2")));
    const Sample document =
        PLAY(", 'x': 2, 'solid': {'tiles': [1]}",
             ", 'timeline': [" SET_TILE("'column': -2, 'row': 0, 'tile': 1") "]");
    expect_solids(SAMPLES(document, map, LETTERS), -3, "010100");
    expect_letters(SAMPLES(document, map, LETTERS), "a.ab/....");
}

static void expect_object(World *world, const char *id, Rect expected, const char *data) {
    Self self = find(world, id);
    Size size = object_size(self);
    Rect found = {self.object->x, self.object->y, size.width, size.height};
    cr_expect_arr_eq(&found, &expected, sizeof found, "%s is %g x %g at (%g, %g)", id, found.width,
                     found.height, found.x, found.y);
    size_t packed = 0;
    const void *bytes = atoms_bytes(&world->atoms, self.object->data, &packed);
    Arena arena = {0};
    Buffer json = {0};
    Value value = {0};
    cr_assert(!packed || value_unpack(bytes, packed, &arena, &value));
    json_write_value(&json, &value);
    Blob *wanted = sample_blob((Sample){NULL, data});
    cr_expect_str_eq(buffer_string(&json), (const char *)wanted->bytes);
    blob_release(wanted);
    buffer_free(&json);
    arena_free(&arena);
}

#define PREFABS                                                                            \
    ", 'prefabs': {'box': {'type': 'rectangle', 'height': 3}, 'coin': {'type': 'circle', " \
    "'radius': 1, 'visible': false, 'data': {'worth': 1}}}"

Test(tiled_play, objects_spawn_in_order_at_the_centres_of_their_turned_shapes) {
    World *world = samples_world(SAMPLES(
        PLAY(", 'x': 100, 'scale': 2, 'spawn': {'door': 'box', 'gem': 'coin'}", PREFABS), LETTERS,
        MAP(1, 1,
            TILES
            "<objectgroup offsety='5'>"
            "<object type='door' x='10' y='10' width='8' height='4' rotation='90'/>"
            "<object class='other'/>"
            "<object name='gem' gid='1' x='10' y='10' width='4' height='2'/>"
            "<object class='gem' x='1'><polyline points='0,0 -4,2 2,6'/></object></objectgroup>")));
    expect_object(world, "_1", (Rect){116, 38, 16, 3}, "null");
    expect_object(world, "_2", (Rect){124, 28, 2, 2}, "{'worth':1}");
    expect_object(world, "_3", (Rect){100, 16, 2, 2}, "{'worth':1}");
    world_destroy(world);
}

Test(tiled_play, a_spawned_object_keeps_the_types_of_its_properties_and_is_not_also_drawn) {
    World *world = samples_world(SAMPLES(
        PLAY(", 'spawn': {'gem': 'coin'}", PREFABS), LETTERS,
        MAP(2, 1,
            TILES_WITH("<tile id='0' type='gem'>" PROPERTIES(
                PROPERTY("n", "int", "1") PROPERTY("on", "bool", "true")) "</tile>")
                OBJECTS("<object gid='2' x='1' y='1'/><object gid='1' y='1'>" PROPERTIES(
                    PROPERTY("n", "float", "2.5") PROPERTY(
                        "s", "string", "007") "<property name='c' "
                                              "type='class'>" PROPERTIES(PROPERTY(
                                                  "to", "object", "4")) "</property>"
                                                                        "<property "
                                                                        "name='t'>1\r\n2</"
                                                                        "property>") "</"
                                                                                     "object>"))));
    expect_object(world, "_1", (Rect){0.5, 0.5, 2, 2},
                  "{'n':2.5,'s':'007','c':{'to':4},'t':'1\\n2','on':true,'worth':1}");
    cr_expect_str_eq(world_letters(world, NULL), ".b../....");
    world_destroy(world);
}

Test(tiled_play, spawn_needs_prefabs_that_exist_even_for_objects_that_do_not) {
    Error err = expect_refused(SAMPLES(PLAY(", 'spawn': {'gem': 'con'}", PREFABS), MAP(1, 1, "")),
                               ERROR_REFERENCE, "coin");
    cr_expect_str_eq(err.pointer, "/objects/0/spawn/gem");
}

Test(tiled_play, a_list_property_is_a_list_and_an_object_goes_by_both_class_and_type) {
    static const char XML[] =
        "<map width='1' height='1' tilewidth='1' tileheight='1'><objectgroup>"
        "<object class='a' type='gem'><properties><property name='l' type='list'>"
        "<item type='int' value='1'/><item value='x'/>"
        "<item type='list'><item type='bool' value='true'/></item><item type='list'/>"
        "</property></properties></object></objectgroup></map>";
    static const char JSON[] =
        "{'width': 1, 'height': 1, 'tilewidth': 1, 'tileheight': 1, 'tilesets': [], 'layers': ["
        "{'type': 'objectgroup', 'objects': [{'class': 'a', 'type': 'gem', 'properties': ["
        "{'name': 'l', 'type': 'list', 'value': [{'type': 'int', 'value': 1},"
        "{'type': 'string', 'value': 'x'}, {'type': 'list', 'value': [{'type': 'bool',"
        "'value': true}]}, {'type': 'list', 'value': []}]}]}]}]}";
    for (int i = 0; i < 2; i++) {
        World *world = samples_world(
            SAMPLES(PLAY(", 'spawn': {'gem': 'coin'}", PREFABS), {"m.tmx", i ? JSON : XML}));
        expect_object(world, "_1", (Rect){0, 0, 2, 2}, "{'l':[1,'x',[true],[]],'worth':1}");
        world_destroy(world);
    }
}

Test(tiled_play, an_objects_opacity_counts_and_the_animation_of_a_tile_that_is_gone_does_not) {
    static const char INNER[] =
        "<map width='2' height='1' tilewidth='1' tileheight='1'>"
        "<tileset firstgid='1' tilewidth='1' tileheight='1'><image source='t.png'/>"
        "<tile id='9'><animation><frame tileid='9' duration='100'/></animation></tile></tileset>"
        "<objectgroup><object gid='1' y='1' opacity='0'/><object gid='2' x='1' y='1' opacity='1'/>"
        "</objectgroup></map>";
    World *world = samples_world(SAMPLES(PLAY("", ""), LETTERS, {"m.tmx", INNER}));
    cr_expect_str_eq(world_letters(world, NULL), ".b../....");
    world_destroy(world);
}
