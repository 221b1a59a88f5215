// A Tiled map or world that is given as the document. It becomes an ordinary document's tree.
#pragma once

#include "api/document/read.h"

// Whether what was given as JSON is to be read as a map or a world. XML always is.
bool map_document_is(const Value *parsed);

// Makes, in `arena`, the document that shows it. `parsed` is NULL for XML.
// That of a map holds the map itself as a data: URI, so it can be stored and replayed like any
// other. That of a world names each map, also those that a pattern has found, so once stored it no
// longer looks for any. It borrows those names from `parsed` and from the files of `desc`.
bool map_document_make(const DocumentDesc *desc, const Value *parsed, const Limits *limits,
                       Arena *arena, Value *out, Error *err);
