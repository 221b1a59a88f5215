// The JSON Schema of a document: definitions.json, and what the property tables add to those.
#pragma once

#include "core/base/buffer.h"
#include "core/model/engine.h"

// Both leave `out->failed` set if memory runs out.

void schema_write(const Engine *engine, Buffer *out);
// Adds the definitions alone to an open JSON object, which references reach as `base` and a name.
// The whole document's is "document".
void schema_write_definitions(const Engine *engine, const char *base, Buffer *out);
