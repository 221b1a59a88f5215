// Which properties of a type go into state, and the JSON that stands between their values.
#pragma once

#include "api/state/state.h"

// What a step wrote last. Most properties have one value in object after object, and tick after
// tick.
typedef struct LastMember {
    double number;
    size_t size; // 0 for none.
    char text[32];
} LastMember;

// For `},"touching":{"up":`, `closed` is 1, `opening` is `"touching":{`, and `key` is `"up":`.
typedef struct PlanStep {
    const Property *property; // NULL for a step that only closes objects.
    const char *opening, *key;
    uint16_t closed, opening_size, key_size;
    // In the first step of a table, how many it has. All are left out if the object lacks that
    // part.
    uint16_t table_steps;
    bool is_partial;  // Users' own data, of which `fields` names only members.
    bool is_narrowed; // The same, of the view's fields.
    bool is_plain;    // What it shows depends on the property's number alone.
    LastMember last;
} PlanStep;

typedef LIST(PlanStep) Plan;

// Whether `field` asks for the row: by its name, its alias, a shorthand, or an object that it is
// in.
bool plan_field_means(const ObjectType *type, const char *field, const Property *row);
// What a view allows of an object. Zero is everything.
typedef struct Allowed {
    StateFilter only; // Its `fields` are NULL if the view lists none.
    bool hides_data;
} Allowed;

// `variant` is the type of the objects' controllers, or NULL. False when memory runs out.
bool plan_make(const ObjectType *type, const char *variant, const StateFilter *filter,
               const Allowed *allowed, Arena *arena, Plan *out);
