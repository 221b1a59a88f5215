// Tiles that collide by their own shapes, played as a platformer would.
#include "core/base/hash.h"
#include "core/sim/bodies/queries.h"
#include "tests/support/letters.h"
#include "tests/support/probes.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define SHAPED(id, objects) "<tile id='" #id "'><objectgroup>" objects "</objectgroup></tile>"
#define POLYGON(points) "<object x='0' y='0'><polygon points='" points "'/></object>"

// Tiles of 16 px. The second is wound the other way round, and drawn freehand.
static const char TILES[] = SHAPED(1, POLYGON("0,16 16,0 16,16")) SHAPED(
    2, POLYGON("0.25,15.8 15.7,16.3 16.2,8")) SHAPED(3, POLYGON("0,8 16,0 16,16 0,16"))
    SHAPED(4, "<object x='4' y='10' width='8' height='6'/><object x='1' y='1'><point/></object>")
        SHAPED(5, "<object x='0' y='0'><polyline points='0,16 16,0'/></object>")
            SHAPED(6, "<object x='24' y='-8' width='24' height='4' rotation='90'/>");

// # is a whole tile. / and > rise and fall by 45 degrees, and a b and B A by half that. v is >
// upside down, and d is the block _ flipped diagonally. s is a stair, and | a post beyond its own
// cell.
static uint32_t gid_of(char letter) {
    static const char LETTERS[] = ".#/ab_s|>ABvd";
    static const uint32_t GIDS[] = {0, 1,          2,          3,          4,          5,         6,
                                    7, 0x80000002, 0x80000003, 0x80000004, 0xC0000002, 0x20000005};
    return GIDS[strchr(LETTERS, letter) - LETTERS];
}

static const char *blank_sheet(void) {
    static char letters[16 * (7 * 16 + 1)];
    for (size_t i = 0; i + 1 < sizeof letters; i++) {
        letters[i] = i % (7 * 16 + 1) == 7 * 16 ? '/' : 'a';
    }
    return letters;
}

// `rows` are parted by spaces. The hero's position is the middle of its feet.
static World *level_of(const char *rows, const char *hero, const char *others) {
    Buffer map = {0}, document = {0};
    size_t width = strcspn(rows, " ");
    buffer_printf(
        &map,
        "<map width='%zu' height='%zu' tilewidth='16' tileheight='16'><tileset firstgid='1' "
        "tilewidth='16' tileheight='16'><image source='t.png'/>%s</tileset>"
        "<layer name='ground'><data encoding='csv'>",
        width, (strlen(rows) + 1) / (width + 1), TILES);
    for (const char *at = rows; *at; at++) {
        if (*at != ' ') {
            buffer_printf(&map, "%s%u", at == rows ? "" : ",", gid_of(*at));
        }
    }
    buffer_add_string(&map, "</data></layer></map>");
    buffer_printf(
        &document,
        "{'assets': {'m': 'm.tmx'}, 'physics': {'gravity': {'y': 1800}, 'colliders': "
        "[['hero', 'props']]}, 'objects': [{'id': 'level', 'type': 'tilemap', 'map': 'm', "
        "'solid': {'layer': 'ground'}, 'shapes': true}, {'id': 'hero', 'type': 'rectangle', "
        "'originY': 1, %s}, {'type': 'container', 'group': 'props'}, %s]}",
        hero, others);
    World *world = samples_world(SAMPLES({NULL, buffer_string(&document)},
                                         {"m.tmx", buffer_string(&map)}, {"t.png", blank_sheet()}));
    buffer_free(&map);
    buffer_free(&document);
    return world;
}

static Self hero_of(World *world) {
    return object_named(world, "hero");
}

static Body *body_of(World *world) {
    return &self_body(hero_of(world))->body;
}

static void step(World *world) {
    step_to(world, world->tick + 1);
}

static void expect_feet(World *world, double x, double y) {
    const Object *hero = hero_of(world).object;
    cr_expect(fabs(hero->x - x) < 1e-5 && fabs(hero->y - y) < 1e-5, "at %g, %g, not %g, %g",
              hero->x, hero->y, x, y);
}

static const char HILLS[] = "................................ "
                            "......../##>........./>......... "
                            "......./####>...../####BA....... "
                            "....ab########BA./#######>/>.... "
                            "################################";
// The ground's y at the left edge of each column.
static const double HEIGHTS[] = {64, 64, 64, 64, 64, 56, 48, 48, 32, 16, 16, 16, 32, 48, 48, 56, 64,
                                 64, 48, 32, 32, 32, 16, 32, 40, 48, 64, 48, 64, 64, 64, 64, 64};

static double ground_at(double x) {
    int column = (int)(x / 16);
    return HEIGHTS[column] + (HEIGHTS[column + 1] - HEIGHTS[column]) * (x / 16 - column);
}

static World *hills_with(double width, double height, double x, double speed) {
    char hero[200];
    snprintf(hero, sizeof hero,
             "'width': %g, 'height': %g, 'x': %.17g, 'y': %.17g, 'body': {'velocityX': %g}", width,
             height, x, ground_at(x), speed);
    return level_of(HILLS, hero, "");
}

Test(tile_shapes, a_body_keeps_to_the_ground_and_to_its_speed_over_hills) {
    static const double SIZES[][2] = {{12, 24}, {16, 16}, {1, 1}, {40, 48}, {30, 4}};
    static const double SPEEDS[] = {37, 60, 300, 960, 2777, 10000};
    for (size_t i = 0; i < COUNT_OF(SIZES) * COUNT_OF(SPEEDS) * 2; i++) {
        const double *size = SIZES[i / 2 / COUNT_OF(SPEEDS)];
        double speed = SPEEDS[i / 2 % COUNT_OF(SPEEDS)] * (i % 2 ? -1 : 1),
               start = i % 2 ? 488 : 24;
        World *world = hills_with(size[0], size[1], start, speed);
        const Object *hero = hero_of(world).object;
        for (int tick = 1; fabs(speed) * tick / 60 <= 464; tick++) {
            step(world);
            double x = start + speed * tick / 60;
            cr_assert(fabs(hero->x - x) < 1e-6 && fabs(hero->y - ground_at(x)) < 1e-5 &&
                          body_of(world)->blocked[SIDE_DOWN],
                      "%g by %g at %g px/s is at %g, %g, not %g, %g", size[0], size[1], speed,
                      hero->x, hero->y, x, ground_at(x));
            cr_assert_eq(world->events.count, tick == 1, "it lands once");
        }
        world_destroy(world);
    }
}

Test(tile_shapes, a_body_that_jumps_about_never_sinks_nor_loses_speed) {
    Rng rng = {.seed = 1};
    for (int round = 0; round < 40; round++) {
        World *world = hills_with(4 + rng_below(&rng, 36), 4 + rng_below(&rng, 40), 256, 0);
        const Object *hero = hero_of(world).object;
        Body *body = body_of(world);
        double speed = 0;
        for (int tick = 0; tick < 400; tick++) {
            speed = rng_below(&rng, 20) ? speed : (rng_unit(&rng) - 0.5) * (round % 2 ? 3000 : 500);
            speed = fabs(hero->x + speed / 60 - 256) > 230 ? -speed : speed;
            bool jumps = body->blocked[SIDE_DOWN] && !rng_below(&rng, 12);
            body->velocity[AXIS_X] = speed;
            body->velocity[AXIS_Y] = jumps ? -100 - 400 * rng_unit(&rng) : body->velocity[AXIS_Y];
            double x = hero->x + speed / 60;
            step(world);
            double height = ground_at(x) - hero->y;
            cr_assert(fabs(hero->x - x) < 1e-6 && height > -1e-5 &&
                          (body->blocked[SIDE_DOWN] ? height < 1e-5 && !jumps : true),
                      "round %d, tick %d: x is %g, not %g; %g above the ground", round, tick,
                      hero->x, x, height);
            cr_assert(!jumps || height > 1, "a jump leaves the ground");
        }
        world_destroy(world);
    }
}

#define HERO(x, y, body) "'width': 12, 'height': 20, 'x': " #x ", 'y': " #y ", 'body': {" body "}"

static void expect_rest(const char *rows, const char *hero, const char *others, double x,
                        double y) {
    World *world = level_of(rows, hero, others);
    step_to(world, 120);
    expect_feet(world, x, y);
    world_destroy(world);
}

// Like a player who holds a key, it goes on pushing.
static World *pushed(const char *rows, const char *hero, const char *others, double speed) {
    World *world = level_of(rows, hero, others);
    for (int tick = 0; tick < 120; tick++) {
        body_of(world)->velocity[AXIS_X] = speed;
        step(world);
    }
    return world;
}

static void expect_stop(const char *rows, const char *hero, const char *others, double sign,
                        double x, double y) {
    static const double SPEEDS[] = {70, 333, 9000};
    for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
        World *world = pushed(rows, hero, others, sign * SPEEDS[i]);
        expect_feet(world, x, y);
        cr_expect(body_of(world)->blocked[sign > 0 ? SIDE_RIGHT : SIDE_LEFT] &&
                      body_of(world)->blocked[SIDE_DOWN],
                  "%s", rows);
        world_destroy(world);
    }
}

Test(tile_shapes, a_body_lands_on_a_slope_by_its_middle_and_never_slides) {
    expect_rest("./# /## ###", HERO(28, -50, ""), "", 28, 4);
    expect_rest("./# /## ###", HERO(28, -5000, "'velocityY': 9000"), "", 28, 4);
    expect_rest("./# /## ###", HERO(12, 31, ""), "", 12, 20); // Placed in the hill.
}

Test(tile_shapes, walls_ceilings_and_the_backs_of_slopes_stop_a_body) {
    expect_stop("...# ../# ####", HERO(8, 32, ""), "", 1, 42, 22);
    expect_stop("#... #>.. ####", HERO(56, 32, ""), "", -1, 22, 22);
    expect_stop("...# ...# #>.# ####", HERO(8, 32, ""), "", 1, 42, 48);
    expect_stop("##### ..... .../# ../## #####", HERO(8, 64, ""), "", 1, 60, 36);
    expect_stop("..... ./... #####", HERO(70, 32, ""), "", -1, 38, 32);
    expect_stop("v.... ..... #####", HERO(70, 32, ""), "", -1, 10, 32);
    expect_stop("..... .._.. #####", HERO(8, 32, ""), "", 1, 30, 32);
}

Test(tile_shapes, a_slope_leads_onto_a_body_that_is_flush_with_its_top) {
#define BRIDGE(body)                                                                       \
    "{'type': 'rectangle', 'group': 'props', 'origin': 0, 'x': 32, 'y': 16, 'width': 64, " \
    "'height': 8, 'body': {" body "}}"
    expect_stop(".....# ./.... ######", HERO(8, 32, ""), BRIDGE("'static': true"), 1, 74, 16);
    expect_stop(".....# ./.... ######", HERO(8, 32, ""), BRIDGE("'static': true, 'oneWay': true"),
                1, 74, 16);
}

Test(tile_shapes, a_crate_is_pushed_up_a_slope) {
    World *world = pushed("......# .../### #######", HERO(8, 32, "'pushable': false"),
                          "{'id': 'crate', 'type': 'rectangle', 'group': 'props', 'originY': 1, "
                          "'x': 30, 'y': 32, 'width': 14, 'height': 18, 'body': {}}",
                          100);
    cr_expect_float_eq(value_of(world, "crate.x"), 89, 1e-5);
    cr_expect_float_eq(value_of(world, "crate.y"), 16, 1e-5);
    world_destroy(world);
}

Test(tile_shapes, a_polyline_is_jumped_through_and_a_polygon_is_not) {
    expect_rest(".s. ... ... ###", HERO(24, 48, "'velocityY': -600"), "", 24, 8);
    expect_rest("./. ... ... ###", HERO(24, 48, "'velocityY': -600"), "", 24, 48);
}

Test(tile_shapes, rectangles_are_exact_however_they_are_flipped_or_turned) {
    expect_rest("_. ##", HERO(17.5, -9, ""), "", 17.5, 10);
    expect_rest("_. ##", HERO(18, -9, ""), "", 18, 16);
    expect_rest("d. ##", HERO(4.5, -9, ""), "", 4.5, 4);
    expect_rest("d. ##", HERO(4, -9, ""), "", 4, 16);
    expect_rest(".. .. |. ##", HERO(29, -9, ""), "", 29, 24);
    expect_rest("_. ##", HERO(15, 16, ""), "", 18, 16); // It escapes.
}

Test(tile_shapes, a_collision_names_the_cell_and_set_tile_changes_the_shape) {
    World *world = level_of("... ../ ###", HERO(44, 20, ""), "");
    step(world);
    cr_expect_str_eq(
        json_at(world, "/events.0"),
        "{'type':'collide','tick':1,'a':'hero','b':'level','side':'down','column':2,'row':1}");
    run_commands(
        world, "[{'do': 'setTile', 'target': 'level', 'column': 2, 'row': 1, 'tile': 2147483650}]");
    step_to(world, 30);
    expect_feet(world, 44, 28);
    run_commands(world,
                 "[{'do': 'setTile', 'target': 'level', 'column': 2, 'row': 1, 'collision': 0}]");
    step_to(world, 60);
    expect_feet(world, 44, 32);
    world_destroy(world);
}

Test(tile_shapes, shapes_follow_a_map_that_is_moved_scaled_and_mirrored) {
    World *world = level_of("./ ##", HERO(44, -20, ""), "");
    run_commands(
        world,
        "[{'do': 'set', 'target': 'level', 'props': {'x': 100, 'scaleX': -2, 'scaleY': 3}}]");
    step_to(world, 60);
    expect_feet(world, 44, 12);
    world_destroy(world);
}

static QueryHit cast(World *world, Point from, Point to) {
    Atom level = object_named(world, "level").object->id;
    QueryHit hit;
    cr_assert(query_raycast(world, from, to, (Target){&level, 1}, &hit, &(int64_t){0}));
    return hit;
}

Test(tile_shapes, a_ray_meets_shapes_and_whole_tiles) {
    World *world = level_of("./._ ####", HERO(0, 0, ""), "");
    cr_expect_float_eq(cast(world, (Point){20, -100}, (Point){20, 100}).at.y, 12, 1e-9);
    cr_expect_float_eq(cast(world, (Point){-1e6, 12}, (Point){1e6, 12}).at.x, 20, 1e-6);
    cr_expect_float_eq(cast(world, (Point){30, 12}, (Point){90, 12}).at.x, 52, 1e-9);
    cr_expect_float_eq(cast(world, (Point){90, 20}, (Point){0, 20}).distance, 26, 1e-9);
    cr_expect_float_eq(cast(world, (Point){48, 90}, (Point){48, 0}).at.y, 32, 1e-9); // On a seam.
    cr_expect_eq(cast(world, (Point){40, -9}, (Point){40, 15}).handle.object, NO_INDEX);
    world_destroy(world);
}

Test(tile_shapes, json_maps_have_shapes_and_properties_too) {
    World *world = samples_world(SAMPLES(
        {NULL, "{'assets': {'m': 'm.json'}, 'physics': {'gravity': {'y': 900}}, 'objects': [{'id': "
               "'level', 'type': 'tilemap', 'map': 'm', 'x': 100, 'solid': {'layer': 'ground'}, "
               "'shapes': true}, "
               "{'id': 'hero', 'type': 'rectangle', 'originY': 1, " HERO(104, 0, "") "}]}"},
        {"m.json",
         "{'width': 2, 'height': 1, 'tilewidth': 16, 'tileheight': 16, 'tilesets': [{'firstgid': "
         "1, 'image': 't.png', 'tilewidth': 16, 'tileheight': 16, 'tiles': [{'id': 1, "
         "'properties': [{'name': 'icy', 'type': 'bool', 'value': true}], 'objectgroup': "
         "{'objects': [{'x': 0, 'y': 16, 'polygon': [{'x': 0, 'y': 0}, {'x': 16, 'y': -16}, {'x': "
         "16, 'y': 0}]}]}}]}], "
         "'layers': [{'type': 'tilelayer', 'name': 'ground', 'data': [2, 0]}, {'type': "
         "'tilelayer', 'name': 'vines', 'data': [4, 0]}]}"},
        {"t.png", blank_sheet()}));
    step_to(world, 60);
    expect_feet(world, 104, 12);

    Self level = object_named(world, "level");
    TileFacts facts;
    Error err;
    int64_t work = 0;
    cr_assert(query_tile(level, (Point){100, 0}, "ground", &facts, &work, &err));
    cr_expect(facts.tile == 2 && facts.collision == TILE_SOLID &&
              value_get(facts.properties, "icy"));
    cr_assert(query_tile(level, (Point){115, 15}, NULL, &facts, &work, &err));
    cr_expect(facts.tile == 4 && facts.collision == TILE_SOLID && !facts.properties);
    cr_assert(query_tile(level, (Point){116, 15}, NULL, &facts, &work, &err));
    cr_expect(facts.tile == -1 && facts.collision == TILE_FREE);
    cr_expect_not(query_tile(level, (Point){0, 0}, "vine", &facts, &work, &err));
    cr_expect(strstr(err.message, "\"vines\""));
    world_destroy(world);
}

Test(tile_shapes, no_jumble_of_shapes_lets_a_body_into_a_whole_tile) {
    enum { SIDE = 12 };
    Rng rng = {.seed = 2};
    for (int round = 0; round < 60; round++) {
        char rows[SIDE * (SIDE + 1)] = {0};
        for (int i = 0; i + 1 < (int)sizeof rows; i++) {
            int column = i % (SIDE + 1), row = i / (SIDE + 1);
            bool is_border = column % (SIDE - 1) == 0 || row % (SIDE - 1) == 0;
            const char *letters = column == SIDE                  ? " "
                                  : is_border                     ? "#"
                                  : row < 3 || rng_below(&rng, 3) ? "."
                                                                  : "##/>/>abABv_ds";
            rows[i] = letters[rng_below(&rng, (uint32_t)strlen(letters))];
        }
        World *world = level_of(rows, HERO(96, 40, ""), "");
        const Object *hero = hero_of(world).object;
        Body *body = body_of(world);
        double speed = 0;
        for (int tick = 0; tick < 300; tick++) {
            speed = rng_below(&rng, 15) ? speed : (rng_unit(&rng) - 0.5) * (round % 2 ? 6000 : 600);
            body->velocity[AXIS_X] = speed;
            body->velocity[AXIS_Y] -= body->blocked[SIDE_DOWN] && !rng_below(&rng, 10) ? 500 : 0;
            step(world);
            for (int up = 0; up < 3; up++) {
                int cell =
                    (int)((hero->y - 0.01 - 9.99 * up) / 16) * (SIDE + 1) + (int)(hero->x / 16);
                cr_assert(rows[cell] != '#', "round %d, tick %d: at %g, %g in %s", round, tick,
                          hero->x, hero->y, rows);
            }
        }
        world_destroy(world);
    }
}
