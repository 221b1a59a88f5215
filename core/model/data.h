// Users' own JSON in a world, such as an object's `data`: an atom of a packed Value.
#pragma once

#include "core/base/values/atoms.h"
#include "core/base/values/value.h"

Atom data_intern(Atoms *atoms, const Value *value); // 0 when memory runs out.
// Unpacks into `scratch`; no atom reads as null. False when memory runs out.
bool data_open(const Atoms *atoms, Atom data, Arena *scratch, Value *out);
bool data_is_null(const Atoms *atoms, Atom data);

// A `name` with dots reaches into nested objects, unless there is a key spelled just so.
const Value *data_member(const Value *data, const char *name); // Or NULL.
// Sets a member of what data_open gave. Null removes it, and "+=n" and its like work on a number or
// on nothing. False when memory runs out.
bool data_set_member(Value *data, const char *name, Value member, Arena *scratch);
