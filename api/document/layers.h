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

// What the document has under the name that a value gives, if that is a string.
const Named *named_by(const Document *document, const Value *name);

// `object` is a map. Reports a prefab that is unknown or forms a cycle, unless `errors` is NULL.
bool layers_find(const Document *document, const Value *object, const Path *path, Errors *errors,
                 Layers *out);
void layers_of_one(const Value *map, const Path *path, Layers *out); // Where there are no prefabs.
// The value that counts, or NULL for the default. Sets `*place`, if that is not NULL, to its path.
const Value *layers_get(const Layers *layers, const char *key, Path *place);
const ObjectType *layers_type(const Layers *layers, const Engine *engine); // Or NULL.

typedef struct WrittenObject {
    Value *map;
    const Path *path;
    bool is_late; // It is in the timeline, or in a session's command.
} WrittenObject;

// Visits all that is written as an object, children too, but not what prefabs supply to it.
// A visitor returns false to stop.
typedef bool ObjectVisitor(void *user, WrittenObject object);
bool objects_visit(const Value *document, ObjectVisitor *visit, void *user);
bool objects_visit_command(const Value *command, ObjectVisitor *visit, void *user);
