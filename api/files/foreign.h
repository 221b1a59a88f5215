// Files that people bring in place of a map or an atlas, and that are not read. Both functions
// return true for any other file. For such a one they say in `err` what it is, and what to do.
#pragma once

#include "core/base/values/value.h"

bool foreign_check_text(const void *bytes, size_t size, Error *err);
bool foreign_check_tree(const Value *tree, Error *err);
