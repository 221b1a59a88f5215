// Aseprite's tags, as lists of a sheet's frames.
#pragma once

#include "api/files/loader.h"

// `list` is the atlas's `frameTags`, and `tags` has room for as many. A tag that is wrong, or whose
// frames were not exported, gets a `fault`, and is no failure of the atlas.
void aseprite_read_tags(Loader *loader, const Node *list, const Sheet *sheet, Tag *tags);
