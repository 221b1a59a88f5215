// An object as written: its own keys over those of its prefab, and of that prefab's prefab.
#pragma once

#include "core/model/document.h"

enum { LAYERS_MAX = 33 };

// Not to be copied: its paths point into it.
typedef struct Layers {
    size_t count;
    const Value *maps[LAYERS_MAX]; // The object first.
    const Path *paths[LAYERS_MAX];
    Path prefabs, named[LAYERS_MAX];
} Layers;

// `object` is a map. Reports a prefab that is unknown or forms a cycle, unless `errors` is NULL.
bool layers_find(const Document *document, const Value *object, const Path *path, Errors *errors,
                 Layers *out);
void layers_of_one(const Value *map, const Path *path, Layers *out); // Where there are no prefabs.
// The value that counts, or NULL for the default. Sets `*place`, if that is not NULL, to its path.
const Value *layers_get(const Layers *layers, const char *key, Path *place);
const ObjectType *layers_type(const Layers *layers, const Engine *engine); // Or NULL.

// Visits all that is written as an object, children too, but not what prefabs supply to it.
// `is_late` is true within the timeline. A visitor returns false to stop.
typedef bool ObjectVisitor(void *user, Value *object, const Path *path, bool is_late);
bool objects_visit(const Value *document, ObjectVisitor *visit, void *user);
bool objects_visit_command(const Value *command, ObjectVisitor *visit,
                           void *user); // `is_late` is true.
