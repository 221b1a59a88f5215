// An instance of FreeType whose memory is charged to the budget. One thread at a time may use it.
#pragma once

#include "core/base/error.h"

#include <ft2build.h>
#include FT_FREETYPE_H

// It must not move once it has started.
typedef struct FreeType {
    struct FT_MemoryRec_ memory;
    FT_Library library;
    bool starved;         // An allocation failed, which FreeType does not always pass on.
    size_t block_max;     // A larger allocation is refused,
    size_t block_refused; // and its size is left here.
} FreeType;

bool freetype_start(FreeType *freetype, Error *err); // `freetype` is zero.
void freetype_stop(FreeType *freetype);              // Closes its faces. Also after a failed start.
