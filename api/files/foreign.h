// Tells what sort of file a text is.
#pragma once

#include "core/base/values/value.h"

// The first character that is not white space or a byte-order mark; 0 if none is.
char text_first_character(const void *bytes, size_t size);

// People bring some files in place of a map or an atlas that are not read. These return true for
// any other file. For such a one they say in `err` what it is, and what to do.
bool foreign_check_text(const void *bytes, size_t size, Error *err);
bool foreign_check_tree(const Value *tree, Error *err);
