#include "core/model/engine.h"

#include "core/model/object.h"

const ObjectType *engine_find_type(const Engine *engine, const char *name) {
    for (uint32_t i = 0; i < engine->type_count; i++) {
        const ObjectType *type = engine->types[i];
        if (strcmp(type->name, name) == 0 || (type->alias && strcmp(type->alias, name) == 0)) {
            return type;
        }
    }
    return NULL;
}
