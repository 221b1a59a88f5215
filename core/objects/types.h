// The built-in object types and generated textures, each defined in a file of its own.
#pragma once

#include "core/model/object.h"

extern const ObjectType SPRITE_TYPE, TILE_SPRITE_TYPE, CONTAINER_TYPE;
extern const ObjectType RECTANGLE_TYPE, ELLIPSE_TYPE, CIRCLE_TYPE, POLYGON_TYPE, LINE_TYPE;
extern const ObjectType ARC_TYPE, PATH_TYPE, NINESLICE_TYPE;
extern const ObjectType TILEMAP_TYPE, TEXT_TYPE, PARTICLES_TYPE;
extern const FlipbookTexture NOISE_TEXTURE;

// The caller frees the type with mem_free.
ObjectType *fractal_type_create(Error *err);
extern const Kind KIND_CENTRE; // A fractal's centre: a number, or a string of many digits.
