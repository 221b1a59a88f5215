// Reads AngelCode's BMFont descriptions, as text or XML, with the images of their pages.
#pragma once

#include "api/files/loader.h"
#include "core/text/fonts/bitmap_font.h"

// Whether it begins as one does. The binary form counts, and is refused by its name.
bool bmfont_is_known_format(const void *bytes, size_t size);
// The result lives in the loader's assets. A failure is blamed on the file.
const BitmapFont *bmfont_read(Loader *loader, const File *file, Error *err);
