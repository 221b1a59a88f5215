// Tiled's XML, in the shape of its JSON, and Starling's and BMFont's. Attributes stay text, and
// each element notes its line.
#pragma once

#include "core/base/limits.h"
#include "core/base/values/value.h"

// The member in which the root has its element's name.
#define XML_ROOT "#root"

// The tree lives in `arena`. Bad syntax is an ERROR_SYNTAX with its line and column.
bool xml_parse(const void *bytes, size_t size, const Limits *limits, Arena *arena, Value *out,
               Error *err);
