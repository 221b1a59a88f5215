// The definitions that come from the property tables, for schema.c alone.
#pragma once

#include "core/base/buffer.h"
#include "core/model/engine.h"

void schema_write_tables(const Engine *engine, Buffer *out); // As one JSON object.
