#pragma once

#include "core/base/system/libraries.h"

// Adds the libraries that decide the pixels of an image that is read, or of a JPEG that is written.
void codec_list_libraries(Libraries *libraries);
