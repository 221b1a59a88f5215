// A Tiled map or world that is given as the document. It becomes an ordinary document's tree.
#pragma once

#include "api/files/files.h"
#include "core/base/halt.h"
#include "core/base/limits.h"
#include "core/base/values/value.h"

// Whether what was given as a document is to be read as a Tiled map. With a NULL `parsed` that is
// whether `text` is XML: so ask before parsing it as JSON, and again after.
bool tiled_is_map(const void *text, size_t size, const Value *parsed);

// Makes, in `arena`, the document that shows that map. It holds the map itself as a data: URI, so
// it can be stored and replayed like any other. `text` may be NULL if there is `parsed`.
bool tiled_as_document(const void *text, size_t size, const Value *parsed, const Limits *limits,
                       const Halt *halt, Arena *arena, Value *out, Error *err);

// Makes, in `arena`, the document that shows a world whose own path is `name`, or NULL. It names
// each map, also those that a pattern has found, so once stored it no longer looks for any.
bool tiled_world_as_document(const Value *world, const char *name, Files *files,
                             const Limits *limits, const Halt *halt, Arena *arena, Value *out,
                             Error *err);
