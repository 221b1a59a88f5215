// Reads Tiled's files. XML is first given the shape of Tiled's JSON, so one reader serves both.
#pragma once

#include "api/files/loader.h"

// Parses JSON, or a map, tileset or template in XML. The tree lives in `arena`.
bool tiled_parse(const void *bytes, size_t size, const Limits *limits, Arena *arena, Value *out,
                 Error *err);

// What `read` makes of the file's tree. A failure is blamed on the file.
typedef const void *(*FileReader)(Loader *loader, const File *file, const Node *root);
const void *tiled_read_tree(Loader *loader, const File *file, FileReader read, Error *err);

bool tiled_tree_is_map(const Value *tree);
// `root` is the tree of `file`.
const TileMap *tiled_map_read(Loader *loader, const File *file, const Node *root);
// The box in which the map is shown when it is the document. This opens none of its files.
bool tiled_map_measure(Loader *loader, const Node *root, Rect *out);
