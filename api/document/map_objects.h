// The objects that a tilemap's `spawn` makes of a Tiled map's.
#pragma once

#include "api/document/layers.h"
#include "api/document/reader.h"

// Lists them in `arena`, as if written: {"prefab", "x", "y"}, and where they apply a size, a turn,
// flips and "data". `placement` leads from the map's pixels to its parent's.
bool map_objects_list(Reader *reader, const Layers *layers, Affine placement, Arena *arena,
                      Value *out);
