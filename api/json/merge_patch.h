// JSON Merge Patches (RFC 7386), made from two texts without parsing either.
#pragma once

#include "core/base/buffer.h"

// The members of an object, without its braces, as api/json/write.h wrote them: with no blanks, and
// with no member that is null outside a list.
typedef struct JsonMembers {
    const char *begin, *end;
} JsonMembers;

// Adds, to the object that `out` has open, the members that turn `before` into `after`.
void json_write_merge_patch(Buffer *out, JsonMembers before, JsonMembers after);
