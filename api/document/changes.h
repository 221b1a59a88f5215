// Reads values for properties: those that an object is made with, and those of a `set`.
#pragma once

#include "api/document/layers.h"
#include "api/document/selection.h"

// Reads every key of the layers that is not among the subjects' `other_keys`.
bool changes_read(Reader *reader, const Subjects *subjects, const Layers *layers, Use use,
                  Changes *out);
// The `rates` and `bind` of the layers.
bool rates_and_binds_read(Reader *reader, const Subjects *subjects, const Layers *layers,
                          Changes *out);
// Both, for a map that has no other keys: a camera, or the `props` of a `set`. It may be NULL.
bool changes_read_plain(Reader *reader, Subjects subjects, const Value *map, const Path *path,
                        Use use, Changes *out);

// The name of another way to give that property, such as "displayWidth" for "scaleX"; or NULL.
const char *changes_rival(const char *name);
