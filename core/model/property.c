#include "core/model/property.h"

#include "core/base/maths.h"
#include "core/sim/bodies/bodies.h"
#include "core/sim/bodies/controller.h"

double property_load(const Property *property, const void *record) {
    const char *member = (const char *)record + property->offset;
    switch (property->kind->storage) {
    case STORE_DOUBLE:
        return *(const double *)member;
    case STORE_BOOL:
        return *(const bool *)member;
    case STORE_INT64:
        return (double)*(const int64_t *)member;
    case STORE_PROPERTY:
        return 0;
    default:
        return *(const uint32_t *)member;
    }
}

void property_store(const Property *property, void *record, double value) {
    char *member = (char *)record + property->offset;
    switch (property->kind->storage) {
    case STORE_DOUBLE:
        *(double *)member = value;
        break;
    case STORE_BOOL:
        *(bool *)member = value != 0;
        break;
    case STORE_INT64:
        *(int64_t *)member = (int64_t)value;
        break;
    case STORE_PROPERTY:
        *(const Property **)member = NULL;
        break;
    default:
        *(uint32_t *)member = (uint32_t)value;
    }
}

void schema_initialise(const Schema *schema, void *record) {
    memset(record, 0, schema->size);
    for (const Property *row = schema->properties; row && row->name; row++) {
        if (row->initial != 0 && !(row->flags & PROPERTY_DERIVED)) {
            property_store(row, record, row->initial);
        }
    }
}

void property_range(const Property *property, const Limits *limits, double *min, double *max) {
    bool has_range = property->min != 0 || property->max != 0;
    *min = has_range || property->limit ? property->min : -INFINITY;
    *max = has_range ? property->max : INFINITY;
    if (property->limit) {
        *max = (double)limit_value(limits, limit_find(property->limit));
    }
}

bool property_is_within(const char *name, const char *group) {
    size_t length = strlen(group);
    return strncmp(name, group, length) == 0 && name[length] == '.';
}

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
        return (char *)self.scene->bodies.items + self.object->body * BODY_SCHEMA.size;
    case PART_CONTROLLER:
        return (char *)self.scene->controllers.items +
               self.object->controller * CONTROLLER_SCHEMA.size;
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
