#include "tests/support/probes.h"

#include "core/sim/world/directory.h"

#include <criterion/criterion.h>
#include <stdio.h>

Self object_named(World *world, const char *id) {
    Self self = world_find_id(world, atoms_find_string(&world->atoms, id));
    cr_assert_not_null(self.object, "there is no %s", id);
    return self;
}

double value_of(World *world, const char *path) {
    char id[64];
    int length = (int)strcspn(path, ".");
    (void)snprintf(id, sizeof id, "%.*s", length, path);
    Self self = object_named(world, id);
    const Property *property = type_find_property(self.object->type, path + length + 1);
    cr_assert(property && property_applies(property, self), "there is no %s", path);
    return property_get(property, self);
}

Image *picture_of(World *world, const ViewDesc *view) {
    Error err = {0};
    DrawList *list = draw_list_create();
    cr_assert(list && world_draw(world, view, list, &err), "%s", err.message);
    Image *image = canvas_draw(list, 64);
    draw_list_destroy(list);
    return image;
}

Limits *test_limits(void) {
    return (Limits *)&test_engine()->limits;
}
