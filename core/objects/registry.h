// Makes the Engine: the built-in object types, and what the server adds to them.
#pragma once

#include "core/base/blob.h"
#include "core/model/engine.h"
#include "core/model/object.h"

Engine *engine_create(const Limits *limits, Error *err);
void engine_destroy(Engine *engine); // After its documents. Accepts NULL.

// These come before any document is read.
bool engine_add_font(Engine *engine, Blob *file, Error *err);
// Checks `texture`, which must outlive the engine. `key` stands for its code, in the engine's key.
bool engine_add_texture(Engine *engine, const FlipbookTexture *texture, uint64_t key, Error *err);
