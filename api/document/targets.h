// Ids, groups, and the targets that name them.
#pragma once

#include "api/document/layers.h"
#include "api/document/reader.h"

// What is taken to be known of a target that is unknown or wrong, so that it limits nothing.
extern const Symbol SYMBOL_ANYTHING;

// Notes the id and groups of an object as written, before anything is read that may name them.
// An ObjectVisitor whose `user` is the Reader.
bool symbols_declare(void *reader, WrittenObject object);
// Notes the document's `names`, which may be NULL.
void names_declare(Reader *reader, const Value *names, const Path *path);
Symbol symbols_find(const Reading *reading, Atom name); // For Reading's `symbol`.

// Such as "_12": which object that will be is not known until it is made.
bool name_is_numbered(const char *name);
// Reads the name of an id or a group that is being given to an object.
bool name_read(Reader *reader, const Value *name, const Path *path, bool is_id, Atom *out);

// Gives in `*known` what its members may be: a type's bit is set if one may be of that type.
bool target_read(Reader *reader, const Value *target, const Path *path, bool takes_camera,
                 Target *out, Symbol *known);
