// From the name of a property to the rows that it means.
#pragma once

#include "api/document/reader.h"

// The objects that a property is set, tweened or tested on, as far as they are known at load.
typedef struct Subjects {
    const ObjectType *type; // If there is only one, for certain.
    Symbol known;           // Else what the document says. A session may add objects of any type.
    const char *const *other_keys; // That may stand where the property does; or NULL.
} Subjects;

static inline Subjects subjects_of(const ObjectSpec *spec) {
    return (Subjects){
        spec->type,
        {ALL_TYPES, .has_body = spec->has_body, .has_controller = spec->has_controller},
        NULL};
}

typedef enum Use { USE_MAKE, USE_SET, USE_TWEEN, USE_RATE_OR_BIND, USE_EXPRESSION, USE_TEST } Use;

// Each row is given to this in turn, until it has been tried for every type that has the name.
typedef bool SelectorReader(Reader *reader, const Selector *selector, const void *user);

// Succeeds if one row that the subjects are known to have is read well. A shorthand gives its
// parts.
bool selection_read(Reader *reader, const Subjects *subjects, const char *name, const Path *path,
                    Use use, SelectorReader *read, const void *user);

bool subjects_have(const Reader *reader, const Subjects *subjects, const char *name);
// Visits the rows of the subjects' types that documents may name. A row may come several times.
typedef void RowOffer(void *user, const ObjectType *type, const Property *row);
void subjects_each_row(const Reader *reader, const Subjects *subjects, RowOffer *offer, void *user);
