// Atlases: TexturePacker's JSON (hash, array and multi-atlas), Pixi's, Aseprite's, and Starling's
// XML.
#pragma once

#include "api/files/loader.h"

bool atlas_is(const Value *tree);
// `root` is the tree of `file`. `image` replaces the one that it names, unless that is NULL.
const Sheet *atlas_read(Loader *loader, const File *file, const Node *root, const Image *image);
