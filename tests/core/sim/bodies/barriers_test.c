// Bodies against immovable ones, at any speed.
#include "tests/core/physics/dice.h"
#include "tests/support/expect.h"

#include <stdarg.h>
#include <stdio.h>

#define BOX "'type': 'rectangle', 'width': 16, 'height': 16"
#define LIFT "'type': 'rectangle', 'width': 200, 'height': 8"
#define IMMOVABLE "'immovable': true, 'allowGravity': false"
#define UNLIMITED "'maxVelocityX': 1e9, 'maxVelocityY': 1e9"

__attribute__((format(printf, 1, 2))) static World *world_like(const char *format, ...) {
    char text[4000];
    va_list values;
    va_start(values, format);
    cr_assert_lt(vsnprintf(text, sizeof text, format, values), (int)sizeof text);
    va_end(values);
    return world_of(text);
}

Test(barriers, every_drop_lands_on_a_thin_lift_and_never_touches_the_floor_under_it) {
    for (int i = 0; i < 100; i++) {
        World *world = world_like(
            "{'height': 110, 'physics': {'gravity': {'y': 3600}, 'colliders': [['h', 'p']],"
            " 'bounds': {'y': -9000, 'width': 800, 'height': 9110}}, 'objects': ["
            "{'id': 'h', " BOX
            ", 'x': 100, 'y': %d, 'body': {'radius': %d, 'collideWorldBounds': true}},"
            "{'id': 'p', " LIFT ", 'x': 100, 'y': 100, 'body': {" IMMOVABLE "}}]}",
            -37 * i, i % 2 * 8);
        size_t events = 0;
        for (int tick = 1; tick <= 100; tick++) {
            step_to(world, tick);
            events += world->events.count;
        }
        EXPECT_AT(world, 100, "h.y", "88", "h.body.velocityY", "0", "h.body.blocked.down", "true");
        cr_assert_eq(events, 1, "drop %d", i);
        world_destroy(world);
    }
}

Test(barriers, whichever_of_the_two_moves_and_however_they_never_change_places) {
    static const char *const NAMES[] = {"x", "y"}, *const VELOCITIES[] = {"velocityX", "velocityY"};
    enum { BY_VELOCITY, BY_TWEEN, BY_DIRECT_CONTROL, BY_RATE, WAYS };
    Rng rng = {.seed = 1};
    for (int i = 0; i < 640; i++) {
        int axis = i & 1, way = i / 32 % WAYS;
        bool wall_moves = (i & 2) || way == BY_DIRECT_CONTROL;
        double sign = i & 4 ? 1 : -1, speed = 300 * pow(1000, rng_unit(&rng));
        double size = between(&rng, 1, 30), thickness = between(&rng, 1, 30);
        double velocity = wall_moves ? -sign * speed : sign * speed;
        char body[100] = "", object[100] = "", tween[100] = "", paths[2][8];
        if (way == BY_VELOCITY) {
            (void)snprintf(body, sizeof body, ", '%s': %f", VELOCITIES[axis], velocity);
        } else if (way == BY_RATE) {
            (void)snprintf(object, sizeof object, "'rates': {'%s': %f},", NAMES[axis], velocity);
        } else {
            (void)snprintf(body, sizeof body, ", 'directControl': %s",
                           way == BY_TWEEN ? "false" : "true");
            (void)snprintf(tween, sizeof tween, "{'targets': '%s', '%s': '+=%f', 'duration': 1000}",
                           wall_moves ? "w" : "b", NAMES[axis], velocity);
        }
        World *world = world_like(
            "{'physics': {'colliders': [['b', 'w']]}, 'tweens': [%s], 'objects': ["
            "{'id': 'b', 'type': 'rectangle', 'width': %f, 'height': %f, %s"
            " 'body': {'radius': %f, " UNLIMITED "%s}},"
            "{'id': 'w', 'type': 'rectangle', 'width': %f, 'height': %f, '%s': %f, %s"
            " 'body': {'radius': %f, 'immovable': true, " UNLIMITED "%s}}]}",
            tween, size, size, wall_moves ? "" : object, i & 8 ? size / 2 : 0,
            wall_moves ? "" : body, thickness, thickness, NAMES[axis], sign * between(&rng, 31, 60),
            wall_moves ? object : "", i & 16 ? thickness / 2 : 0, wall_moves ? body : "");
        (void)snprintf(paths[0], sizeof paths[0], "b.%s", NAMES[axis]);
        (void)snprintf(paths[1], sizeof paths[1], "w.%s", NAMES[axis]);
        // Not for long: a circle that another keeps pushing slips round it.
        int contacts = 0;
        for (int tick = 1; tick <= 20 && contacts < 3; tick++) {
            step_to(world, tick);
            double gap = sign * (number_at(world, paths[1]) - number_at(world, paths[0])) -
                         (size + thickness) / 2;
            cr_assert_geq(gap, -1e-4, "world %d, tick %d: %g", i, tick, gap);
            contacts += gap < 1e-4;
        }
        cr_assert_eq(contacts, 3, "world %d", i);
        world_destroy(world);
    }
}

// Each side of the room is three thin pieces, which may be static.
Test(barriers, bodies_that_jostle_in_a_moving_room_stay_in_it) {
    Rng rng = {.seed = 2};
    for (int i = 0; i < 160; i++) {
        char objects[3600];
        bool is_static = i % 4 == 3;
        double wall_speed = i % 4 == 2 ? between(&rng, -3000, 3000) : 0;
        int length = 0;
        for (int piece = 0; piece < 12; piece++) {
            int axis = piece & 1;
            length += snprintf(objects + length, sizeof objects - (size_t)length,
                               "{'id': 'w%d', 'prefab': 'wall', '%s': %d, '%s': %d, '%s': 68},",
                               piece, axis ? "x" : "y", piece & 2 ? 101 : -101, axis ? "y" : "x",
                               (piece / 4 - 1) * 68, axis ? "height" : "width");
        }
        for (int body = 0; body < 4; body++) {
            double speed = 100 * pow(300, rng_unit(&rng)), size = 2 + 2 * rng_below(&rng, 12);
            double x = between(&rng, -speed, speed), y = between(&rng, -speed, speed);
            int bounce = (int)rng_below(&rng, 2);
            length += snprintf(
                objects + length, sizeof objects - (size_t)length,
                "%s{'id': 'b%d', 'prefab': 'body', 'x': %d, 'width': %g, 'height': %g, 'body': "
                "{'radius': %g, 'velocityX': %f, 'velocityY': %f, 'bounceX': %d, 'bounceY': %d}}",
                body ? "," : "", body, body * 40 - 60, size, size, rng_below(&rng, 2) * size / 2, x,
                y, bounce, bounce);
        }
        World *world = world_like(
            "{'physics': {'gravity': {'y': %d}, 'colliders': [%s]}, 'prefabs': {"
            "'wall': {'type': 'rectangle', 'group': 'walls', 'width': 2, 'height': 2, 'body': "
            "{" IMMOVABLE ", 'static': %s, 'velocityX': %f, 'velocityY': %f, 'frictionX': 0}},"
            "'body': {'type': 'rectangle', 'group': 'all', 'body': {" UNLIMITED
            "}}}, 'objects': [%s]}",
            i & 4 ? 3600 : 0,
            i & 8 ? "['all', 'walls'], ['all', 'all']" : "['all', 'all'], ['walls', 'all']",
            is_static ? "true" : "false", wall_speed, wall_speed / 2, objects);
        for (int tick = 1; tick <= 120; tick++) {
            step_to(world, tick);
            const Scene *scene = world_scene(world);
            const Object *all = scene->objects.items + scene->objects.count - 4;
            for (int body = 0; body < 4; body++) {
                double x = all[body].x - wall_speed * tick / 60,
                       y = all[body].y - wall_speed * tick / 120;
                cr_assert_lt(fmax(fabs(x), fabs(y)), 101, "world %d, tick %d, body %d at %g, %g", i,
                             tick, body, x, y);
            }
        }
        world_destroy(world);
    }
}

Test(barriers, a_fast_body_slides_along_a_row_of_them_without_catching) {
    for (int radius = 0; radius <= 8; radius += 8) {
        for (int speed = 60; speed <= 3840; speed *= 4) {
            World *world = world_like(
                "{'physics': {'gravity': {'y': 3600}, 'colliders': [['h', 'row']]}, 'prefabs': "
                "{'p': "
                "{" BOX ", 'group': 'row', 'y': 16, 'body': {" IMMOVABLE "}}}, 'objects': ["
                "{'id': 'h', " BOX ", 'body': {'radius': %d, 'velocityX': %d}},"
                "{'prefab': 'p', 'x': 64}, {'prefab': 'p', 'x': 48}, {'prefab': 'p', 'x': 32},"
                "{'prefab': 'p', 'x': 16}, {'prefab': 'p'}]}",
                radius, speed);
            EXPECT_AT(world, 3840 / speed, "h.x", "64", "h.y", "0", "h.body.touching.down", "true");
            world_destroy(world);
        }
    }
}

Test(barriers, a_box_that_falls_past_a_corner_and_ends_over_it_lands_as_in_phaser) {
    World *world = world_of("{'physics': {'colliders': [['h', 'p']]}, 'objects': [{'id': 'h', " BOX
                            ", 'x': -109, 'y': -13,"
                            " 'body': {'velocityX': 120, 'velocityY': 900}}, {'id': 'p', " LIFT
                            ", 'body': {'immovable': true}}]}");
    EXPECT_AT(world, 1, "h.x", "-107", "h.y", "-12", "h.body.velocityX", "120");
    world_destroy(world);
}

Test(barriers, one_that_its_container_carries_stops_a_body_too) {
    World *world = world_of(
        "{'physics': {'colliders': [['h', 'p']]}, 'objects': [{'id': 'h', " BOX ", 'body': {}},"
        "{'type': 'container', 'y': 40, 'body': {'velocityY': -6000}, 'children': ["
        "{'id': 'p', " LIFT ", 'body': {'immovable': true}}]}]}");
    EXPECT_AT(world, 1, "h.y", "-72");
    world_destroy(world);
}

Test(barriers, one_that_a_command_or_a_repeating_tween_places_takes_nobody_along) {
    static const char *const PLACERS[] = {
        "'timeline': [{'tick': 5, 'do': 'set', 'target': 'p', 'props': {'y': 100}}],"
        " 'tweens': [{'targets': 'p', 'x': 1}]",
        "'tweens': [{'targets': 'p', 'y': {'from': -100, 'to': 100}, 'delay': 50, 'duration': 0}]",
        "'tweens': [{'targets': 'p', 'y': {'from': 100, 'to': 200}, 'delay': 50}]",
    };
    for (size_t i = 0; i < COUNT_OF(PLACERS); i++) {
        World *world =
            world_like("{'physics': {'colliders': [['h', 'p']]}, %s, 'objects': [{'id': 'h', " BOX
                       ", 'body': {}},"
                       "{'id': 'p', " LIFT ", 'y': -100, 'body': {'directControl': true}}]}",
                       PLACERS[i]);
        EXPECT_AT(world, 10, "h.y", "0");
        cr_expect_geq(number_at(world, "p.y"), 100);
        world_destroy(world);
    }
    // The body drifts into the shaft after the lift has gone by, and before it starts again.
    World *world =
        world_of("{'physics': {'colliders': [['h', 'p']]}, 'tweens': [{'targets': 'p', 'y': -500, "
                 "'repeat': -1}],"
                 " 'objects': [{'id': 'h', " BOX ", 'x': -150, 'body': {'velocityX': 120}},"
                 "{'id': 'p', " LIFT ", 'y': 100, 'body': {'directControl': true}}]}");
    EXPECT_AT(world, 63, "h.y", "0", "p.y", "70");
    world_destroy(world);
}
