// Reads the texts of a document's `scripts`.
#pragma once

#include "api/files/loader.h"
#include "core/model/property.h"

// Appends Lua text, which is a string or a list of lines.
bool lua_text_read(Reading *reading, const Value *text, const Path *path, Buffer *out);
// Adds to the loader's assets. `scripts` may be NULL. False when memory runs out.
bool scripts_read(Loader *loader, const Value *scripts, Errors *errors);
