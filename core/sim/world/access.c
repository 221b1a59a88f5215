// Reads and writes a property of one object, in whichever table its row is.
#include "core/sim/world/object.h"

#include "core/base/maths.h"
#include "core/sim/world/scene.h"

bool property_applies(const Property *property, Self self) {
    return property->part == PART_BODY         ? self.object->body != NO_INDEX
           : property->part == PART_CONTROLLER ? self.object->controller != NO_INDEX
                                               : true;
}

static void *record_of(const Property *property, Self self) {
    switch (property->part) {
    case PART_OBJECT:
        return self.object;
    case PART_BODY:
        return self_body(self);
    case PART_CONTROLLER:
        return &self.scene->controllers.items[self.object->controller];
    default:
        return self_own(self);
    }
}

double property_get(const Property *property, Self self) {
    return property->get ? property->get(self) : property_load(property, record_of(property, self));
}

bool property_set(const Property *property, Self self, double value, Error *err) {
    if (property->set) {
        return property->set(self, value, err);
    }
    property_store(property, record_of(property, self), value);
    return true;
}

bool property_set_number(const Property *property, Self self, double value, Error *err) {
    if (!isfinite(value)) {
        return true;
    }
    if (property->kind == &KIND_WHOLE) {
        value = floor(value + 0.5);
    }
    if (property->min != 0 || property->max != 0 || property->limit) {
        double min, max;
        property_range(property, world_limits(self.scene->world), &min, &max);
        value = maths_clamp(value, min, max);
    }
    return property_set(property, self, value, err);
}

bool property_show(const Property *property, Self self, Arena *scratch, Value *out) {
    Showing showing = {self, &self.scene->world->atoms, scratch};
    return property->kind->show(property, property_get(property, self), &showing, out);
}

bool selector_applies(const Selector *selector, Self self) {
    const ObjectType *type = self.object->type;
    return (selector->type ? type == selector->type : type != &CAMERA_TYPE) &&
           (!selector->property || property_applies(selector->property, self));
}
