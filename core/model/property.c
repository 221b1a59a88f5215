#include "core/model/property.h"

double property_load(const Property *property, const void *record) {
    const char *member = (const char *)record + property->offset;
    switch (property->kind->storage) {
    case STORE_DOUBLE:
    case STORE_INK:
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
    case STORE_INK:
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
