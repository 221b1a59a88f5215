// Makes an object type of a generated texture, whether built in or from a plugin.
#pragma once

#include "core/model/assets/assets.h"
#include "core/sim/world/scene.h"

// Checks `texture`, which must outlive the type. The caller frees the type with mem_free.
ObjectType *generated_type_create(const FlipbookTexture *texture, Error *err);

// Changes what is asked of a texture that covers `shown` pixels. `values` are those of `params`.
typedef void GeneratedFit(Self self, Size shown, FlipbookParams *params, FlipbookValue *values);
// As generated_type_create, for a built-in texture. `fit` may be NULL. `*rows` are those of the
// texture's properties, for the caller to complete.
ObjectType *generated_type_extend(const FlipbookTexture *texture, GeneratedFit *fit,
                                  Property **rows, Error *err);
const Property *generated_row(const ObjectType *type, int index); // By the texture's own order.

// The object's texture as it is now, named in the canvas's list, to be drawn with `paint`.
Frame generated_frame(Self self, Canvas *canvas, const Paint *paint);
