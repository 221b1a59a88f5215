#include "core/base/hash.h"
#include "core/sim/logic/commands.h"
#include "core/sim/logic/lifecycle.h"
#include "core/sim/logic/rules.h"
#include "tests/support/probes.h"

#include <criterion/criterion.h>

Test(conditions, a_test_of_a_large_group_sees_every_change_within_a_tick) {
    Buffer text = {0};
    buffer_add_string(&text,
                      "{'rules': [{'on': 'emit', 'if': {'all.x': {'gt': 0}}, 'commands': [{'do': "
                      "'spawn', 'object': {'type': 'circle', 'group': 'all'}}]}], 'objects': [");
    for (int i = 0; i < 60; i++) {
        buffer_printf(&text, "{'type': 'circle', 'group': '%s'},", i % 6 ? "all" : "others");
    }
    buffer_add_string(&text, "]}");
    World *world = world_of(buffer_string(&text));
    Scene *scene = world_scene(world);
    const Rule *rule = scene->spec->rules.items;
    Rng rng = {.seed = 1};
    int held = 0;
    for (int i = 0; i < 4000; i++) {
        Self self = scene_self(scene, 1 + rng_below(&rng, scene->objects.count - 1));
        uint32_t deed = rng_below(&rng, 100);
        if (deed == 0) {
            object_destroy(self);
        } else if (deed == 1) {
            cr_assert(command_run(world, rule->commands.items, NULL, &(Error){0}));
        } else {
            property_set(type_find_property(self.object->type, "x"), self, deed < 4, &(Error){0});
        }
        bool expected = false, holds = false;
        ARRAY_EACH(member, &scene->memberships) {
            const Object *object = &scene->objects.items[member->object];
            expected |= member->group == rule->conditions.items->subject.items[0] &&
                        !object->dead && object->x > 0;
        }
        if (rng_below(&rng, 3)) {
            cr_assert(conditions_hold(world, rule, NULL, &holds) && holds == expected, "step %d",
                      i);
            held += holds;
        }
    }
    cr_expect(held > 300 && held < 2400, "it held %d times", held);
    world_destroy(world);
    buffer_free(&text);
}
