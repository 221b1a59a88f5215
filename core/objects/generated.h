// Makes an object type of a generated texture, whether built in or from a plugin.
#pragma once

#include "core/model/assets/assets.h"
#include "core/sim/world/scene.h"

// Checks `texture`, which must outlive the type. The caller frees the type with mem_free.
ObjectType *generated_type_create(const FlipbookTexture *texture, Error *err);

// The object's texture as it is now, named in the canvas's list.
Frame generated_frame(Self self, Canvas *canvas);
