// The ways in which Tiled writes a layer's cells.
#pragma once

#include "api/files/node.h"
#include "core/sim/tile_map.h"

typedef struct Encoding {
    bool is_base64;
    unsigned compression;
} Encoding;

Encoding encoding_of(const Node *layer);
// Reads exactly `count` cells from `data`, which is a list or text. Never inflates more than that.
bool encoding_read(Encoding encoding, const Node *data, Cell *cells, size_t count);
