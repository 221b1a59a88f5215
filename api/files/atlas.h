// TexturePacker's atlases (hash, array and multi-atlas) and Aseprite's.
#pragma once

#include "api/files/loader.h"

bool atlas_is(const Value *tree);
// `root` is the JSON of `file`. `image` replaces the one that it names, unless that is NULL.
const Sheet *atlas_read(Loader *loader, const File *file, const Node *root, const Image *image);
