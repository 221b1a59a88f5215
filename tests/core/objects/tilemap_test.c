#include "core/base/hash.h"
#include "core/objects/tilemap/edits.h"
#include "core/sim/world/directory.h"
#include "tests/support/exercise.h"
#include "tests/support/letters.h"

#include <criterion/criterion.h>

// A view of 4 x 2. The tiles 0 to 5 are one pixel each: the letters a to f.
#define INLINE(tilemap)                                                                      \
    SAMPLES({NULL, "{'width': 4, 'height': 2, 'background': 'transparent', 'assets': {'t': " \
                   "{'type': 'spritesheet', 'src': 't.png', 'frameWidth': 1}}, 'objects': "  \
                   "[{'id': 'level', 'type': 'tilemap', " tilemap "}]}"},                    \
            {"t.png", "abc/def"})
#define MAP(fields) "'texture': 't', 'map': {'width': 2, 'height': 2, " fields "}"

static Self level_of(World *world) {
    return world_find_id(world, atoms_find_string(&world->atoms, "level"));
}

Test(tilemap, tiles_are_flat_or_in_rows_with_minus_one_for_none) {
    expect_letters(INLINE(MAP("'tiles': [0, -1, 5, 2]")), "a.../fc..");
    expect_letters(INLINE("'x': 1, " MAP("'tiles': [[0, -1], [5, 2]]")), ".a../.fc.");
    expect_letters(INLINE("'flipX': true, 'scaleX': 2, " MAP("'tiles': [0, 1, 2, 3]")),
                   "bbaa/ddcc");
}

Test(tilemap, a_mistake_points_at_its_value) {
    const struct {
        const Sample *samples;
        ErrorCode code;
        const char *pointer, *mention;
    } cases[] = {
        {INLINE(MAP("'tiles': [0, 1, 2]")), ERROR_VALUE, "/map/tiles", "expected 4 cells"},
        {INLINE(MAP("'tiles': [[0, 1], [2]]")), ERROR_VALUE, "/map/tiles/1", "expected 2 cells"},
        {INLINE(MAP("'tiles': [[0, 1], [2, -2]]")), ERROR_VALUE, "/map/tiles/1/1", "-1 for none"},
        {INLINE(MAP("'collision': [0, 3, 0, 0]")), ERROR_VALUE, "/map/collision/1", "one-way"},
        {INLINE(MAP("'tiles': [0, 1, 2, 6]")), ERROR_VALUE, "/map", "frames 0 to 5"},
        {INLINE(MAP("'tile': []")), ERROR_KEY, "/map/tile", "tiles"},
        {INLINE("'map': {'tiles': [0]}"), ERROR_KEY, "/map", "\"width\""},
        {INLINE("'map': {'tiles': [[0]]}"), ERROR_VALUE, "/map", "\"texture\""},
        {INLINE("'map': {'width': 9000, 'height': 9000}"), ERROR_LIMIT, "/map", "--max-tiles"},
        {INLINE("'map': 't'"), ERROR_VALUE, "/map", "expected a Tiled map"},
        {INLINE("'map': 'absent'"), ERROR_REFERENCE, "/map", "unknown map"},
        {INLINE("'layers': [], " MAP("")), ERROR_KEY, "/layers", "only a Tiled map"},
        {INLINE("'solid': {'property': 'a'}, " MAP("")), ERROR_VALUE, "/solid", "no properties"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = expect_refused(cases[i].samples, cases[i].code, cases[i].mention);
        cr_expect_str_eq(err.pointer + strlen("/objects/0"), cases[i].pointer);
    }
}

Test(tilemap, collision_and_picked_tiles_make_one_table_that_copies_of_a_world_share) {
    World *world = samples_world(INLINE("'solid': {'tiles': [0]}, 'oneWay': {'tiles': [1]}, " MAP(
        "'tiles': [0, 1, 2, -1], 'collision': [2, 0, 0, 1]")));
    World *copy = world_copy(world, &(Error){0});
    Solids solids, copied;
    const ObjectType *type = level_of(world).object->type;
    cr_assert(type->solids(level_of(world), &solids) && type->solids(level_of(copy), &copied));
    cr_expect_arr_eq(solids.dense, "\1\2\0\1", 4);
    cr_expect_eq(solids.dense, copied.dense);
    world_destroy(copy);
    world_destroy(world);
}

Test(tilemap, thousands_of_changes_agree_with_a_plain_grid) {
    enum { SIDE = 40, CHANGES = 3000 };
    World *world = samples_world(INLINE("'x': -20, 'y': -30, 'solid': {'tiles': [0]}, 'texture': "
                                        "'t', 'map': {'width': 40, 'height': 40}"));
    Self level = level_of(world);
    int tiles[SIDE][SIDE], collisions[SIDE][SIDE];
    memset(tiles, -1, sizeof tiles);
    memset(collisions, -1, sizeof collisions);
    Rng rng = {.seed = 1};
    Error err = {0};
    for (int i = 0; i < CHANGES; i++) {
        uint32_t x = rng_below(&rng, SIDE), y = rng_below(&rng, SIDE);
        TileChange change = {x, y, NO_VALUE, NO_VALUE, 0};
        if (i % 4) {
            change.tile = tiles[y][x] = (int)rng_below(&rng, 7) - 1;
        } else {
            change.collision = collisions[y][x] = (int)rng_below(&rng, 3);
        }
        cr_assert(level.object->type->set_tile(level, &change, &err), "%s", err.message);
    }
    cr_assert(edits_are_sorted(&level.object->items));
    Solids solids;
    cr_assert(level.object->type->solids(level, &solids));
    const char *letters = world_letters(world, NULL);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int solidity = collisions[y][x] >= 0 ? collisions[y][x] : tiles[y][x] == 0;
            cr_assert_eq((int)solids.at(level, x, y), solidity, "column %d, row %d", x, y);
            if (x >= 20 && x < 24 && y >= 30 && y < 32) {
                cr_assert_eq(letters[(y - 30) * 5 + x - 20], ".abcdef"[tiles[y][x] + 1]);
            }
        }
    }
    cr_expect(exercise_twins(world, NULL, &err), "%s", err.message);
    world_destroy(world);
}
