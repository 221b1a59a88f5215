// Which properties of a type go into state, and the JSON that stands between their values.
#pragma once

#include "api/state/state.h"

typedef struct PlanStep {
    const Property *property; // NULL for a step that only closes objects.
    const char *text;         // Written first, such as `},"touching":{"up":`.
    size_t size;
    bool is_first;   // Of its table, which is left out whole if the object lacks that part.
    bool is_partial; // Users' own data, of which `fields` names only members.
} PlanStep;

typedef LIST(PlanStep) Plan;

// Whether `field` asks for the row: by its name, its alias, a shorthand, or an object that it is
// in.
bool plan_field_means(const ObjectType *type, const char *field, const Property *row);
// `variant` is the type of the objects' controllers, or NULL. False when memory runs out.
bool plan_make(const ObjectType *type, const char *variant, const StateFilter *filter, Arena *arena,
               Plan *out);
