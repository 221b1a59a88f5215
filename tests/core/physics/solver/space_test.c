// Seeded random levels, checked against rules that are written here in the plainest way.
#include "core/physics/space.h"

#include "core/physics/solver/separate.h"
#include "core/physics/solver/solids.h"
#include "tests/core/physics/dice.h"

#include <criterion/criterion.h>

enum {
    CELLS = 24,
    STATICS = 20,
    BODIES = 60,
    MAP_ID = 1000,
    MOST_SOLIDS = CELLS * CELLS + STATICS
};

// More than SLACK, for what rounding adds to it.
#define TOLERANCE 2e-6

typedef struct Level {
    Space space;
    Error err;
    uint8_t cells[CELLS][CELLS];
    Body bodies[BODIES];
    Box solids[MOST_SOLIDS], ledges[MOST_SOLIDS];
    int solid_count, ledge_count;
    bool in_side[4][BODIES];
} Level;

static uint8_t cell_by_call(const void *context, int column, int row) {
    return ((const Level *)context)->cells[row][column];
}

static void lay_tiles(Level *level, Rng *rng) {
    double size = rng_below(rng, 2) ? 16 : between(rng, 5, 30), corner = rng_below(rng, 40) - 20.0;
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            uint32_t roll = rng_below(rng, 16);
            Box box = box_at(corner + column * size, corner + row * size, size, size);
            level->cells[row][column] = roll < 2    ? CELL_SOLID
                                        : roll == 2 ? CELL_ONE_WAY
                                                    : CELL_FREE;
            if (roll <= 2) {
                *(roll < 2 ? &level->solids[level->solid_count++]
                           : &level->ledges[level->ledge_count++]) = box;
            }
        }
    }
    Tiles tiles = {.id = MAP_ID,
                   .corner = {corner, corner},
                   .size = {size, size},
                   .per_pixel = {1 / size, 1 / size},
                   .count = {CELLS, CELLS},
                   .dense = rng_below(rng, 3) ? level->cells[0] : NULL,
                   .stride = {1, CELLS},
                   .at = cell_by_call,
                   .context = level};
    cr_assert(ARRAY_PUSH(&level->space.grids, tiles));
}

static bool is_deep_in(const Box *box, const Box *solid) {
    bool is_deep = true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        is_deep &= box_gap(box, side, solid) < -TOLERANCE;
    }
    return is_deep;
}

static bool is_in_world(const Level *level, const Box *box) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (box_room(box, side, &level->space.bounds) < -TOLERANCE) {
            return false;
        }
    }
    return true;
}

static bool is_free(const Level *level, const Box *box) {
    for (int i = 0; i < level->solid_count; i++) {
        if (is_deep_in(box, &level->solids[i])) {
            return false;
        }
    }
    return is_in_world(level, box);
}

// Against static bodies, and only those, a circle counts by its rim.
static bool is_free_by_shape(const Level *level, const Mover *mover) {
    if (!mover->is_round) {
        return is_free(level, &mover->box);
    }
    double radius = box_radius(&mover->box);
    double x = box_centre(&mover->box, AXIS_X), y = box_centre(&mover->box, AXIS_Y);
    int first_static = level->solid_count - STATICS;
    for (int i = 0; i < level->solid_count; i++) {
        const Box *solid = &level->solids[i];
        double distance = hypot(x - maths_clamp(x, solid->min[AXIS_X], solid->max[AXIS_X]),
                                y - maths_clamp(y, solid->min[AXIS_Y], solid->max[AXIS_Y]));
        if (i < first_static ? is_deep_in(&mover->box, solid) : distance < radius - TOLERANCE) {
            return false;
        }
    }
    return is_in_world(level, &mover->box);
}

// Half of them lie on whole multiples of 4, where edges meet exactly.
static Box placed_box(Rng *rng) {
    Box box = random_box(rng, 380, 30);
    for (int axis = 0, snaps = (int)rng_below(rng, 2); snaps && axis < AXIS_COUNT; axis++) {
        box.min[axis] = floor(box.min[axis] / 4) * 4;
        box.max[axis] = ceil(box.max[axis] / 4) * 4;
    }
    return box;
}

static void add_bodies(Level *level, Rng *rng, bool has_circles) {
    for (uint32_t i = 0; i < BODIES; i++) {
        Body *body = &level->bodies[i];
        double bounce = rng_below(rng, 2) ? rng_unit(rng) : 0;
        *body = (Body){.enable = true,
                       .is_static = i < STATICS,
                       .allow_gravity = true,
                       .collide_tiles = true,
                       .collide_world_bounds = true,
                       .max_velocity = {20000, 20000},
                       .max_speed = NAN,
                       .bounce = {bounce, bounce},
                       .mass = 1 + i % 3,
                       .friction_x = 1};
        body->immovable = !rng_below(rng, 8);
        body->pushable = rng_below(rng, 8);
        Mover mover = {
            .body = body, .id = i, .slot = i, .is_static = i < STATICS, .is_present = true};
        mover.is_round = has_circles && i >= STATICS && rng_below(rng, 2);
        do {
            mover.box = placed_box(rng);
        } while (!is_free(level, &mover.box));
        if (body->is_static) {
            level->solids[level->solid_count++] = mover.box;
        }
        cr_assert(ARRAY_PUSH(&level->space.movers, mover));
    }
}

// Every body meets the static ones. A second pairing, if there is one, has sides that overlap.
static void add_sides(Level *level, Rng *rng, uint32_t pair_sides) {
    for (uint32_t pair_side = 0; pair_side < pair_sides; pair_side++) {
        for (uint32_t i = 0; i < BODIES; i++) {
            level->in_side[pair_side][i] =
                pair_side < 2 ? (i < STATICS) == pair_side : rng_below(rng, 5) > 0;
            cr_assert(!level->in_side[pair_side][i] || pair_table_add(&level->space.pair_table, i));
        }
        cr_assert(pair_table_end_side(&level->space.pair_table));
    }
    cr_assert(pair_table_finish(&level->space.pair_table, BODIES));
    level->space.collider_sides = pair_sides;
}

static void level_make(Level *level, uint64_t seed, bool bodies_collide) {
    Rng rng = {.seed = seed};
    *level = (Level){
        .space = {.forces = {1.0 / 60, {0, seed % 2 ? 900 : 0}}, .bounds = box_at(0, 0, 400, 400)}};
    lay_tiles(level, &rng);
    add_bodies(level, &rng, bodies_collide);
    add_sides(level, &rng, bodies_collide ? 4 : 2);
}

static void kick_some(Level *level, Rng *rng) {
    static const double SPEEDS[] = {0, 240, 1000, 20000};
    for (int i = STATICS; i < BODIES; i++) {
        for (int axis = 0; axis < AXIS_COUNT && !rng_below(rng, 3); axis++) {
            double speed = SPEEDS[rng_below(rng, COUNT_OF(SPEEDS))];
            level->bodies[i].velocity[axis] =
                i % 2 ? between(rng, -speed, speed) : speed * (axis ? -1 : 1);
        }
    }
}

static void move_all(Level *level) {
    level->space.effort = (Effort){.limits = &LIMITS_DEFAULT, .err = &level->err};
    space_begin(&level->space);
    for (int i = STATICS; i < BODIES; i++) {
        memset(level->bodies[i].blocked, 0, sizeof level->bodies[i].blocked);
        memset(level->bodies[i].touching, 0, sizeof level->bodies[i].touching);
        space_move(&level->space, (Mover *[]){&level->space.movers.items[i]}, 1);
    }
}

static double nearest_ahead(const Box *box, Side side, const Box *solids, int count) {
    double nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        double gap = box_gap(box, side, &solids[i]);
        if (gap > -SLACK && box_overlaps_on(box, &solids[i], !side_axis(side))) {
            nearest = fmin(nearest, gap);
        }
    }
    return nearest;
}

// Returns whether it hit something.
static bool plain_sweep(const Level *level, Box *box, Side side, double distance) {
    double room = fmin(box_room(box, side, &level->space.bounds),
                       nearest_ahead(box, side, level->solids, level->solid_count));
    if (side == SIDE_DOWN) {
        room = fmin(room, nearest_ahead(box, side, level->ledges, level->ledge_count));
    }
    box_shift(box, side_axis(side), side_sign(side) * fmin(distance, room));
    return distance - room > SLACK;
}

Test(space, a_body_stops_at_the_nearest_solid_on_each_axis_at_any_speed) {
    static Level level;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Rng rng = {.seed = seed + 1000};
        level_make(&level, seed, false);
        for (int tick = 0; tick < 60; tick++) {
            kick_some(&level, &rng);
            Body plain[BODIES];
            memcpy(plain, level.bodies, sizeof plain);
            move_all(&level);
            for (int i = STATICS; i < BODIES; i++) {
                const Mover *mover = &level.space.movers.items[i];
                Box box = mover->before;
                bool agrees = is_free(&level, &mover->box);
                body_accelerate(&plain[i], &level.space.forces);
                for (int axis = 0; axis < AXIS_COUNT; axis++) {
                    double move = plain[i].velocity[axis] / 60;
                    Side side = side_toward(axis, move);
                    agrees &=
                        plain_sweep(&level, &box, side, fabs(move)) == mover->body->blocked[side];
                    agrees &= fabs(box.min[axis] - mover->box.min[axis]) < TOLERANCE;
                }
                cr_assert(agrees, "seed %d, tick %d, body %d", (int)seed, tick, i);
            }
        }
        space_free(&level.space);
    }
}

Test(space, bodies_that_push_and_carry_each_other_never_end_inside_a_solid) {
    static Level level;
    size_t contacts = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Rng rng = {.seed = seed + 2000};
        level_make(&level, seed, true);
        for (int tick = 0; tick < 100; tick++) {
            kick_some(&level, &rng);
            move_all(&level);
            size_t with_solids = level.space.contacts.touches.count;
            cr_assert(space_finish(&level.space, NULL, 0));
            contacts += level.space.contacts.touches.count - with_solids;
            for (int i = STATICS; i < BODIES; i++) {
                cr_assert(is_free_by_shape(&level, &level.space.movers.items[i]),
                          "seed %d, tick %d, body %d", (int)seed, tick, i);
            }
        }
        space_free(&level.space);
    }
    cr_expect_gt(contacts, 1000);
}

static void separate_every_pair(Level *level) {
    const bool *first = level->in_side[2], *second = level->in_side[3];
    Mover *movers = level->space.movers.items;
    for (int a = 0; a < BODIES; a++) {
        for (int b = 0; b < BODIES; b++) {
            bool has_had_its_turn = b <= a && first[b] && second[a];
            if (first[a] && second[b] && !has_had_its_turn) {
                separate(&level->space, &movers[a], &movers[b], &(Side){0});
            }
        }
    }
}

Test(space, the_broad_phase_gives_just_what_trying_every_pair_in_order_gives) {
    static Level quick, plain;
    for (uint64_t seed = 0; seed < 30; seed++) {
        Rng rng = {.seed = seed + 3000};
        level_make(&quick, seed, true);
        level_make(&plain, seed, true);
        for (int tick = 0; tick < 100; tick++) {
            Rng same = rng;
            kick_some(&quick, &rng);
            kick_some(&plain, &same);
            move_all(&quick);
            move_all(&plain);
            cr_assert(space_finish(&quick.space, NULL, 0));
            separate_every_pair(&plain);
            for (int i = STATICS; i < BODIES; i++) {
                cr_assert_arr_eq(&quick.space.movers.items[i].box, &plain.space.movers.items[i].box,
                                 sizeof(Box), "seed %d, tick %d, body %d", (int)seed, tick, i);
            }
        }
        space_free(&quick.space);
        space_free(&plain.space);
    }
}

Test(space, a_body_in_a_solid_takes_the_shortest_way_out_that_is_at_most_16_px) {
    static const Side SIDES[] = {SIDE_UP, SIDE_LEFT, SIDE_RIGHT, SIDE_DOWN};
    static Level level;
    int freed = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        Rng rng = {.seed = seed + 4000};
        level_make(&level, seed, false);
        move_all(&level);
        Mover *mover = &level.space.movers.items[STATICS];
        for (int i = 0; i < 20; i++) {
            Box start = mover->box = random_box(&rng, 360, 30), wanted = start;
            solids_escape(&level.space, mover);
            double shortest = is_free(&level, &start) ? 0 : 16 + SLACK;
            // The way out, if there is one, ends flush with some solid.
            for (size_t j = 0; j < COUNT_OF(SIDES) * level.solid_count; j++) {
                Side side = SIDES[j / level.solid_count];
                double distance =
                    -box_gap(&start, side_opposite(side), &level.solids[j % level.solid_count]);
                Box box = start;
                box_shift(&box, side_axis(side), side_sign(side) * distance);
                if (distance > 0 && distance < shortest && is_free(&level, &box)) {
                    shortest = distance;
                    wanted = box;
                }
            }
            freed += shortest > 0 && shortest <= 16;
            cr_assert_float_eq(mover->box.min[AXIS_X], wanted.min[AXIS_X], TOLERANCE);
            cr_assert_float_eq(mover->box.min[AXIS_Y], wanted.min[AXIS_Y], TOLERANCE);
        }
        space_free(&level.space);
    }
    cr_expect_gt(freed, 100);
}

static uint8_t never_solid(const void *context, int column, int row) {
    (void)context, (void)column, (void)row;
    return CELL_FREE;
}

Test(space, a_search_through_a_vast_map_stops_when_it_is_cancelled) {
    Tiles vast = {
        .size = {1, 1}, .per_pixel = {1, 1}, .count = {1 << 30, 1 << 30}, .at = never_solid};
    Box giant = box_at(0, 0, 1e9, 1e9);
    Halt halt = {0};
    Error err = {0};
    Effort effort = {.halt = &halt, .err = &err};
    halt_cancel(&halt);

    tiles_depth(&vast, &giant, SIDE_UP, &effort);
    cr_expect(effort.failed);
    cr_expect_eq(err.code, ERROR_CANCELLED);
}
