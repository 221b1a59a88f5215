// The ways in which Tiled writes a layer's cells.
#pragma once

#include "api/files/node.h"
#include "core/model/assets/tile_map.h"

typedef struct CellEncoding {
    bool is_base64;
    unsigned compression;
} CellEncoding;

CellEncoding cell_encoding_of(const Node *layer);
// Reads exactly `count` cells from `data`, which is a list or text. Never inflates more than that.
bool cell_encoding_read(CellEncoding encoding, const Node *data, TileCell *cells, size_t count);
