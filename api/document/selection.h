// From the name of a property to the rows that it means.
#pragma once

#include "api/document/reader.h"

// The objects that something is said of.
typedef struct Audience {
    const ObjectType *type; // If there is only one, for certain.
    Symbol known;           // Else what the document says. A session may add objects of any type.
    const char *const *other_keys; // That may stand where the property does; or NULL.
} Audience;

static inline Audience audience_of(const ObjectSpec *spec) {
    return (Audience){
        spec->type,
        {ALL_TYPES, .has_body = spec->has_body, .has_controller = spec->has_controller},
        NULL};
}

typedef enum Use { USE_MAKE, USE_SET, USE_TWEEN, USE_DRIVE, USE_TEST } Use;

// Each row is given to this in turn, until it has been tried for every type that has the name.
typedef bool SelectorReader(Reader *reader, const Selector *selector, const void *user);

// Succeeds if one row that the audience is known to have is read well. A shorthand gives its parts.
bool selection_read(Reader *reader, const Audience *audience, const char *name, const Path *path,
                    Use use, SelectorReader *read, const void *user);

bool audience_has(const Reader *reader, const Audience *audience, const char *name);
// Visits the rows of the audience's types that documents may name. A row may come several times.
typedef void RowOffer(void *user, const ObjectType *type, const Property *row);
void audience_each_row(const Reader *reader, const Audience *audience, RowOffer *offer, void *user);
